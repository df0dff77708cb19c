package io.acesim.workloads.ir;

import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.Optional;

/** Makes the work that operators lower to. */
public final class Kernels {
  private Kernels() {}

  static Work.Compute of(Kernel kernel) {
    return new Work.Compute(kernel, Work.Compute.DEFAULT_STREAM, Work.Compute.ALL_UNITS);
  }

  public static Work.Compute streaming(double flops, long readBytes, long writeBytes) {
    return of(new Kernel.Streaming(flops, Kernel.Pipe.VECTOR, readBytes, writeBytes, 0));
  }

  /** A kernel that reads each of the step's inputs and writes its result, once. */
  static Work.Compute streaming(double flops, Statement step) {
    return streaming(flops, Tensor.localBytes(step.inputs()), step.result().localBytes());
  }

  /** A streaming kernel, {@code randomBytes} of whose bytes are at scattered addresses. */
  static Work.Compute scattered(double flops, long readBytes, long writeBytes, long randomBytes) {
    double randomShare = randomBytes / ((double) readBytes + writeBytes);
    return of(new Kernel.Streaming(flops, Kernel.Pipe.VECTOR, readBytes, writeBytes, randomShare));
  }

  /** A cut along this tensor's first dimension. */
  static Optional<Dataflow.Cut> byRows(Tensor tensor) {
    return Optional.of(new Dataflow.Cut(Dataflow.Form.ROWS, tensor.localSize(0)));
  }
}
