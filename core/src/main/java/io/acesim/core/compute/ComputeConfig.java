package io.acesim.core.compute;

import io.acesim.core.Time;

/**
 * A chip's compute units.
 *
 * @param vectorFlopsPerCycle of one unit
 * @param portBytesPerCycle what one unit can read in a cycle
 * @param storeBytesPerCycle what it can write meanwhile
 * @param cluster the units among which one fetch of a product's operand is multicast
 * @param bytesInFlight the memory requests one unit keeps outstanding; its weight at a busy HBM
 * @param bufferBytes a unit's memory for operands: slabs are fetched into it while one is in use
 * @param launchPs from the start of a kernel with a shape to its first request
 * @param softmaxOverlap the share of attention's softmax that runs behind its products
 */
public record ComputeConfig(
    int units,
    double clockHz,
    MatrixUnit matrix,
    double vectorFlopsPerCycle,
    double portBytesPerCycle,
    long bytesInFlight,
    long bufferBytes,
    long launchPs,
    double storeBytesPerCycle,
    int cluster,
    double softmaxOverlap) {
  /** Units that write as fast as they read, and fetch only for themselves. */
  public ComputeConfig(
      int units,
      double clockHz,
      MatrixUnit matrix,
      double vectorFlopsPerCycle,
      double portBytesPerCycle,
      long bytesInFlight,
      long bufferBytes,
      long launchPs) {
    this(
        units,
        clockHz,
        matrix,
        vectorFlopsPerCycle,
        portBytesPerCycle,
        bytesInFlight,
        bufferBytes,
        launchPs,
        portBytesPerCycle,
        1,
        0);
  }

  /** The same units at another clock, and at most at {@code matrixHz} while they multiply. */
  public ComputeConfig at(double hz, double matrixHz) {
    return new ComputeConfig(
        units,
        hz,
        matrix.atClockShare(Math.min(1, matrixHz / hz)),
        vectorFlopsPerCycle,
        portBytesPerCycle,
        bytesInFlight,
        bufferBytes,
        launchPs,
        storeBytesPerCycle,
        cluster,
        softmaxOverlap);
  }

  public double storePsPerByte() {
    return cyclePs() / storeBytesPerCycle;
  }

  public double cyclePs() {
    return Time.PS_PER_SECOND / clockHz;
  }

  public double portPsPerByte() {
    return cyclePs() / portBytesPerCycle;
  }
}
