package io.acesim.simulator.cost;

import static java.lang.Double.NaN;

import io.acesim.core.input.Documents;
import io.acesim.simulator.machine.Costs;
import java.util.Map;

/**
 * Estimates for one rank's chip, good for comparing designs and not for predicting a power bill.
 *
 * @param basis the chip and process that the coefficients describe
 * @param engineAreaMm2 of the endpoint's own hardware; 0 if it has none
 * @param unitsAreaMm2 of all the compute units
 */
public record Cost(
    String basis, double engineAreaMm2, double engineWatts, double unitsAreaMm2, Energy energy) {
  /** Of a chip whose figures nobody has given: every one is NaN. */
  public static final Cost UNKNOWN =
      new Cost(Costs.NONE, NaN, NaN, NaN, new Energy(NaN, NaN, NaN, NaN, NaN, NaN));

  /**
   * The joules of one run.
   *
   * @param idle what the board would draw meanwhile with nothing to do
   */
  public record Energy(
      double units, double engine, double hbm, double noc, double fabric, double idle) {
    /** All of them together. */
    public double total() {
      return units + engine + hbm + noc + fabric + idle;
    }
  }

  /** Whether the machine gives its chip's areas and energies. */
  public boolean known() {
    return !basis.equals(Costs.NONE);
  }

  /** The fields under {@code cost} in {@code result.json}. */
  public Map<String, Object> toData() {
    if (!known()) {
      return Documents.map("basis", basis);
    }
    return Documents.map(
        "basis",
        basis,
        "engine_area_mm2",
        engineAreaMm2,
        "engine_power_w",
        engineWatts,
        "units_area_mm2",
        unitsAreaMm2,
        "energy_j",
        Documents.map(
            "units",
            energy.units(),
            "engine",
            energy.engine(),
            "hbm",
            energy.hbm(),
            "noc",
            energy.noc(),
            "fabric",
            energy.fabric(),
            "idle",
            energy.idle()));
  }
}
