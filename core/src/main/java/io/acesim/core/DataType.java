package io.acesim.core;

/** The element type of a tensor. */
public enum DataType {
  FP8(1),
  FP16(2),
  BF16(2),
  /** Stored as FP32, and multiplied on matrix cores with a shorter mantissa. */
  TF32(4),
  FP32(4),
  /** NVFP4: four bits, and a scale of 8 bits for every 16 elements. */
  FP4(4.5 / 8),
  /**
   * Weights of four bits that are widened as they are read, and multiply 16-bit activations. Their
   * scales take what MXFP4's do: 8 bits for every 32 elements.
   */
  W4A16(4.25 / 8);

  private final double bytes;

  DataType(double bytes) {
    this.bytes = bytes;
  }

  /** The size of one element, rounded up to whole bytes. */
  public int bytes() {
    return (int) Math.ceil(bytes);
  }

  /** The size of one element, with its share of the scales. */
  public double exactBytes() {
    return bytes;
  }

  /** The size of so many elements. */
  public long bytesOf(long elements) {
    return bytes < 1 ? (long) Math.ceil(elements * bytes) : Math.multiplyExact(elements, bytes());
  }

  /** The type of what weights of this type multiply. */
  public DataType activations() {
    return this == W4A16 ? BF16 : this;
  }
}
