package io.acesim.workloads.transformer;

/**
 * What a training framework does where the user does not say. The passes are fitted to measured
 * training steps, and also take up whatever else that software's kernels lose.
 */
enum Software {
  /** Megatron-Core or NeMo with Transformer Engine. */
  MEGATRON(true, true, false, 1),

  /** Megatron-LM of 2021 and 2022, which overlapped only the gradient of a product's input. */
  MEGATRON_2022(false, false, false, 1.7),

  /** PyTorch's own operators under FSDP. */
  PYTORCH(true, false, true, 5.5);

  final boolean overlaps;
  final boolean slicesSequence;
  final boolean accumulatesApart;
  final double pointwisePasses;

  Software(
      boolean overlaps, boolean slicesSequence, boolean accumulatesApart, double pointwisePasses) {
    this.overlaps = overlaps;
    this.slicesSequence = slicesSequence;
    this.accumulatesApart = accumulatesApart;
    this.pointwisePasses = pointwisePasses;
  }
}
