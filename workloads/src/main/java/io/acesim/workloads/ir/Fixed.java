package io.acesim.workloads.ir;

import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.Optional;

/** A kernel whose shape its maker has worked out. Its step only says what it reads and writes. */
public record Fixed(Kernel kernel, Optional<Dataflow.Cut> cut) implements Operator {
  public Fixed(Kernel kernel) {
    this(kernel, Optional.empty());
  }

  @Override
  public Work work(Statement step, Origin origin) {
    return Kernels.of(kernel);
  }

  @Override
  public Optional<Dataflow.Cut> tokenCut(Statement step) {
    return cut;
  }
}
