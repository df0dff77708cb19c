package io.acesim.simulator.machine;

import java.util.List;

/**
 * The area and energy of a chip's parts on its own process. Those of the units, and the idle power,
 * are at the top clock's voltage.
 *
 * @param basis the chip and process that they describe
 * @param unitWatts of a busy unit, apart from its arithmetic
 * @param activeWatts of the clock trees, whenever a kernel or a collective runs
 * @param matrixPjPerFlop on 16-bit operands; a cycle takes as much on any other type
 * @param linkPjPerByte by dimension; the last serves the rest
 */
public record Costs(
    String basis,
    double unitMm2,
    double unitWatts,
    double idleWatts,
    double activeWatts,
    double matrixPjPerFlop,
    double vectorPjPerFlop,
    double hbmPjPerByte,
    double nocPjPerByte,
    List<Double> linkPjPerByte,
    EngineParts engineMm2,
    EngineParts engineWatts) {
  /** The basis of a chip whose figures nobody has given. */
  public static final String NONE = "none";

  /** An endpoint's area or its power: linear in its parts, then scaled to the chip's process. */
  public record EngineParts(
      double perSramMib, double perFsm, double perAlu, double rest, double scale) {}

  public boolean known() {
    return !basis.equals(NONE);
  }
}
