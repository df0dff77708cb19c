package io.acesim.simulator.flow;

import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.endpoint.Crossing;
import io.acesim.aceengine.endpoint.PhaseWork;
import io.acesim.core.plugin.Control;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.StepTimes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times one step of each of a collective's phases on an idle fabric. */
final class Crossings {
  /** On the links, with a protocol's flags. */
  private final double chunkBytes;

  private Crossings(double chunkBytes, Control control) {
    this.chunkBytes = chunkBytes / control.wire().payloadShare();
  }

  static List<Crossing> of(Footprint footprint, double chunkBytes, Control control) {
    var timer = new Crossings(chunkBytes, control);
    var crossings = new ArrayList<Crossing>();
    for (Phase phase : footprint.schedule().phases()) {
      PhaseWork.Wire wire = footprint.work(0).phases().get(crossings.size()).wire();
      int steps = phase.exchange().symmetric() ? wire.steps() : 1;
      crossings.add(timer.time(footprint, phase, wire).delayedBy(wire.delayPs(control) / steps));
    }
    return crossings;
  }

  private Crossing time(Footprint footprint, Phase phase, PhaseWork.Wire wire) {
    boolean twoWays = wire.pairedPsPerByte() <= wire.psPerByte() * (1 + 1e-9);
    double pairPs = chunkBytes * wire.pairedPsPerByte() / wire.steps();
    double busyPs = twoWays ? pairPs : pairPs / 2;
    if (!phase.exchange().symmetric()) {
      return Stream.of(false, true)
          .map(odd -> asOneStep(phase, footprint.stepTimes(phase, odd), twoWays, busyPs))
          .max(Comparator.comparingDouble(Crossing::flightPs))
          .orElseThrow();
    }
    if (!phase.exchange().regular()) {
      double stepPs = footprint.stepTimes(phase, false).totalPs(chunkBytes) / wire.steps();
      return new Crossing(phase.stride(), twoWays, busyPs, Math.max(0, stepPs - busyPs), 0);
    }
    // Where links forward as much as they inject, the last packets on one are near their ends.
    double latencyPs = wire.latencyPs() / wire.steps();
    double hops = footprint.meanHops(phase);
    return new Crossing(
        phase.stride(),
        twoWays,
        busyPs,
        latencyPs / hops,
        hops > 1 ? latencyPs + pairPs / hops / 2 : 0);
  }

  /** All its steps as one. Each member passes a step's slices on once it has all of them. */
  private Crossing asOneStep(Phase phase, StepTimes steps, boolean twoWays, double busyPs) {
    return new Crossing(
        phase.stride(),
        twoWays,
        busyPs,
        Math.max(0, steps.totalPs(chunkBytes) - busyPs),
        0,
        IntStream.range(1, steps.shares().size())
            .mapToObj(
                step ->
                    new Crossing.Relay(
                        steps.shares().get(step), chunkBytes * steps.psPerByte().get(step)))
            .toList(),
        phase.exchange().endToEnd());
  }
}
