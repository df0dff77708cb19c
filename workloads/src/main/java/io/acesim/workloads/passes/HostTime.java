package io.acesim.workloads.passes;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;

/**
 * What the host does. It launches a block's operations while the chip runs them, so the block takes
 * the longer of the two times.
 *
 * @param launchPs for each kernel or collective; 0 where launches are replayed as a graph
 * @param stepPs between steps, while the chip waits
 */
public record HostTime(long launchPs, long stepPs) {
  private static final String HOST = "host";

  private record Busy(long durationPs) implements Operator {
    @Override
    public Work work(Statement step, Origin origin) {
      return new Work.Delay(durationPs, Work.Delay.Cause.HOST);
    }
  }

  TensorProgram inBlock(TensorProgram block) {
    long launches =
        block.steps().stream()
            .filter(Statement::runs)
            .mapToLong(
                step -> block.overlapOf(step.name()).map(TensorProgram.Overlap::pieces).orElse(1))
            .sum();
    if (launches * launchPs == 0) {
      return block;
    }
    var lastRun =
        new ControlDeps(
            List.of(new Dependency(BlockLoop.END, Dependency.Kind.PREVIOUS_ITERATION)), List.of());
    Statement host = Statement.of(HOST, new Busy(launches * launchPs), lastRun);
    var steps = new ArrayList<>(block.steps());
    steps.add(host.with(host.binding().issued(new Binding.KernelStream(HOST, 1, false), 0)));
    return block.with(steps);
  }

  /** Each stage's host works once all else on that stage has ended. */
  public TensorProgram afterStep(TensorProgram step) {
    var steps = new ArrayList<>(step.steps());
    for (int stage = 0; stage < step.stages() && stepPs > 0; stage++) {
      int own = stage;
      List<String> all =
          step.steps().stream().filter(each -> each.stage() == own).map(Statement::name).toList();
      steps.add(
          Statement.of(HOST, new Busy(stepPs), ControlDeps.after(all))
              .at(step.stages() == 1 ? "" : "stage" + stage, Binding.on(stage, StepPhase.UPDATE)));
    }
    return step.with(steps);
  }
}
