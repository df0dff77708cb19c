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
    double busBytesPerSecond,
    long dmaBytesInFlight) {
  public double busPsPerByte() {
    return Time.PS_PER_SECOND / busBytesPerSecond;
  }
}
