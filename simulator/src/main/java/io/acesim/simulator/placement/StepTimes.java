package io.acesim.simulator.placement;

import io.acesim.aceengine.algorithm.Exchange;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.noc.fabric.Fabric;
import it.unimi.dsi.fastutil.longs.Long2DoubleOpenHashMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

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
      Phase phase,
      IntFunction<List<Exchange.Bundle>> bundlesOf,
      boolean downward,
      List<Integer> ranks,
      Fabric fabric,
      boolean uniform) {
    Exchange exchange = phase.exchange();
    int steps = exchange.periodic() ? 1 : exchange.steps();
    double[] latenciesPs = new double[steps];
    double[] psPerByte = new double[steps];
    double[] shares = new double[steps];
    double[] peers = new double[steps];
    double[] networkPeers = new double[steps];
    var linkLoads = new Loads(psPerByte);
    var received = new Loads(shares);
    long[] reachedIn = new long[exchange.places()];
    long turn = 0;
    for (int place = 0; place < (uniform ? 1 : exchange.places()); place++) {
      int from = ranks.get(phase.memberAt(0, place));
      List<Exchange.Bundle> bundles = bundlesOf.apply(place);
      for (int next = 0; next < bundles.size(); ) {
        int step = bundles.get(next).step();
        double sent = 0;
        int near = 0;
        int far = 0;
        turn++;
        for (; next < bundles.size() && bundles.get(next).step() == step; next++) {
          int peer = bundles.get(next).to();
          double share = bundles.get(next).slices() * phase.sliceShare();
          int to = ranks.get(phase.memberAt(0, peer));
          if (reachedIn[peer] != turn) {
            reachedIn[peer] = turn;
            near++;
            far += fabric.leavesNode(from, to) ? 1 : 0;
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
          sent += share;
          received.add(step, peer, share);
        }
        shares[step] = Math.max(shares[step], sent);
        peers[step] = Math.max(peers[step], near);
        networkPeers[step] = Math.max(networkPeers[step], far);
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
    private final Long2DoubleOpenHashMap sums = new Long2DoubleOpenHashMap();
    private final double[] largest;

    Loads(double[] largest) {
      this.largest = largest;
    }

    void add(int step, int carrier, double load) {
      double sum = sums.addTo((long) carrier * largest.length + step, load) + load;
      largest[step] = Math.max(largest[step], sum);
    }
  }
}
