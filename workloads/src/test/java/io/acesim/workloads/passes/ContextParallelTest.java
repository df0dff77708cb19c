package io.acesim.workloads.passes;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.AttentionPart;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.passes.AttentionInterpreter.Cell;
import io.acesim.workloads.passes.AttentionInterpreter.Role;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.spmd.TensorProgramBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ContextParallelTest {
  @Property(seed = "18", tries = 40)
  void aDividedSequenceHasTheResultAndGradientOfTheWhole(
      @ForAll ContextParallel form,
      @ForAll @IntRange(min = 2, max = 4) int ranks,
      @ForAll @IntRange(min = 1, max = 2) int tokensInPiece,
      @ForAll boolean causal,
      @ForAll Recomputation recompute) {
    long tokens = 2L * ranks * tokensInPiece;
    var shape =
        new Kernel.Attention(
            1,
            ranks,
            ranks,
            tokens,
            tokens,
            1,
            1,
            causal,
            false,
            Kernel.Pass.FORWARD,
            DataType.BF16);

    Map<Cell, Double> whole = values(form, recompute, shape, 1);
    Map<Cell, Double> divided = values(form, recompute, shape, ranks);

    assertThat(whole).hasSize(4 * ranks * (int) tokens);
    assertThat(divided.keySet()).isEqualTo(whole.keySet());
    whole.forEach(
        (cell, value) ->
            assertThat(requireNonNull(divided.get(cell)))
                .as("%s", cell)
                .isCloseTo(value, within(1e-9)));
  }

  /** The result, and the gradients of queries, keys and values. */
  private static Map<Cell, Double> values(
      ContextParallel form, Recomputation recompute, Kernel.Attention shape, int ranks) {
    var packed =
        new Tensor(
            "packed",
            List.of(shape.queries() / ranks, 3L * shape.heads()),
            DataType.BF16,
            new Layout.Replicated());
    TensorProgramBuilder builder =
        TensorProgram.on(new Mesh(1, ranks, 1, 1, 1, 1), MeshAxis.TENSOR);
    builder.add(new Statement("", "packed", new Input(false), List.of(), List.of(packed)));
    builder.apply(
        Recomputation.ATTENTION_CORE,
        "forward",
        new AttentionPart(AttentionPart.Part.FUSED, shape),
        List.of(packed),
        packed);
    TensorProgram program = recompute.apply(Backward.PLAIN.through(form.apply(builder.program())));

    var interpreter = new AttentionInterpreter(shape, ranks);
    interpreter.distribute("packed", random(shape, Role.QUERY, Role.KEY, Role.VALUE));
    interpreter.distribute("output-gradient", random(shape, Role.RESULT));
    program.steps().stream().filter(Statement::runs).forEach(interpreter::run);
    var values = new HashMap<Cell, Double>();
    for (StepPhase phase : List.of(StepPhase.FORWARD, StepPhase.BACKWARD)) {
      List<Statement> steps = program.steps(phase);
      values.putAll(interpreter.collect(steps.get(steps.size() - 1).result().name()));
    }
    values.keySet().removeIf(cell -> cell.role() == Role.LOG_SUM);
    return values;
  }

  private static Map<Cell, Double> random(Kernel.Attention shape, Role... roles) {
    var random = new Random(roles.length);
    var cells = new HashMap<Cell, Double>();
    for (Role role : roles) {
      for (int cell = 0; cell < shape.heads() * shape.queries(); cell++) {
        cells.put(
            new Cell(role, cell % shape.heads(), cell / shape.heads()), random.nextGaussian());
      }
    }
    return cells;
  }
}
