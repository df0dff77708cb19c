package io.acesim.workloads.ir;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import java.util.List;

/**
 * Rows of an embedding table. The inputs are (table, indices), and then the gradient for the two
 * backward forms. The indices' last dimension counts the rows that are summed into one result.
 */
public enum Lookup implements Operator {
  GATHER,
  /** Clears a gradient the size of the table, and adds into the rows that were used. */
  DENSE_GRADIENT,
  /** Plain SGD on the rows that were used, with no gradient of the table in between. */
  SPARSE_UPDATE;

  @Override
  public Work work(Statement step, Origin origin) {
    Tensor indices = step.input(1);
    Tensor sums = this == GATHER ? step.result() : step.input(2);
    long rowBytes = Math.multiplyExact(sums.localBytes(), indices.localWidth());
    double additions = (double) sums.localElements() * indices.localWidth();
    if (this == GATHER) {
      return Kernels.scattered(
          additions, indices.localBytes() + rowBytes, sums.localBytes(), rowBytes);
    }
    long cleared = this == DENSE_GRADIENT ? step.result().localBytes() : 0;
    return Kernels.scattered(
        2 * additions,
        indices.localBytes() + sums.localBytes() + rowBytes,
        cleared + rowBytes,
        2 * rowBytes);
  }

  /** Copies of a table must sum their gradients. A slice's owner has the whole of its own. */
  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Tensor table = step.input(0);
    if (table.layout() instanceof Layout.Replicated) {
      backward.derive(step, 0, "weight-gradient", DENSE_GRADIENT, table, step.input(1), gradient);
    } else {
      backward.updateInPlace(SPARSE_UPDATE, List.of(table, step.input(1), gradient));
    }
  }
}
