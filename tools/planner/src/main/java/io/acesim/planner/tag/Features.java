package io.acesim.planner.tag;

import io.acesim.planner.tag.network.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;

/**
 * Shows the network a decision. Groups of operators and groups of devices are its nodes, joined by
 * tensors either way, links, and placements either way. Times are shares of the standing strategy's
 * and sizes are shares of a memory, so that what is learnt on one scale holds on others.
 */
final class Features {
  static final int OF_OPERATORS = 20;
  static final int OF_DEVICES = 8;
  static final int OF_NODE = OF_OPERATORS + OF_DEVICES;
  static final int OF_EDGE = Link.values().length + 2;
  static final int OF_CHOICE = 24;

  private enum Link {
    FORWARD,
    BACKWARD,
    CABLE,
    RUNS_ON,
    RUNS
  }

  private record Edge(int source, int target, Link link, double value, boolean marked) {}

  private final Problem problem;
  private final Cluster cluster;
  private final int operatorGroups;
  private final int deviceGroups;
  private final int batch;
  private final RoughCosts costs;
  private final double[] speedShares;

  Features(Problem problem) {
    this.problem = problem;
    cluster = problem.cluster();
    operatorGroups = problem.groups().size();
    deviceGroups = cluster.groups().size();
    batch = problem.layers().batch();
    costs = new RoughCosts(problem);
    speedShares =
        IntStream.range(0, deviceGroups)
            .mapToDouble(group -> problem.speed(group) * count(group))
            .toArray();
    double total = Arrays.stream(speedShares).sum();
    Arrays.setAll(speedShares, group -> speedShares[group] / total);
  }

  Query of(Prior.Decision decision) {
    Estimate standing = decision.standing();
    var nodes = new DMatrixRMaj(operatorGroups + deviceGroups, OF_NODE);
    for (int group = 0; group < operatorGroups; group++) {
      put(nodes, group, 0, operatorNode(decision, group));
    }
    for (int group = 0; group < deviceGroups; group++) {
      put(nodes, operatorGroups + group, OF_OPERATORS, deviceNode(standing, group));
    }
    List<Edge> links = edges(standing);
    var edges = new DMatrixRMaj(links.size(), OF_EDGE);
    for (int row = 0; row < links.size(); row++) {
      edges.set(row, links.get(row).link().ordinal(), 1);
      put(edges, row, Link.values().length, links.get(row).value(), flag(links.get(row).marked()));
    }
    RoughCosts.Totals old = costs.totals(standing.strategy().actions());
    var choices = new DMatrixRMaj(problem.actions().size(), OF_CHOICE);
    var pools = new DMatrixRMaj(choices.numRows, nodes.numRows);
    for (int row = 0; row < choices.numRows; row++) {
      Action action = problem.actions().get(row);
      put(choices, row, 0, choice(decision, action, old));
      for (int group = 0; group < deviceGroups; group++) {
        pools.set(
            row, operatorGroups + group, flag(action.uses(group)) / Long.bitCount(action.subset()));
      }
    }
    return new Query(
        nodes,
        links.stream().mapToInt(Edge::source).toArray(),
        links.stream().mapToInt(Edge::target).toArray(),
        edges,
        decision.group(),
        choices,
        pools);
  }

  private double[] operatorNode(Prior.Decision decision, int group) {
    Estimate standing = decision.standing();
    double timePs = standing.timePs();
    Action action = standing.strategy().actions().get(group);
    LayerBlock block = block(group);
    int device = cluster.devicesOf(action.subset()).get(0);
    double memory = (double) cluster.memoryBytes(device);
    int level = decision.order().indexOf(group);
    return new double[] {
      1,
      scaled(block.timePs(cluster, device, batch) / timePs),
      scaled(block.timePs(cluster, device, Math.max(1, batch / 8)) / timePs),
      scaled(block.exchangedBytes() * costs.slowPsPerByte() / timePs),
      scaled((block.weightBytes() + block.optimiserBytes()) / memory),
      scaled(block.stash().bytes(batch) / memory),
      flag(action.mode() == Mode.ALL_REDUCE),
      flag(action.mode() == Mode.PARAMETER_SERVER),
      flag(action.mode() == Mode.DUPLICATE),
      flag(action.mode() == Mode.MODEL_PARALLEL),
      speedShare(action.subset()),
      scaled(standing.spanPs()[group] / timePs),
      scaled(standing.exchangePs()[group] / timePs),
      scaled(costs.cost(group, action).exchangePs() / timePs),
      flag(level < decision.level()),
      flag(level == decision.level()),
      flag(decision.moved().contains(group)),
      (group + 0.5) / operatorGroups,
      1 - Arrays.stream(standing.spanPs()).sum() / timePs,
      flag(standing.fits())
    };
  }

