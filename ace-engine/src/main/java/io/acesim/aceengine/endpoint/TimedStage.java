package io.acesim.aceengine.endpoint;

import io.acesim.core.plugin.Stage;

/**
 * One use of a facility of the chip or the endpoint, with its times.
 *
 * @param facility what stages take turns on; units are told apart by {@code unit}
 * @param psPerByte how long a byte occupies all of it
 * @param messagePsPerByte how long a byte adds to its own message's time, which one lane serves
 */
public record TimedStage(
    Facility facility, int unit, double psPerByte, double messagePsPerByte, double latencyPs) {

  /** The {@link Stage.Chip}s, the memory behind them, and the endpoint's own units. */
  public enum Facility {
    /** The chip's network, cache and HBM, whose time is counted in bytes handled. */
    MEMORY,
    BUS_OUT,
    BUS_IN,
    UNIT_READS,
    UNIT_WRITES,
    DMA_READS,
    DMA_WRITES,
    OWN
  }

  /** How many messages it serves side by side. */
  double lanes() {
    return Math.max(1, messagePsPerByte / psPerByte);
  }

  double messagePs(double bytes) {
    return latencyPs + bytes * messagePsPerByte;
  }

  /** The same for all stages that take turns on one thing. */
  int resource() {
    return facility.ordinal() + unit;
  }
}
