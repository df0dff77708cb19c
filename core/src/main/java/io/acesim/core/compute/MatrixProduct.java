package io.acesim.core.compute;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import java.util.Optional;

/**
 * A GEMM or convolution as the matrix product that units execute.
 *
 * @param leftBytes the memory that one left operand occupies; for a convolution this is less than m
 *     × k elements, because neighbouring windows overlap
 */
public record MatrixProduct(
    long m, long n, long k, long batch, DataType type, double leftBytes, double rightBytes) {
  /** Empty unless the kernel is a GEMM or a convolution. */
  static Optional<MatrixProduct> find(Kernel kernel) {
    if (kernel instanceof Kernel.Gemm gemm) {
      return Optional.of(of(gemm));
    }
    return kernel instanceof Kernel.Conv conv ? Optional.of(of(conv)) : Optional.empty();
  }

  static MatrixProduct of(Kernel.Gemm gemm) {
    return new MatrixProduct(
        gemm.m(),
        gemm.n(),
        gemm.k(),
        gemm.batch(),
        gemm.type(),
        gemm.type().activations().exactBytes() * gemm.m() * gemm.k(),
        gemm.type().exactBytes() * gemm.k() * gemm.n());
  }

  static MatrixProduct of(Kernel.Conv conv) {
    double bytes = conv.type().exactBytes();
    long taps = (long) conv.filterHeight() * conv.filterWidth();
    long inPixels = conv.batch() * conv.height() * conv.width();
    long outPixels = conv.batch() * conv.outHeight() * conv.outWidth();
    long window = conv.window();
    // Each group is a product of its own.
    long groups = conv.groups();
    long in = conv.inChannels() / groups;
    long out = conv.outChannels() / groups;
    // A stride wider than the filter skips part of the input.
    double input = bytes * in * Math.min((double) inPixels, (double) outPixels * taps);
    double output = bytes * outPixels * out;
    double filter = bytes * window * out;
    // With a stride, each input pixel lies under only some of the taps.
    long gradientDepth = (long) Math.ceil((double) taps * out * outPixels / inPixels);
    return switch (conv.pass()) {
      case FORWARD -> new MatrixProduct(outPixels, out, window, groups, conv.type(), input, filter);
      case INPUT_GRADIENT ->
          new MatrixProduct(inPixels, in, gradientDepth, groups, conv.type(), output, filter);
      case WEIGHT_GRADIENT ->
          new MatrixProduct(out, window, outPixels, groups, conv.type(), output, input);
    };
  }

  /** The bytes of so many rows of the left operand and columns of the right, at a depth of one. */
  public double edgeBytes(double rows, double columns) {
    return rows * type.activations().exactBytes() + columns * type.exactBytes();
  }

  /** One of {@code pieces} equal parts, cut across the rows. */
  MatrixProduct piece(int pieces) {
    long rows = Division.ceil(m, pieces);
    return new MatrixProduct(rows, n, k, batch, type, leftBytes * rows / m, rightBytes);
  }

  /** All those parts, one after another, each with its own pass over the right operand. */
  MatrixProduct inPieces(int pieces) {
    MatrixProduct piece = piece(pieces);
    return new MatrixProduct(piece.m, n, k, batch * pieces, type, piece.leftBytes, rightBytes);
  }
}
