package io.acesim.core.compute;

/**
 * Which implementation of fused attention runs. The older ones issue products warp by warp, and
 * wait for softmax between them, so wider tensor cores do not make them faster.
 */
public enum AttentionKernel {
  /** FlashAttention: a third of an A100's peak, in the published 25 to 40% (Dao, 2023). */
  FLASH_1(680),
  /** FlashAttention-2: 335 TFLOPS on an H100 at 1,980 MHz (Dao, 2023). */
  FLASH_2(1280),
  /** One written for the chip, such as FlashAttention-3 or cuDNN's. */
  NATIVE(Double.POSITIVE_INFINITY);

  /** The most that it gets out of one unit's tensor cores. */
  final double flopsPerCycle;

  AttentionKernel(double flopsPerCycle) {
    this.flopsPerCycle = flopsPerCycle;
  }
}
