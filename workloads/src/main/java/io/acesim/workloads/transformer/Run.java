package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.TokenRouting;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.passes.Precision;
import java.util.Optional;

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
    long seed,
    Dispatcher dispatcher) {
  /**
   * How tokens travel to their experts.
   *
   * @param type empty for the one that the experts read
   * @param together the passes that run at once
   * @param launchPs what the host takes to issue one product of one expert
   */
  record Dispatcher(TokenRouting.Form form, Optional<DataType> type, int together, long launchPs) {}

  enum Mode {
    TRAIN,
    PREFILL,
    DECODE,
    /** A prefill and the decode steps after it. */
    GENERATE
  }

  /** The same with each replica's so many sequences in one pass, on these ranks. */
  Run inOnePass(int sequences, Mesh ranks, double otherSkew) {
    return new Run(
        mode, seq, sequences, 1, ranks, fusedAttention, precision, otherSkew, seed, dispatcher);
  }

  /** The same model on the same ranks, with other work. */
  Run as(Mode other, int length, int sequences, int passes) {
    return new Run(
        other, length, sequences, passes, mesh, fusedAttention, precision, skew, seed, dispatcher);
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
