package io.acesim.workloads.ir;

import io.acesim.core.DataType;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;

/**
 * Updates a layer's parameters from their gradients, which are its inputs. It reads and writes FP32
 * master weights and moments, and writes a working copy if the model's type is narrower. That copy
 * is like the gradients, unless the step has it as its result.
 */
public enum Optimiser implements Operator {
  SGD(0, 2),
  SGD_WITH_MOMENTUM(1, 4),
  ADAM(2, 12);

  private final int moments;
  private final int flopsPerParameter;

  Optimiser(int moments, int flopsPerParameter) {
    this.moments = moments;
    this.flopsPerParameter = flopsPerParameter;
  }

  /** What it keeps for each parameter of this type, beside the working copy and its gradient. */
  public int stateBytes(DataType type) {
    return (moments + (type.bytes() == DataType.FP32.bytes() ? 0 : 1)) * DataType.FP32.bytes();
  }

  @Override
  public Work work(Statement step, Origin origin) {
    DataType type = step.input(0).type();
    long gradientBytes = Tensor.localBytes(step.inputs());
    long parameters = gradientBytes / type.bytes();
    long stateBytes = parameters * (1 + moments) * DataType.FP32.bytes();
    long copyBytes = step.outputs().isEmpty() ? gradientBytes : step.result().localBytes();
    return Kernels.streaming(
        (double) flopsPerParameter * parameters,
        stateBytes + gradientBytes,
        stateBytes + (copyBytes == parameters * DataType.FP32.bytes() ? 0 : copyBytes));
  }
}
