package io.acesim.workloads.transformer;

import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.passes.Precision;

/**
 * What a transformer computes in one step, and on which ranks.
 *
 * @param microBatch sequences in one pass
 * @param microBatches passes of each replica in a step
 * @param skew the standard deviation of the logarithm of the experts' popularity
 */
record Run(
    Mode mode,
    int seq,
    int microBatch,
    int microBatches,
    Mesh mesh,
    boolean fusedAttention,
    Precision precision,
    double skew,
    long seed) {
  enum Mode {
    TRAIN,
    PREFILL,
    DECODE
  }

  /** The same with each replica's so many sequences in one pass, on these ranks. */
  Run inOnePass(int sequences, Mesh ranks, double otherSkew) {
    return new Run(mode, seq, sequences, 1, ranks, fusedAttention, precision, otherSkew, seed);
  }

  boolean trains() {
    return mode == Mode.TRAIN;
  }

  /** The new tokens of each sequence. */
  int queries() {
    return mode == Mode.DECODE ? 1 : seq;
  }

  /** The new tokens of one pass in one tensor-parallel group. */
  long tokens() {
    return (long) microBatch * queries() / mesh.cp();
  }

  long sequences() {
    return (long) microBatch * microBatches * mesh.dp();
  }
}
