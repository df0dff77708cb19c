package io.acesim.simulator.power;

import io.acesim.core.Time;
import io.acesim.core.probe.Probes;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.Tally;
import java.util.List;

/**
 * What communication did on a rank.
 *
 * @param unitSeconds for which it held units, summed over them
 * @param memoryBytes that it read and wrote
 * @param overlappedShare of all that, what it did while a kernel ran
 * @param stretch how many times as long it made kernels take, the clock aside
 */
record CommunicationLoad(
    double unitSeconds,
    double memoryBytes,
    double fabricJoules,
    double overlappedShare,
    double stretch) {
  static final CommunicationLoad NONE = new CommunicationLoad(0, 0, 0, 0, 1);

  /** Units and links are those of the rank that finished last, and bytes the mean over ranks. */
  static CommunicationLoad of(Measurement run, Placement placement) {
    Chip chip = placement.chip(run.lastRank());
    double heldPs =
        busy(run, Probes.UNITS).stream()
            .mapToDouble(Measurement.Busy::communicationPs)
            .average()
            .orElse(0);
    Fabric fabric = placement.machine().fabric();
    List<Double> pjPerByte = chip.power().costs().linkPjPerByte();
    List<Measurement.Busy> ports = busy(run, Probes.FABRIC);
    double pj = 0;
    for (int port = 0; port < ports.size(); port++) {
      double busyPs = ports.get(port).computePs() + ports.get(port).communicationPs();
      // A lone device has a port, but no link behind it.
      if (busyPs > 0) {
        int link = placement.machineRank(run.lastRank()) * fabric.ports() + port;
        int dimension = Math.min(fabric.dimensionOf(link), pjPerByte.size() - 1);
        pj += busyPs / fabric.psPerByte(link) * pjPerByte.get(dimension);
      }
    }
    double computePs = run.ledgerPs().get(Ledger.COMPUTE);
    return new CommunicationLoad(
        chip.compute().units() * Time.seconds(heldPs),
        (run.tally().readBytes() + run.tally().writeBytes()) / placement.machine().ranks(),
        1e-12 * pj,
        overlappedShare(run, placement),
        computePs == 0 ? 1 : 1 + run.contentionPs() / computePs);
  }

  private static double overlappedShare(Measurement run, Placement placement) {
    double underWayPs =
        run.tally().collectives().values().stream().mapToDouble(Tally.Collectives::timePs).sum()
            / placement.machine().ranks();
    // Collectives that wait for each other are counted twice in that sum.
    underWayPs = Math.min(underWayPs, run.timePs() - run.ledgerPs().get(Ledger.IDLE));
    return underWayPs <= 0 ? 0 : Math.max(0, 1 - run.ledgerPs().get(Ledger.EXPOSED) / underWayPs);
  }

  private static List<Measurement.Busy> busy(Measurement run, String component) {
    return run.loads().stream().filter(busy -> busy.component().equals(component)).toList();
  }
}
