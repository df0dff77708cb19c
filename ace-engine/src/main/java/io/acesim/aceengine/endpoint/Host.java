package io.acesim.aceengine.endpoint;

import io.acesim.core.Time;
import io.acesim.core.compute.ComputeConfig;

/**
 * The chip around an endpoint.
 *
 * @param memoryLatencyPs of an unloaded read that misses the cache
 * @param nominalLatencyPs what its designer took that to be, when dividing its buffer
 * @param busBytesPerSecond between the chip and its fabric interface, each way
 * @param dmaBytesInFlight the memory requests that one DMA or copy engine keeps outstanding
 */
public record Host(
    ComputeConfig compute,
    double memoryLatencyPs,
    double nominalLatencyPs,
    Staging staging,
    double busBytesPerSecond,
    long dmaBytesInFlight) {
  /**
   * What the cache does for data that an endpoint writes and reads back.
   *
   * @param latencyPs of an unloaded write, and of a read that hits
   * @param hitShare of the reads of such data
   */
  public record Staging(double latencyPs, double hitShare) {}

  /** The mean time of an unloaded read. */
  public double readLatencyPs(EndpointCost.MemoryTraffic traffic) {
    return memoryLatencyPs + traffic.hitShare() * (staging.latencyPs() - memoryLatencyPs);
  }

  public double busPsPerByte() {
    return Time.PS_PER_SECOND / busBytesPerSecond;
  }
}
