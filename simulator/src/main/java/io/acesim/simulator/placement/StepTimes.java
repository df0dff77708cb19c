package io.acesim.simulator.placement;

import io.acesim.aceengine.algorithm.Exchange;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.noc.fabric.Fabric;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * Each step of a phase on an idle fabric, along the line of members through the first.
 *
 * @param latenciesPs of its longest route
 * @param psPerByte on its busiest link, per byte of a chunk
 * @param shares of a chunk that its busiest member sends or receives
 * @param peers that each step's busiest member sends to, summed
 * @param networkPeers the same for those in other nodes
 */
public record StepTimes(
    List<Double> latenciesPs,
    List<Double> psPerByte,
    List<Double> shares,
    double peers,
    double networkPeers) {
  /** If {@code uniform}, the first member's ports stand for everyone's. */
  static StepTimes of(
      Phase phase, boolean downward, List<Integer> ranks, Fabric fabric, boolean uniform) {
    Exchange exchange = phase.exchange();
    int steps = exchange.periodic() ? 1 : exchange.steps();
    double[] latenciesPs = new double[steps];
    double[] psPerByte = new double[steps];
    double[] shares = new double[steps];
    double[] peers = new double[steps];
    double[] networkPeers = new double[steps];
    var linkLoads = new Loads(psPerByte);
    var sent = new Loads(shares);
    var received = new Loads(shares);
    for (int place = 0; place < (uniform ? 1 : exchange.places()); place++) {
      var reached = new HashSet<Long>();
      var near = new Loads(peers);
      var far = new Loads(networkPeers);
      int from = ranks.get(phase.memberAt(0, place));
      for (Exchange.Bundle bundle : exchange.bundles(place)) {
        int step = bundle.step();
        int peer = bundle.to();
        double share = bundle.slices() * phase.sliceShare();
        int to = ranks.get(phase.memberAt(0, peer));
        if (reached.add((long) peer * steps + step)) {
          near.add(step, place, 1);
          far.add(step, place, fabric.leavesNode(from, to) ? 1 : 0);
        }
        long routePs =
            fabric.route(
                from,
                to,
                downward,
                link ->
                    linkLoads.add(
                        step,
                        uniform ? link % fabric.ports() : link,
                        share * exchange.linkLoad() * fabric.psPerByte(link)));
        latenciesPs[step] = Math.max(latenciesPs[step], (double) routePs);
        sent.add(step, place, share);
        received.add(step, peer, share);
      }
    }
    int repeats = exchange.steps() / steps;
    return new StepTimes(
        list(latenciesPs, repeats),
        list(psPerByte, repeats),
        list(shares, repeats),
        repeats * Arrays.stream(peers).sum(),
        repeats * Arrays.stream(networkPeers).sum());
  }

  double latencyPs() {
    return latenciesPs.stream().mapToDouble(Double::doubleValue).sum();
  }

  /** All steps, one after another, for a chunk that has the links to itself. */
  public double totalPs(double chunkBytes) {
    return latencyPs() + chunkBytes * psPerByte.stream().mapToDouble(Double::doubleValue).sum();
  }

  private static List<Double> list(double[] values, int repeats) {
    return repeats > 1
        ? Collections.nCopies(repeats, values[0])
        : Arrays.stream(values).boxed().toList();
  }

  /** Sums what each link or place carries in each step, and keeps each step's largest sum. */
  private static final class Loads {
    private final Map<Long, double[]> sums = new HashMap<>();
    private final double[] largest;

    Loads(double[] largest) {
      this.largest = largest;
    }

    void add(int step, int carrier, double load) {
      double[] sum =
          sums.computeIfAbsent((long) carrier * largest.length + step, unused -> new double[1]);
      sum[0] += load;
      largest[step] = Math.max(largest[step], sum[0]);
    }
  }
}
