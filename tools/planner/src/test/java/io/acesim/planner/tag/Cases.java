package io.acesim.planner.tag;

import io.acesim.core.DataType;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.model.LayerBuilder;
import io.acesim.workloads.passes.Training;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Small models and clusters. */
final class Cases {
  /** One fast device and two slow ones. */
  static final String THREE_DEVICES =
      """
      machine:
        preset: tag-testbed
        groups:
          - {name: fast, count: 1, memory: 16 GiB, bandwidth: 8 GB/s, latency: 12 us}
          - {name: slow, count: 2, memory: 8 GiB, bandwidth: 6 GB/s, latency: 12 us, compute: {units: 40}}
      collectives: {algorithm: ring}
      plan: {tune_units: false}
      """;

  private Cases() {}

  static Scenario fiveDevices() {
    return Scenario.parse(THREE_DEVICES)
        .with("machine.groups.0.count", "2")
        .with("machine.groups.1.count", "3");
  }

  /** Dense layers with a ReLU between them; the first width is the input's. */
  static Training perceptron(int batch, long... widths) {
    var net = LayerBuilder.ofSamples(1, batch, DataType.FP32);
    Tensor x = net.layer("dense1").project(net.input("features", widths[0]), widths[1]);
    for (int layer = 2; layer < widths.length; layer++) {
      Tensor active = net.relu(x);
      x = net.layer("dense" + layer).project(active, widths[layer]);
    }
    return new Training(net.loss(x), Optimiser.SGD_WITH_MOMENTUM);
  }

  static Problem problem(Scenario scenario, int groups) {
    var cluster = new Cluster(scenario);
    return new Problem(
        new Layers(
            Workloads.load(
                    ScenarioAccess.resolve(scenario).root().get("workload"),
                    List.of(cluster.devices()))
                .training()
                .get()
                .orElseThrow()),
        cluster,
        groups);
  }

  static double seconds(Scenario scenario, Problem problem, Strategy strategy) {
    return ScenarioAccess.run(
            scenario,
            GraphWriter.write(problem.compile(strategy), problem.layers()),
            RunObserver.NONE)
        .seconds();
  }

  /** Every action for every group, under both splits and every way for gradients to travel. */
  static List<Strategy> everyStrategy(Problem problem) {
    List<Strategy> all =
        Stream.of(problem.dataParallel(), problem.dataParallel().exchangedByLayer())
            .flatMap(each -> Stream.of(each, each.splitBySpeed(false)))
            .toList();
    for (int group = 0; group < problem.groups().size(); group++) {
      var longer = new ArrayList<Strategy>();
      for (Strategy strategy : all) {
        for (Action action : problem.actions()) {
          Strategy placed = strategy.with(group, group + 1, action);
          longer.add(placed);
          if (action.mode() == Mode.ALL_REDUCE && !problem.batchSplit(action, true).isWhole()) {
            longer.add(
                placed.factoring(
                    Stream.concat(placed.factored().stream(), Stream.of(group)).toList()));
          }
        }
      }
      all = longer;
    }
    return all;
  }

  static Strategy randomStrategy(Problem problem, Random random) {
    List<Action> actions =
        Stream.generate(() -> problem.actions().get(random.nextInt(problem.actions().size())))
            .limit(problem.groups().size())
            .toList();
    return new Strategy(actions, random.nextBoolean(), random.nextBoolean(), Set.of());
  }
}
