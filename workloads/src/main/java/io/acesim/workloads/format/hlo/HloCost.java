package io.acesim.workloads.format.hlo;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;

/**
 * The demand of one kernel.
 *
 * @param matrixType what its largest product multiplies
 * @param vectorOps arithmetic that is not in a matrix product, transcendentals included
 * @param scatteredBytes the part of the traffic that goes to addresses found in data
 */
record HloCost(
    double matrixFlops,
    DataType matrixType,
    double vectorOps,
    double readBytes,
    double writeBytes,
    double scatteredBytes) {
  static final HloCost FREE = new HloCost(0, 0, 0, 0);

  /** One without a matrix product. */
  HloCost(double vectorOps, double readBytes, double writeBytes, double scatteredBytes) {
    this(0, DataType.BF16, vectorOps, readBytes, writeBytes, scatteredBytes);
  }

  /** The same arithmetic on other traffic. */
  HloCost moving(double read, double written) {
    return new HloCost(matrixFlops, matrixType, vectorOps, read, written, scatteredBytes);
  }

  HloCost plus(HloCost other) {
    return new HloCost(
        matrixFlops + other.matrixFlops,
        matrixFlops >= other.matrixFlops ? matrixType : other.matrixType,
        vectorOps + other.vectorOps,
        readBytes + other.readBytes,
        writeBytes + other.writeBytes,
        scatteredBytes + other.scatteredBytes);
  }

  double flops() {
    return matrixFlops + vectorOps;
  }

  double bytes() {
    return readBytes + writeBytes;
  }

  Kernel kernel() {
    return new Kernel.Streaming(
        flops(),
        matrixFlops > 0 ? Kernel.Pipe.matrix(matrixType) : Kernel.Pipe.VECTOR,
        (long) readBytes,
        (long) writeBytes,
        scatteredBytes > 0 ? Math.min(1, scatteredBytes / bytes()) : 0);
  }
}
