package io.acesim.workloads.ir;

import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;

/**
 * A matrix product. A tensor's last dimension is its columns, and the others are its rows.
 *
 * @param batched whether all but the last two dimensions instead count independent products
 */
public record MatMul(boolean batched, boolean transposeLeft, boolean transposeRight)
    implements Operator {
  @Override
  public Work work(Statement step, Origin origin) {
    Tensor result = step.result();
    long n = result.localWidth();
    long batch =
        batched ? result.localElements() / (n * result.localSize(result.shape().size() - 2)) : 1;
    long m = result.localElements() / (batch * n);
    long k = step.input(0).localElements() / (batch * m);
    return Kernels.of(new Kernel.Gemm(m, n, k, batch, result.type()));
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Tensor left = step.input(0);
    Tensor right = step.input(1);
    String ofRight = batched ? "right-gradient" : "weight-gradient";
    String ofLeft = batched ? "left-gradient" : "input-gradient";
    if (transposeRight) {
      backward.derive(step, 1, ofRight, new MatMul(batched, true, transposeLeft), gradient, left);
    } else {
      backward.derive(step, 1, ofRight, new MatMul(batched, !transposeLeft, false), left, gradient);
    }
    if (transposeLeft) {
      backward.derive(step, 0, ofLeft, new MatMul(batched, transposeRight, true), right, gradient);
    } else {
      backward.derive(
          step, 0, ofLeft, new MatMul(batched, false, !transposeRight), gradient, right);
    }
  }
}
