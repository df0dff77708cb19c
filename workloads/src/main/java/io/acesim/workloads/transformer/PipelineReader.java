package io.acesim.workloads.transformer;

import io.acesim.core.InfeasibleException;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.pipeline.DualPipe;
import io.acesim.workloads.pipeline.OneForwardOneBackward;
import io.acesim.workloads.pipeline.Pipelining;
import io.acesim.workloads.pipeline.ZeroBubble;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads a pipeline's schedule, and refuses one that its stages and micro-batches cannot run. */
record PipelineReader(Field workload) {
  static final String ZERO_BUBBLE = "zero-bubble";
  static final String DUALPIPE = "dualpipe";

  /** Of the model. */
  int copies() {
    return is(DUALPIPE) ? 2 : 1;
  }

  /** Of each copy, on each stage. */
  int chunks() {
    return is(DUALPIPE) ? 1 : RunKeys.VIRTUAL_STAGES.in(workload);
  }

  Pipelining read(Run run, boolean softwareOverlaps) {
    Optional<Boolean> overlaps = RunKeys.PP_OVERLAP.in(workload);
    var plain =
        new OneForwardOneBackward(chunks(), group(run.mesh(), chunks(), run.microBatches()));
    if (!is(ZERO_BUBBLE) && !is(DUALPIPE)) {
      return new Pipelining(plain, overlaps.orElse(softwareOverlaps));
    } else if (run.mesh().pp() == 1 || !run.trains()) {
      throw infeasible(
          RunKeys.PIPELINE_SCHEDULE,
          "this schedule is for training with pp of 2 or more. Set it to 1f1b.");
    } else if (!overlaps.orElse(true)) {
      throw infeasible(
          RunKeys.PP_OVERLAP, "only 1f1b can stop to send and receive. Leave this key out.");
    }
    return new Pipelining(is(DUALPIPE) ? dualPipe(run) : new ZeroBubble(plain), true);
  }

  private DualPipe dualPipe(Run run) {
    int stages = run.mesh().pp();
    if (stages % 2 != 0) {
      throw infeasible(RunKeys.PP, "dualpipe needs an even number of stages.");
    } else if (RunKeys.VIRTUAL_STAGES.in(workload) > 2) {
      throw infeasible(
          RunKeys.VIRTUAL_STAGES, "dualpipe has two chunks on each stage. Leave this key out.");
    } else if (run.microBatches() % 2 != 0 || run.microBatches() < 2 * stages) {
      throw infeasible(
          RunKeys.PIPELINE_SCHEDULE,
          "dualpipe on %s stages needs an even number of micro-batches from %s up, and each replica has %s."
              .formatted(stages, 2 * stages, run.microBatches()));
    }
    return new DualPipe(run.microBatches());
  }

  private int group(Mesh mesh, int chunks, int microBatches) {
    Optional<Integer> given = RunKeys.GROUP.in(workload);
    int least = Math.min(mesh.pp(), microBatches);
    if (chunks == 1) {
      return 1;
    } else if (given.isPresent() && (given.get() < least || microBatches % given.get() != 0)) {
      throw infeasible(
          RunKeys.GROUP,
          "must be at least %s, and divide the %s micro-batches.".formatted(least, microBatches));
    }
    return given.orElseGet(
        () ->
            IntStream.rangeClosed(least, microBatches)
                .filter(size -> microBatches % size == 0)
                .findFirst()
                .orElseThrow());
  }

  private boolean is(String schedule) {
    return RunKeys.PIPELINE_SCHEDULE.in(workload).equals(schedule);
  }

  private InfeasibleException infeasible(Key<?> key, String cause) {
    return RunKeys.infeasible(workload, key, cause);
  }
}
