package io.acesim.planner.tag;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.DataType;
import io.acesim.core.input.Origin;
import io.acesim.planner.interpreter.Arithmetic;
import io.acesim.planner.interpreter.DenseTensor;
import io.acesim.planner.interpreter.Interpreter;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.GraphCheck;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Window;
import io.acesim.workloads.model.LayerBuilder;
import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompilerTest {
  private static final Cluster CLUSTER = new Cluster(Cases.fiveDevices());
  private static final Action EVERYWHERE = new Action(0b11, Mode.ALL_REDUCE);

  @Property(seed = "1", tries = 60)
  void anyStrategyComputesTheGradientsOfOneDevice(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 7) int batch,
      @ForAll @IntRange(min = 1, max = 7) int groups,
      @ForAll boolean images) {
    var random = new Random(seed);
    Training training = images ? branches(batch) : attention(batch);
    var problem = new Problem(new Layers(training), CLUSTER, groups);
    Deployment deployment = problem.compile(Cases.randomStrategy(problem, random));

    assertSameGradients(training, problem.layers(), deployment, 1, random);
    GraphCheck.require(
        GraphWriter.write(deployment, problem.layers()), CLUSTER.devices(), Origin.named("test"));
  }

  @Property(seed = "2", tries = 20)
  void soDoesAnyChoiceOfRepeatedSteps(@ForAll long seed, @ForAll boolean images) {
    var random = new Random(seed);
    Training training = images ? branches(7) : attention(7);
    var problem = new Problem(new Layers(training), CLUSTER, 3);
    var placements = new ArrayList<BlockPlacement>();
    for (Range group : problem.groups()) {
      LayerBlock plain = problem.block(group);
      List<Statement> repeated =
          FactorBroadcast.candidates(problem.layers(), plain).stream()
              .filter(step -> random.nextBoolean())
              .toList();
      BatchSplit batchSplit =
          problem.batchSplit(new Action(random.nextInt(1, 4), Mode.ALL_REDUCE), true);
      placements.add(
          new BlockPlacement(
              placements.size(),
              LayerBlock.of(problem.layers(), group, repeated),
              batchSplit,
              BlockPlacement.NO_SERVER));
    }

    assertSameGradients(
        training, problem.layers(), Compiler.compile(placements, CLUSTER), 1, random);
  }

  @ParameterizedTest
  @EnumSource(names = {"ALL_REDUCE", "PARAMETER_SERVER"})
  void batchNormMatchesDataParallelismWithTheSameSplit(Mode mode) {
    IntFunction<Training> model =
        ranks -> {
          var net = LayerBuilder.ofSamples(ranks, 10, DataType.FP32);
          Tensor x =
              net.relu(
                  net.batchNorm(
                      net.layer("conv").convolution(net.input("image", 3, 3, 1), 2, 3, 1)));
          return new Training(
              net.loss(net.layer("head").dense(net.averagePool(x), 3)), Optimiser.SGD);
        };
    var problem = new Problem(new Layers(model.apply(1)), CLUSTER, 2);
    Deployment deployment =
        problem.compile(problem.everywhere(new Action(0b11, mode)).splitBySpeed(false));

    assertSameGradients(model.apply(5), problem.layers(), deployment, 5, new Random(3));
  }

  @Test
  void peakMemoryIsWhatCountingByHandGives() {
    var problem = new Problem(new Layers(Cases.perceptron(50, 100, 200, 10)), CLUSTER, 1);
    // A weight, its gradient and its momentum.
    long state = 3 * (100 * 200 + 200 * 10);
    // The features, the ReLU's result, the logits and the label; then the gradients before and
    // after the ReLU.
    long perSample = (100 + 200 + 10 + 1) + 2 * 200;

    assertThat(problem.compile(problem.everywhere(EVERYWHERE).splitBySpeed(false)).peakBytes())
        .containsOnly(4 * (state + 10 * perSample));
    long[] served =
        problem
            .compile(
                problem.everywhere(new Action(0b11, Mode.PARAMETER_SERVER)).splitBySpeed(false))
            .peakBytes();
    // Only the server keeps the momentum, and it has a buffer for each of four workers.
    assertThat(served[0] - served[1]).isEqualTo(4 * (1 + 4) * state / 3);
  }

  @Test
  void equalBatchesEverywhereTakeTheTimeOfTheModelsOwnGraph() {
    Scenario scenario = Cases.fiveDevices().with("workload", "{model: vgg19, batch: 2}");
    var problem =
        new Problem(
            new Layers(
                Workloads.load(ScenarioAccess.resolve(scenario).root().get("workload"), List.of(5))
                    .training()
                    .get()
                    .orElseThrow()),
            CLUSTER,
            4);
    Graph graph =
        GraphWriter.write(
            problem.compile(problem.dataParallel().splitBySpeed(false).exchangedByLayer()),
            problem.layers());

    assertThat(ScenarioAccess.run(scenario, graph, RunObserver.NONE).seconds())
        .isCloseTo(scenario.run().seconds(), withinPercentage(0.5));
  }

  /** Over two iterations, so that the second shows whether every replica was updated. */
  private static void assertSameGradients(
      Training reference, Layers layers, Deployment deployment, int ranks, Random random) {
    TensorProgram forward = reference.forward();
    Map<String, DenseTensor> values = new HashMap<>();
    var leaves = new LinkedHashSet<Tensor>();
    forward.steps().forEach(step -> leaves.addAll(step.inputs()));
    forward.steps().forEach(step -> step.outputs().forEach(leaves::remove));
    leaves.forEach(
        leaf -> values.put(leaf.name(), DenseTensor.random(random, DenseTensor.shapeOf(leaf))));
    var given = new HashMap<Tensor, DenseTensor>();
    layers
        .in(new Range(0, layers.count()))
        .forEach(
            layer ->
                layer
                    .forward()
                    .forEach(
                        step ->
                            step.inputs().stream()
                                .filter(input -> values.containsKey(input.name()))
                                .forEach(input -> given.put(input, values.get(input.name())))));
    var execution = new Execution(deployment, layers, CLUSTER.devices(), given);
    List<Statement> steps = Backward.PLAIN.train(forward, reference.optimiser()).steps();

    for (int iteration = 0; iteration < 2; iteration++) {
      Map<String, List<DenseTensor>> found = execution.iterate();
      var plain = new Interpreter(ranks);
      leaves.forEach(
          leaf ->
              plain.distribute(plain.allRanks(), leaf, requireNonNull(values.get(leaf.name()))));
      plain.run(plain.allRanks(), steps);
      for (Statement update : steps.stream().filter(step -> step.outputs().isEmpty()).toList()) {
        List<Tensor> parameters = requireNonNull(forward.parameters().get(update.layer()));
        List<DenseTensor> read =
            update.inputs().stream().map(input -> plain.get(0, input.name())).toList();
        for (int i = 0; i < parameters.size(); i++) {
          String name = parameters.get(i).name();
          DenseTensor expected =
              update.operator() instanceof Optimiser
                  ? read.get(i)
                  : Arithmetic.apply(update.operator(), read, read.get(0).shape());
          assertThat(found.get(name))
              .as(name)
              .isNotEmpty()
              .allMatch(gradient -> gradient.distance(expected) < 1e-9);
          values.merge(name, expected.map(x -> -Execution.RATE * x), DenseTensor::plus);
        }
      }
    }
  }

  /** Branches, a skip over several layers, and a table that is updated sparsely. */
  private static Training branches(int batch) {
    var net = LayerBuilder.ofSamples(1, batch, DataType.FP32);
    Tensor stem =
        net.relu(net.bias(net.layer("stem").convolution(net.input("image", 2, 2, 1), 2, 3, 1)));
    Tensor left = net.layer("left").convolution(stem, 1, 1, 1);
    Tensor right = net.relu(net.layer("right").convolution(stem, 1, 3, 1));
    Tensor sum = net.add(net.layer("join").concatenate(left, right), stem);
    Tensor pooled = net.flatten(net.maxPool(sum, Window.unpadded(2, 2)));
    Tensor rows = net.layer("table").embedSparsely(5, 2, 2);
    Tensor hidden = net.dense(net.layer("hidden").concatenate(pooled, rows), 3);
    return new Training(net.loss(net.layer("head").dense(hidden, 3)), Optimiser.SGD);
  }

  private static Training attention(int batch) {
    var net = LayerBuilder.ofSamples(1, batch, DataType.FP32);
    Tensor memory = net.layer("source").embedTokens(2, 3, 2);
    Tensor x = net.layer("target").embedTokens(2, 3, 2);
    for (int layer = 0; layer < 2; layer++) {
      x =
          net.add(
              net.layer("attention" + layer).attendByHeads(net.project(x, 2), memory, memory, 2),
              x);
      x = net.layerNorm(net.layer("dense" + layer).dense(x, 2));
    }
    return new Training(net.loss(net.layer("head").project(x, 3)), Optimiser.ADAM);
  }
}
