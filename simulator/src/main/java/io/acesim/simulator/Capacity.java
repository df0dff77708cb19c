package io.acesim.simulator;

import io.acesim.core.InfeasibleException;
import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.simulator.machine.Machine;
import io.acesim.workloads.graph.MemoryNeed;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a pipeline stage needs, beside the least memory that any of its ranks has. */
record Capacity(MemoryNeed need, long bytes) {
  /** The stage that needs most, if the needs are known. Refuses any stage that does not fit. */
  static Optional<Capacity> require(List<MemoryNeed> stages, Machine machine, Field workload) {
    List<Capacity> largestFirst =
        IntStream.range(0, stages.size())
            .mapToObj(
                stage ->
                    new Capacity(stages.get(stage), machine.leastMemoryBytes(stage, stages.size())))
            .sorted(Comparator.comparingDouble(each -> -each.need().bytes()))
            .toList();
    for (Capacity stage : largestFirst) {
      if (stage.need.bytes() > (double) stage.bytes) {
        throw stage.refusal(workload);
      }
    }
    return largestFirst.stream().findFirst();
  }

  private InfeasibleException refusal(Field workload) {
    String cause =
        "the model does not fit: a rank needs %s and has %s. %s For a what-if, set machine.hbm.capacity to %s GiB."
            .formatted(
                Units.formatBinaryBytes(need.bytes()),
                Units.formatBinaryBytes((double) bytes),
                need.advice(),
                (long) Math.ceil(need.bytes() / (1L << 30)));
    return new InfeasibleException(
        String.valueOf(workload.error(cause).getMessage()), (long) Math.ceil(need.bytes()));
  }
}
