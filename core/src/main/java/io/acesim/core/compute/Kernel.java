package io.acesim.core.compute;

import io.acesim.core.DataType;
import java.util.Optional;

/** A piece of computation, described by its shape. */
public sealed interface Kernel {
  /** Floating-point operations; a multiply-accumulate is two. Zero when they are not known. */
  double flops();

  /** The type of the matrices that it multiplies; empty if it is not known to multiply any. */
  default Optional<DataType> matrixType() {
    if (this instanceof Gemm gemm) {
      return Optional.of(gemm.type());
    } else if (this instanceof Conv conv) {
      return Optional.of(conv.type());
    } else if (this instanceof Attention attention) {
      return Optional.of(attention.type());
    }
    return this instanceof Streaming work && work.pipe() != Pipe.VECTOR && work.flops() > 0
        ? Optional.of(work.pipe().type)
        : Optional.empty();
  }

  /**
   * {@code batch} independent products of an m × k and a k × n matrix.
   *
   * @param efficiency the rate of its inner loop, as a share of the best library's on that chip
   */
  record Gemm(long m, long n, long k, long batch, DataType type, double efficiency)
      implements Kernel {
    public Gemm(long m, long n, long k, long batch, DataType type) {
      this(m, n, k, batch, type, 1);
    }

    public Gemm at(double otherEfficiency) {
      return new Gemm(m, n, k, batch, type, otherEfficiency);
    }

    @Override
    public double flops() {
      return 2.0 * m * n * k * batch;
    }
  }

  /** Which of a convolution's three products is meant. */
  enum ConvPass {
    FORWARD,
    INPUT_GRADIENT,
    WEIGHT_GRADIENT
  }

  /**
   * A two-dimensional convolution; {@code height} and {@code width} are the input's.
   *
   * @param stride down the image
   * @param groups each has its own share of the input and output channels; as many as the input
   *     channels make it depthwise
   */
  record Conv(
      long batch,
      int height,
      int width,
      int inChannels,
      int outChannels,
      int filterHeight,
      int filterWidth,
      int stride,
      int strideAcross,
      int padding,
      int groups,
      ConvPass pass,
      DataType type)
      implements Kernel {
    /** One group, with the same stride both ways. */
    public Conv(
        long batch,
        int height,
        int width,
        int inChannels,
        int outChannels,
        int filterHeight,
        int filterWidth,
        int stride,
        int padding,
        ConvPass pass,
        DataType type) {
      this(
          batch,
          height,
          width,
          inChannels,
          outChannels,
          filterHeight,
          filterWidth,
          stride,
          stride,
          padding,
          1,
          pass,
          type);
    }

    /** The weights of one output channel. */
    public long window() {
      return (long) filterHeight * filterWidth * (inChannels / groups);
    }

    public int outHeight() {
      return (height + 2 * padding - filterHeight) / stride + 1;
    }

    public int outWidth() {
      return (width + 2 * padding - filterWidth) / strideAcross + 1;
    }

    @Override
    public double flops() {
      return 2.0 * batch * outHeight() * outWidth() * outChannels * window();
    }
  }

  /** Which way a fused kernel goes. */
  enum Pass {
    FORWARD,
    BACKWARD
  }

  /**
   * Fused attention, whose scores never reach memory. The backward pass computes them again.
   *
   * @param headWidth of a query or key
   * @param causal whether a query sees only the keys up to its own; the last query sees them all
   * @param latent whether each value is a part of its key, so that it takes no memory of its own
   */
  record Attention(
      long batch,
      int heads,
      int kvHeads,
      long queries,
      long keys,
      int headWidth,
      int valueWidth,
      boolean causal,
      boolean latent,
      Pass pass,
      DataType type,
      AttentionKernel implementation)
      implements Kernel {
    /** By the chip's own kernel. */
    public Attention(
        long batch,
        int heads,
        int kvHeads,
        long queries,
        long keys,
        int headWidth,
        int valueWidth,
        boolean causal,
        boolean latent,
        Pass pass,
        DataType type) {
      this(
          batch,
          heads,
          kvHeads,
          queries,
          keys,
          headWidth,
          valueWidth,
          causal,
          latent,
          pass,
          type,
          AttentionKernel.NATIVE);
    }

    public Attention by(AttentionKernel other) {
      return new Attention(
          batch,
          heads,
          kvHeads,
          queries,
          keys,
          headWidth,
          valueWidth,
          causal,
          latent,
          pass,
          type,
          other);
    }

    /** The scores of one head that the mask leaves. */
    double scores() {
      double side = (double) Math.min(queries, keys);
      return causal ? side * keys - side * (side - 1) / 2 : (double) queries * keys;
    }

    @Override
    public double flops() {
      double depth =
          pass == Pass.FORWARD ? headWidth + valueWidth : 3.0 * headWidth + 2.0 * valueWidth;
      return 2 * scores() * batch * heads * depth;
    }

    public double queryBytes() {
      return (double) batch * heads * queries * headWidth * type.exactBytes();
    }

    public double keyValueBytes() {
      return (double) batch
          * kvHeads
          * keys
          * (headWidth + (latent ? 0 : valueWidth))
          * type.exactBytes();
    }

    public double resultBytes() {
      return (double) batch * heads * queries * valueWidth * type.exactBytes();
    }

    public Attention backward() {
      return new Attention(
          batch,
          heads,
          kvHeads,
          queries,
          keys,
          headWidth,
          valueWidth,
          causal,
          latent,
          Pass.BACKWARD,
          type,
          implementation);
    }
  }

  /** The arithmetic pipeline that a streaming kernel's operations run on. */
  enum Pipe {
    /** On 16-bit operands. */
    MATRIX(DataType.BF16),
    MATRIX_FP8(DataType.FP8),
    MATRIX_FP4(DataType.FP4),
    MATRIX_TF32(DataType.TF32),
    MATRIX_FP32(DataType.FP32),
    VECTOR(DataType.FP32);

    final DataType type;

    Pipe(DataType type) {
      this.type = type;
    }

    public static Pipe matrix(DataType type) {
      return switch (type) {
        case FP8 -> MATRIX_FP8;
        case FP4 -> MATRIX_FP4;
        case FP16, BF16, W4A16 -> MATRIX;
        case TF32 -> MATRIX_TF32;
        case FP32 -> MATRIX_FP32;
      };
    }
  }

  /**
   * A kernel that touches each of its bytes once.
   *
   * @param randomShare the share of its bytes at scattered addresses, as in an embedding lookup
   */
  record Streaming(double flops, Pipe pipe, long readBytes, long writeBytes, double randomShare)
      implements Kernel {}

  /**
   * A kernel known only by its duration when alone.
   *
   * @param unitShare the share of the compute units it then uses
   * @param hbmShare the share of attainable HBM bandwidth it then uses, if its bytes are not known
   * @param hbmBytes what it reads and writes; 0 if that is not known
   * @param flops only counted: they do not change its time
   */
  record Timed(long durationPs, double unitShare, double hbmShare, long hbmBytes, double flops)
      implements Kernel {
    public Timed(long durationPs, double unitShare, double hbmShare) {
      this(durationPs, unitShare, hbmShare, 0, 0);
    }

    /** Whether it holds its stream and nothing else. */
    public boolean idle() {
      return unitShare == 0 && hbmShare == 0 && hbmBytes == 0 && flops == 0;
    }

    public Timed lasting(long otherPs) {
      return new Timed(otherPs, unitShare, hbmShare, hbmBytes, flops);
    }
  }
}
