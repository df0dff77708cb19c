package io.acesim.planner.tag;

import io.acesim.core.CollectiveKind;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the parts of a strategy cost, each alone: quick enough to ask of every possible action. */
final class RoughCosts {
  /** What a group costs under an action, each part alone. */
  record Cost(double computePs, double exchangePs, double fullness) {}

  /** The same summed over all groups, with the activations and gradients that pass between them. */
  record Totals(double computePs, double exchangePs, double movingPs, double fullness) {
    double serialPs() {
      return computePs + movingPs + exchangePs;
    }

    double overlappedPs() {
      return Math.max(computePs + movingPs, exchangePs);
    }
  }

  private final Problem problem;
  private final Cluster cluster;
  private final int operatorGroups;
  private final double[][] bytesBetween;
  private final double[][] psPerByte;
  private final double slowPsPerByte;
  private final List<Map<Action, Cost>> costs;

  RoughCosts(Problem problem) {
    this.problem = problem;
    cluster = problem.cluster();
    operatorGroups = problem.groups().size();
    int deviceGroups = cluster.groups().size();
    costs = Stream.<Map<Action, Cost>>generate(HashMap::new).limit(operatorGroups).toList();
    bytesBetween = new double[operatorGroups][operatorGroups];
    for (int reader = 0; reader < operatorGroups; reader++) {
      for (Layers.Flow flow : problem.block(problem.groups().get(reader)).forward().inputs()) {
        for (int maker = 0; maker < reader; maker++) {
          bytesBetween[maker][reader] +=
              problem.groups().get(maker).contains(flow.producer())
                  ? (double) flow.tensor().localBytes()
                  : 0;
        }
      }
    }
    psPerByte = new double[deviceGroups][deviceGroups];
    for (int from = 0; from < deviceGroups; from++) {
      int sender = Collections.min(cluster.groups().get(from).devices());
      Arrays.setAll(
          psPerByte[from],
          to -> {
            int receiver = Collections.max(cluster.groups().get(to).devices());
            return sender == receiver
                ? 0
                : cluster.prices().send(sender, receiver).price(1 << 20).psPerByte();
          });
    }
    slowPsPerByte =
        Math.max(
            1e-9, Arrays.stream(psPerByte).flatMapToDouble(Arrays::stream).max().orElseThrow());
  }

  /** The activations that one group of operators makes and a later one reads. */
  double bytesBetween(int maker, int reader) {
    return bytesBetween[maker][reader];
  }

  /** From one group of devices to another, or within one. */
  double psPerByte(int from, int to) {
    return psPerByte[from][to];
  }

  /** Between the two groups of devices that are slowest to reach each other. */
  double slowPsPerByte() {
    return slowPsPerByte;
  }

  Totals totals(List<Action> actions) {
    double computePs = 0;
    double exchangePs = 0;
    double movingPs = 0;
    double fullness = 0;
    for (int group = 0; group < operatorGroups; group++) {
      Cost cost = cost(group, actions.get(group));
      computePs += cost.computePs();
      exchangePs += cost.exchangePs();
      fullness += cost.fullness();
      for (int maker = 0; maker < group; maker++) {
        if (bytesBetween[maker][group] > 0) {
          movingPs +=
              2
                  * bytesBetween[maker][group]
                  * movingPsPerByte(actions.get(maker), actions.get(group));
        }
      }
    }
    return new Totals(computePs, exchangePs, movingPs, fullness);
  }

  /** Samples change group unless both sides have the same ones. */
  private double movingPsPerByte(Action one, Action other) {
    if (one.subset() != other.subset()) {
      return slowPsPerByte;
    }
    boolean inPlace =
        (one.mode().splitsBatch() && other.mode().splitsBatch())
            || (one.equals(other) && one.mode() == Mode.DUPLICATE);
    int first = Long.numberOfTrailingZeros(one.subset());
    return inPlace ? 0 : Long.bitCount(one.subset()) == 1 ? psPerByte[first][first] : slowPsPerByte;
  }

  Cost cost(int group, Action action) {
    return costs
        .get(group)
        .computeIfAbsent(
            action,
            unused -> {
              LayerBlock block = problem.block(problem.groups().get(group));
              BatchSplit batchSplit = problem.batchSplit(action, true);
              double slowestPs = 0;
              double fullness = 0;
              for (int member = 0; member < batchSplit.members(); member++) {
                int device = batchSplit.devices().get(member);
                int samples = batchSplit.samples().get(member).size();
                slowestPs =
                    Math.max(
                        slowestPs,
                        block.timePs(cluster, device, samples)
                            + block.update().timePs(cluster, device, samples));
                fullness =
                    Math.max(
                        fullness,
                        (double) block.footprintBytes(samples) / cluster.memoryBytes(device));
              }

              double exchangePs =
                  batchSplit.isWhole()
                      ? 0
                      : cluster
                          .prices()
                          .collective(CollectiveKind.ALL_REDUCE, batchSplit.devices())
                          .price(block.exchangedBytes())
                          .soloPs();
              return new Cost(
                  slowestPs,
                  exchangePs,
                  action.mode() == Mode.MODEL_PARALLEL
                      ? fullness / batchSplit.members()
                      : fullness);
            });
  }
}
