package io.acesim.simulator.power;

import io.acesim.core.ContentionCause;
import io.acesim.simulator.run.Ledger;
import java.util.Arrays;
import java.util.List;

/** Restates a ledger's compute at the clock that the chip would hold without communication. */
final class ClockContention {
  private ClockContention() {}

  /**
   * A lower clock is a cause of its own. A higher one comes from units and memory that stood idle,
   * so it is taken off what they lost: first off the units.
   *
   * @param stretch how many times as long kernels would take at that clock
   */
  static List<Double> charged(List<Double> ledgerPs, double stretch) {
    double[] totalsPs = ledgerPs.stream().mapToDouble(Double::doubleValue).toArray();
    double lostPs = totalsPs[Ledger.COMPUTE] * (1 - stretch);
    if (lostPs >= 0) {
      Ledger.reassign(totalsPs, ContentionCause.CLOCK, lostPs);
    } else {
      double unitsPs = Math.min(-lostPs, Ledger.causePs(ledgerPs::get, ContentionCause.UNITS));
      Ledger.reassign(totalsPs, ContentionCause.UNITS, -unitsPs);
      double othersPs = Arrays.stream(totalsPs, 0, Ledger.COMPUTE).sum();
      double share = othersPs == 0 ? 0 : Math.min(1, (-lostPs - unitsPs) / othersPs);
      for (ContentionCause cause : ContentionCause.values()) {
        if (cause != ContentionCause.UNITS) {
          Ledger.reassign(totalsPs, cause, -share * Ledger.causePs(ledgerPs::get, cause));
        }
      }
    }
    return Arrays.stream(totalsPs).map(ps -> Math.max(0, ps)).boxed().toList();
  }
}
