package io.acesim.workloads.graph;

import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import java.util.Optional;

/**
 * What a trace says of the run that it recorded.
 *
 * @param recordedOn the user's word for the machine, which outranks the trace's {@code gpu}
 * @param unsizedAdvice how to size what keeps its recorded length; empty if the user has chosen
 */
public record TracedRun(
    Optional<Field> recordedOn,
    Optional<Gpu> gpu,
    Optional<Times> times,
    Optional<String> unsizedAdvice,
    Origin origin) {
  /** As the driver describes it. The name may be empty, and a number 0, where it does not say. */
  public record Gpu(String name, int units, long memoryBytes) {}

  /**
   * Means over the ranks that run their own files. A collective counts for the shortest time that
   * any member's file gives it, which leaves out the waits for those members.
   *
   * @param devicePs while a kernel, a copy or a collective ran
   * @param collectivesPs summed over the collectives and transfers that are simulated
   * @param hostPs the host's own time, in which it was not blocked on the device
   * @param files how many ranks' files bear on {@code collectivesPs}
   * @param everyRank whether each rank runs its own file
   */
  public record Times(
      long stepPs,
      double devicePs,
      double collectivesPs,
      double hostPs,
      int files,
      boolean everyRank) {}

  /** For the same kernels in another schedule. */
  TracedRun withoutTimes() {
    return new TracedRun(recordedOn, gpu, Optional.empty(), unsizedAdvice, origin);
  }
}
