package io.acesim.workloads.passes;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.MatMul;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Pointwise;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackwardTest {
  private static final Layout COPIED = new Layout.Replicated();

  /** The same product is data parallel, column parallel or redundant, by its layouts alone. */
  @ParameterizedTest
  @CsvSource({"0, -1, 0, true", "-1, 1, 1, false", "-1, -1, -1, false"})
  void onlyPartialSumsAreExchanged(int dataCut, int weightCut, int resultCut, boolean exchanged) {
    Tensor data = tensor("x", layout(dataCut), 8, 12);
    Tensor weights = tensor("w", layout(weightCut), 12, 20);

    TensorProgram step = train(new MatMul(false, false, false), data, weights, layout(resultCut));

    assertThat(step.steps())
        .extracting(Statement::action)
        .filteredOn(action -> !action.startsWith("loss"))
        .containsExactlyElementsOf(
            exchanged
                ? List.of("forward", "weight-gradient", "all-reduce", "update")
                : List.of("forward", "weight-gradient", "update"));
  }

  @Property(seed = "4")
  void aTransposedProductsGradientCostsWhatItDoes(@ForAll boolean left, @ForAll boolean right) {
    Tensor data = left ? tensor("x", COPIED, 12, 8) : tensor("x", COPIED, 8, 12);
    Tensor weights = right ? tensor("w", COPIED, 20, 12) : tensor("w", COPIED, 12, 20);

    TensorProgram step = train(new MatMul(false, left, right), data, weights, COPIED);

    assertThat(step.steps())
        .filteredOn(each -> each.operator() instanceof MatMul)
        .extracting(each -> ((Work.Compute) each.work()).kernel().flops())
        .containsExactly(2.0 * 8 * 12 * 20, 2.0 * 8 * 12 * 20);
  }

  @Test
  void eachChangeOfLayoutHasItsCollective() {
    var partial = new Layout.Local();
    assertThat(
            List.of(
                Redistribution.between(partial, COPIED, MeshAxis.STAGE),
                Redistribution.between(partial, layout(0), MeshAxis.STAGE),
                Redistribution.between(layout(0), COPIED, MeshAxis.STAGE),
                Redistribution.between(layout(0), layout(1), MeshAxis.STAGE)))
        .extracting(change -> Names.of(change.kind()))
        .containsExactly("all-reduce", "reduce-scatter", "all-gather", "all-to-all");
  }

  private static TensorProgram train(MatMul product, Tensor data, Tensor weights, Layout layout) {
    var steps = TensorProgram.on(4);
    steps.parameter("layer", weights);
    Tensor y =
        steps.apply("layer", "forward", product, List.of(data, weights), tensor("", layout, 8, 20));
    List<Tensor> operands = List.of(y, tensor("labels", COPIED, 8, 1));
    steps.apply("layer", "loss", Pointwise.LOSS, operands, tensor("", new Layout.Local(), 1, 1));
    return Backward.PLAIN.train(steps.program(), Optimiser.SGD);
  }

  private static Layout layout(int cutDimension) {
    return cutDimension < 0 ? COPIED : new Layout.Sliced(cutDimension, 4);
  }

  private static Tensor tensor(String name, Layout layout, long rows, long columns) {
    return new Tensor(name, List.of(rows, columns), DataType.FP16, layout);
  }
}
