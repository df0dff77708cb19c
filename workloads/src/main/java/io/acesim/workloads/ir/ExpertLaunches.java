package io.acesim.workloads.ir;

import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.Optional;

/**
 * The host's issuing of a product for each expert, which it cannot do ahead, since it needs their
 * counts of tokens. It launches nothing else meanwhile, so this holds the stream. Tokens pass
 * through.
 */
public record ExpertLaunches(long durationPs) implements Operator {
  @Override
  public Work work(Statement step, Origin origin) {
    return Kernels.of(new Kernel.Timed(durationPs, 0, 0));
  }

  /** Each product has two gradients. */
  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    var twice = new ExpertLaunches(2 * durationPs);
    backward.contribute(
        step.input(0), backward.add(step, "gradient-launches", twice, gradient, gradient));
  }

  @Override
  public Optional<Dataflow.Cut> tokenCut(Statement step) {
    return Kernels.byRows(step.result());
  }
}
