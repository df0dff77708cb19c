package io.acesim.workloads.ir;

/** How a tensor is spread over the ranks, as in CoCoNet (Jangda et al., ASPLOS 2022). */
public sealed interface Layout {
  /** The same shape on every rank, with different values, such as partial sums. */
  record Local() implements Layout {}

  /** The same values on every rank. */
  record Replicated() implements Layout {}

  /** Cut into {@code parts} along one dimension, with part i on rank i. */
  record Sliced(int dimension, int parts) implements Layout {}
}