  private double[] deviceNode(Estimate standing, int group) {
    return new double[] {
      1,
      StrictMath.log(count(group)) / 2,
      speedShares[group],
      StrictMath.log(speedShares[group] * cluster.devices() / count(group)),
      costs.psPerByte(group, group) / costs.slowPsPerByte(),
      scaled(standing.fullness()[group]),
      standing.busyPs()[group] / standing.timePs(),
      scaled(batch * speedShares[group] / count(group) / 16)
    };
  }

  private List<Edge> edges(Estimate standing) {
    var edges = new ArrayList<Edge>();
    List<Action> actions = standing.strategy().actions();
    for (int group = 0; group < operatorGroups; group++) {
      for (int reader = group + 1; reader < operatorGroups; reader++) {
        if (costs.bytesBetween(group, reader) > 0) {
          double value =
              scaled(costs.bytesBetween(group, reader) * costs.slowPsPerByte() / standing.timePs());
          boolean alike = actions.get(group).equals(actions.get(reader));
          edges.add(new Edge(group, reader, Link.FORWARD, value, alike));
          edges.add(new Edge(reader, group, Link.BACKWARD, value, alike));
        }
      }
      for (int devices = 0; devices < deviceGroups; devices++) {
        double value =
            scaled(
                costs.cost(group, new Action(1L << devices, Mode.ALL_REDUCE)).computePs()
                    / standing.timePs());
        edges.add(
            new Edge(
                group,
                operatorGroups + devices,
                Link.RUNS_ON,
                value,
                actions.get(group).uses(devices)));
        edges.add(
            new Edge(
                operatorGroups + devices,
                group,
                Link.RUNS,
                value,
                actions.get(group).uses(devices)));
      }
    }
    for (int from = 0; from < deviceGroups; from++) {
      for (int to = 0; to < deviceGroups; to++) {
        edges.add(
            new Edge(
                operatorGroups + from,
                operatorGroups + to,
                Link.CABLE,
                costs.psPerByte(from, to) / costs.slowPsPerByte(),
                from == to));
      }
    }
    return edges;
  }

  /** What the action would change, if each part of it ran alone. */
  private double[] choice(Prior.Decision decision, Action action, RoughCosts.Totals old) {
    Estimate standing = decision.standing();
    List<Action> before = standing.strategy().actions();
    RoughCosts.Totals now = costs.totals(decision.taking(action).actions());
    double timePs = standing.timePs();
    Action own = before.get(decision.group());
    Action previous = before.get(Math.max(0, decision.group() - 1));
    Action next = before.get(Math.min(operatorGroups - 1, decision.group() + 1));
    return new double[] {
      flag(action.mode() == Mode.ALL_REDUCE),
      flag(action.mode() == Mode.PARAMETER_SERVER),
      flag(action.mode() == Mode.DUPLICATE),
      flag(action.mode() == Mode.MODEL_PARALLEL),
      flag(action.equals(own)),
      flag(action.subset() == own.subset()),
      flag(action.equals(previous)),
      flag(action.equals(next)),
      flag(action.subset() == previous.subset() || action.subset() == next.subset()),
      flag(Long.bitCount(action.subset()) == 1),
      flag(decision.level() == 0),
      speedShare(action.subset()),
      speedShare(action.subset() & own.subset()),
      StrictMath.log(cluster.devicesOf(action.subset()).size()) / 2,
      scaled((now.computePs() - old.computePs()) / timePs),
      scaled((now.exchangePs() - old.exchangePs()) / timePs),
      scaled((now.movingPs() - old.movingPs()) / timePs),
      scaled(now.fullness() - old.fullness()),
      scaled((now.serialPs() - old.serialPs()) / timePs),
      scaled((now.overlappedPs() - old.overlappedPs()) / timePs),
      Math.min(2, now.computePs() / timePs),
      Math.min(2, now.exchangePs() / timePs),
      Math.min(2, now.fullness()),
      flag(now.fullness() > 1)
    };
  }

  private LayerBlock block(int group) {
    return problem.block(problem.groups().get(group));
  }

  private int count(int deviceGroup) {
    return cluster.groups().get(deviceGroup).devices().size();
  }

  private double speedShare(long subset) {
    double share = 0;
    for (int group = 0; group < deviceGroups; group++) {
      share += (subset >> group & 1) * speedShares[group];
    }
    return share;
  }

  /** Linear up to a few per cent and logarithmic beyond, either side of zero. */
  private static double scaled(double share) {
    return Math.copySign(StrictMath.log1p(30 * Math.abs(share)), share) / 2;
  }

  private static double flag(boolean on) {
    return on ? 1 : 0;
  }

  private static void put(DMatrixRMaj matrix, int row, int column, double... values) {
    System.arraycopy(values, 0, matrix.data, matrix.getIndex(row, column), values.length);
  }
}
