package io.acesim.planner.interpreter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Window;
import io.acesim.workloads.model.LayerBuilder;
import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class InterpreterTest {
  private static final int RANKS = 2;

  @Test
  void aProductAndItsCutsMatchWorkByHand() {
    DenseTensor left = DenseTensor.of(1, 2, 3, 4, 5, 6).reshaped(2, 3);

    assertThat(
            left.product(left.transposed()).distance(DenseTensor.of(14, 32, 32, 77).reshaped(2, 2)))
        .isZero();
    assertThat(left.slice(1, 1, 3).distance(DenseTensor.of(2, 3, 5, 6).reshaped(2, 2))).isZero();
    assertThat(
            DenseTensor.concatenate(1, List.of(left.part(1, 0, 2), left.part(1, 1, 2)))
                .distance(left))
        .isZero();
  }

  @Test
  void collectivesMoveWhatTheirNamesSay() {
    var ranks = new Interpreter(2);
    ranks.put(0, "x", DenseTensor.of(1, 2));
    ranks.put(1, "x", DenseTensor.of(10, 20));
    Map<CollectiveKind, DenseTensor> onRankOne =
        Map.of(
            CollectiveKind.ALL_REDUCE, DenseTensor.of(11, 22),
            CollectiveKind.REDUCE_SCATTER, DenseTensor.of(22),
            CollectiveKind.ALL_GATHER, DenseTensor.of(1, 2, 10, 20),
            CollectiveKind.ALL_TO_ALL, DenseTensor.of(2, 20),
            CollectiveKind.BROADCAST, DenseTensor.of(1, 2));

    onRankOne.forEach(
        (kind, expected) -> {
          ranks.collective(kind, ranks.allRanks(), "x", "y", 0);
          assertThat(ranks.get(1, "y").distance(expected)).as("%s", kind).isZero();
        });
    ranks.collective(CollectiveKind.REDUCE, ranks.allRanks(), "x", "at the root", 0);
    assertThatThrownBy(() -> ranks.get(1, "at the root")).hasMessageContaining("does not hold");
  }

  @Test
  void theDerivedBackwardPassMatchesFiniteDifferences() {
    var model = new LayerBuilder(RANKS, 2, DataType.FP32);
    Tensor image = model.layer("stem").convolution(model.input("image", 4, 3, 2), 2, 3, 1);
    Tensor block = model.layer("block").relu(model.batchNorm(model.convolution(image, 3, 3, 2)));
    assertGradients(model.loss(model.layer("head").dense(model.averagePool(block), 3)));
  }

  @Test
  void soDoPoolsBranchesAndOblongFilters() {
    var model = new LayerBuilder(RANKS, 1, DataType.FP32);
    Tensor image =
        model
            .layer("stem")
            .convolution(model.input("image", 4, 4, 1), 2, new Window(1, 3, 1, true));
    Tensor mean = model.layer("block").averagePool(image, Window.padded(3, 1));
    Tensor both = model.concatenate(model.convolution(image, 1, new Window(3, 1, 1, true)), mean);
    assertGradients(
        model.loss(
            model
                .layer("head")
                .dense(model.flatten(model.maxPool(both, Window.unpadded(2, 2))), 2)));
  }

  @Test
  void soDoesAttention() {
    var model = new LayerBuilder(RANKS, 1, DataType.FP32);
    Tensor x = model.layer("stem").embedTokens(3, 4, 4);
    Tensor context = model.layer("block").attendByHeads(model.project(x, 4), x, model.bias(x), 2);
    assertGradients(model.loss(model.layer("head").dense(model.layerNorm(context), 2)));
  }

  private static void assertGradients(TensorProgram forward) {
    TensorProgram training = Backward.PLAIN.train(forward, Optimiser.SGD);
    Map<Tensor, DenseTensor> given = randomInputs(forward);
    Interpreter trained = run(training, given);

    List<Statement> updates =
        training.steps().stream().filter(step -> step.outputs().isEmpty()).toList();
    assertThat(updates).hasSize(3);
    for (Statement update : updates) {
      for (int i = 0; i < update.inputs().size(); i++) {
        Tensor parameter = forward.parameters().get(update.layer()).get(i);
        DenseTensor numeric =
            DenseTensor.filled(
                DenseTensor.shapeOf(parameter),
                at ->
                    (loss(forward, given, parameter, at, 1e-6)
                            - loss(forward, given, parameter, at, -1e-6))
                        / 2e-6);
        assertThat(trained.whole(trained.allRanks(), update.inputs().get(i)).distance(numeric))
            .as(parameter.name())
            .isLessThan(1e-6);
      }
    }
  }

  private static Map<Tensor, DenseTensor> randomInputs(TensorProgram program) {
    var random = new Random(1);
    var given = new HashMap<Tensor, DenseTensor>();
    program
        .steps()
        .forEach(
            step ->
                step.inputs()
                    .forEach(
                        input ->
                            given.put(
                                input, DenseTensor.random(random, DenseTensor.shapeOf(input)))));
    program.steps().forEach(step -> step.outputs().forEach(given::remove));
    return given;
  }

  private static Interpreter run(TensorProgram program, Map<Tensor, DenseTensor> given) {
    var ranks = new Interpreter(RANKS);
    given.forEach((tensor, values) -> ranks.distribute(ranks.allRanks(), tensor, values));
    ranks.run(ranks.allRanks(), program.steps());
    return ranks;
  }

  private static double loss(
      TensorProgram forward, Map<Tensor, DenseTensor> given, Tensor parameter, int at, double by) {
    var nudged = new HashMap<>(given);
    nudged.put(parameter, given.get(parameter).nudged(at, by));
    Interpreter ranks = run(forward, nudged);
    return ranks
        .whole(ranks.allRanks(), forward.steps().get(forward.steps().size() - 1).outputs().get(0))
        .total();
  }
}
