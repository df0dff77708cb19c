package io.acesim.workloads.lower;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.passes.Chunking;
import io.acesim.workloads.passes.Fusion;
import io.acesim.workloads.spmd.Loop;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LoweringTest {
  private static final long SQUARE_BYTES = 8 * 8 * 4;

  private final TensorProgram program =
      TensorProgram.on(4)
          .input("x", "local", DataType.FP32, 8, 8)
          .input("w", "replicated", DataType.FP32, 8, 8)
          .step("first", "matmul(x, w)")
          .step("sum", "all_reduce(first)")
          .step("beside", "matmul(x, w)")
          .step("twice", "2 * sum")
          .step("out", "relu(twice)")
          .output("out")
          .output("beside")
          .build();

  @Test
  void inDataflowOrderAnOperationWaitsOnlyForItsOperands() {
    assertThat(waits(program))
        .containsExactly("first:", "sum: first", "beside:", "twice: sum", "out: twice");
  }

  @Test
  void kernelsInOrderFormAChainThatACollectiveOverlaps() {
    assertThat(waits(program.with(TensorProgram.Order.IN_ORDER)))
        .containsExactly(
            "first:", "sum: first", "beside: first", "twice: sum beside", "out: twice");
  }

  @Test
  void aRepeatedProgramsFirstKernelFollowsTheLastOfTheIterationBefore() {
    Graph graph = lower(program.with(TensorProgram.Order.REPEATED));

    assertThat(graph.steadyState()).isTrue();
    assertThat(graph.ops().get(0).after())
        .containsExactly(new Dependency("out", Dependency.Kind.PREVIOUS_ITERATION));
  }

  @Test
  void theModelsFusionPassKeepsAWrittenChainInRegisters() {
    List<Op> ops = lower(Fusion.apply(program)).ops();

    assertThat(ops.get(3).id()).isEqualTo("twice+out");
    assertThat(((Work.Compute) ops.get(3).work()).kernel())
        .isEqualTo(new Kernel.Streaming(2 * 64, Kernel.Pipe.VECTOR, SQUARE_BYTES, SQUARE_BYTES, 0));
  }

  @Test
  void aKernelInsideAnAllReduceMovesNoBytesOfItsOwn() {
    TensorProgram fused =
        TensorProgram.on(4)
            .input("x", "local", DataType.FP32, 8, 8)
            .step("part", "reduce_scatter(x, 0)")
            .step("twice", "2 * part")
            .step("out", "all_gather(twice)")
            .output("out")
            .build()
            .fused(List.of("part", "twice", "out"));

    assertThat(((Work.Compute) lower(fused).ops().get(1).work()).kernel())
        .isEqualTo(new Kernel.Streaming(2 * 8, Kernel.Pipe.VECTOR, 0, 0, 0));
  }

  @Test
  void aChunkedCollectiveTakesItsProductPieceByPiece() {
    List<Op> ops = lower(new Chunking(MeshAxis.STAGE, 4).apply(program)).ops();

    assertThat(ops).extracting(Op::chunks).containsExactly(4, 4, 1, 1, 1);
    assertThat(ops.get(1).after())
        .containsExactly(new Dependency("first", Dependency.Kind.EACH_CHUNK));
    assertThat(ops).extracting(Op::launch).containsOnly(Launch.EACH);
  }

  @Test
  void aLoopStaysALoopAndGivesItsBodyItsStageAndPhase() {
    TensorProgram empty = TensorProgram.on(new Mesh(2, 1, 2, 3, 1, 2), MeshAxis.TENSOR).program();
    var buffer = new Tensor("gradients", List.of(64L), DataType.FP32, new Layout.Local());
    Statement sum =
        Statement.of(
            "sum",
            Redistribution.inOrder(CollectiveKind.ALL_REDUCE, MeshAxis.DATA),
            ControlDeps.NOTHING,
            buffer);
    Statement loop =
        Statement.of("loop", new Loop(1_000_000, empty.with(List.of(sum))), ControlDeps.NOTHING)
            .at("middle", Binding.on(1, StepPhase.BACKWARD));

    Graph graph = lower(empty.with(List.of(loop)));

    List<Op> body = ((Work.Loop) graph.ops().get(0).work()).body();
    assertThat(body).extracting(Op::id).containsExactly("middle.sum");
    assertThat(body.get(0).scope().groups(12)).containsExactly(List.of(4, 6), List.of(5, 7));
    assertThat(graph.dataflow().transfers())
        .containsEntry("middle.sum", new Dataflow.Transfer(StepPhase.BACKWARD, "sum"));
  }

  private static Graph lower(TensorProgram program) {
    return Lowering.toGraph(program, Origin.named("test"));
  }

  private static List<String> waits(TensorProgram program) {
    return lower(program).ops().stream()
        .map(
            op ->
                op.after().stream()
                    .map(on -> " " + on.id())
                    .collect(Collectors.joining("", op.id() + ":", "")))
        .toList();
  }
}
