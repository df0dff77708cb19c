package io.acesim.workloads.ir;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;

/**
 * Bahdanau's attention score, v · tanh(query + key), for each pair of positions. The inputs are
 * (queries, keys, v), and then the scores' gradient. The pairwise sums never reach memory, so each
 * gradient computes them again.
 */
public enum AdditiveScore implements Operator {
  /** An addition, a tanh of about three operations and a multiply-accumulate. */
  FORWARD(6),
  /** The same, and the tanh's derivative. */
  GRADIENT(9);

  private final int flopsPerTerm;

  AdditiveScore(int flopsPerTerm) {
    this.flopsPerTerm = flopsPerTerm;
  }

  @Override
  public Work work(Statement step, Origin origin) {
    double terms = (double) step.input(0).localElements() * step.input(1).localSize(1);
    return Kernels.streaming(flopsPerTerm * terms, step);
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Tensor[] operands = {step.input(0), step.input(1), step.input(2), gradient};
    backward.derive(step, 2, "score-weight-gradient", GRADIENT, operands);
    backward.derive(step, 1, "score-key-gradient", GRADIENT, operands);
    backward.derive(step, 0, "score-query-gradient", GRADIENT, operands);
  }
}
