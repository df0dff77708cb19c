package io.acesim.workloads.format.trace;

import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.keys.TimedShares;
import java.util.List;
import java.util.Optional;

/** Chooses between a kernel's recorded duration and its amount of work. */
public record Durations(TimedShares timed, boolean modelled) {
  public static final Key<String> KEY =
      new Key<>(
          "kernels",
          "recorded",
          "recorded keeps a kernel's duration; modelled costs it on this machine wherever the file gives its work",
          "a measurement is better than a model",
          Types.choice(List.of("recorded", "modelled")));

  public static Durations in(Field workload) {
    return new Durations(TimedShares.in(workload), KEY.in(workload).equals("modelled"));
  }

  /** Empty if the file gives neither. */
  public Optional<Kernel> kernel(long durationPs, Kernel.Streaming work) {
    long bytes = work.readBytes() + work.writeBytes();
    if ((bytes > 0 || work.flops() > 0) && (modelled || durationPs == 0)) {
      return Optional.of(work);
    }
    return durationPs == 0
        ? Optional.empty()
        : Optional.of(timed.kernel(durationPs, bytes, work.flops()));
  }
}
