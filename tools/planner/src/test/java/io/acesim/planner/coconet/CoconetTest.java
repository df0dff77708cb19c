package io.acesim.planner.coconet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Origin;
import io.acesim.planner.PlanResult;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.spmd.ProgramYaml;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoconetTest {
  private static final Scenario MLP = Scenario.load("coconet-mlp").with("plan.tune_units", "false");

  private static PlanResult plan(Scenario scenario) {
    return PlanResult.of(new Coconet(), Planners.search(scenario, 1));
  }

  private static Schedule adam() {
    return Schedule.of(
        ProgramYaml.read(
            ScenarioAccess.resolve(
                    Scenario.load("coconet-adam").with("workload.program.sizes.n", "4096"))
                .root()
                .get("workload")
                .get("program"),
            4));
  }

  private static List<Op> ops(Schedule schedule) {
    return Lowering.toGraph(schedule.program(), Origin.named("test")).ops();
  }

  @Test
  void theTunedLayerIsFasterReplaysAndCanBeWrittenByHand() {
    PlanResult tuned = plan(MLP);
    Object schedule = ((Map<?, ?>) tuned.toData().get("details")).get("schedule");

    assertThat(tuned.gain()).isGreaterThan(1.15);
    assertThat(Scenario.parse(tuned.toYaml()).run().seconds()).isEqualTo(tuned.planned().seconds());
    assertThat(plan(MLP.with("plan.schedule", Documents.yamlLine(schedule))).planned().seconds())
        .isEqualTo(tuned.planned().seconds());
  }

  @Test
  void adamGathersItsStateUntilItIsKeptSliced() {
    Schedule reordered =
        adam().then(new Rewrite.Split("g", 0)).then(new Rewrite.Reorder("g", List.of("m1")));
    Schedule sliced =
        reordered
            .then(new Rewrite.AsSlice("m"))
            .then(new Rewrite.AsSlice("v"))
            .then(new Rewrite.AsSlice("master"));
    Schedule fused = sliced.then(new Rewrite.Fuse(List.of("g.scatter", "m1", "weights.gather")));

    assertThat(ops(reordered))
        .extracting(Op::id)
        .contains("m1.gather", "v1.gather", "master1.gather", "weights.gather")
        .doesNotContain("g");
    assertThat(ops(sliced))
        .extracting(Op::id)
        .containsExactly("g.scatter", "m1+v1+master1+weights", "weights.gather");
    // Three FP32 tensors and one FP16 tensor each way; fused, the FP16 ones stay in registers.
    assertThat(bytesMoved(ops(adam()).get(1))).isEqualTo(2 * 14 * 4096);
    assertThat(bytesMoved(ops(sliced).get(1))).isEqualTo(2 * 14 * 1024);
    assertThat(bytesMoved(ops(fused).get(1))).isEqualTo(2 * 12 * 1024);
    assertThat(ops(fused))
        .extracting(Op::launch)
        .containsExactly(Launch.EACH, Launch.NONE, Launch.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {split: layer}                                      | is not an all-reduce
      {split: summ}                                       | "sum"
      {split: sum, dimension: 0}                          | too short to slice among 16
      {reorder: sum, past: [biased]}                      | Split it first
      {split: sum}, {reorder: sum, past: [out]}           | none of these steps reads
      {split: sum}, {reorder: sum, past: [biased, layer]} | cannot divide its work
      {as_slice: residual}                                | reads more of "residual"
      {fuse: [biased, out]}                               | would make a cycle
      {fuse: [layer, sum]}                                | neither pointwise work nor communication
      {fuse: [sum, biased]}                               | communication fuses only as
      {split: sum}, {fuse: [sum.scatter, sum, biased]}    | is not sliced
      {overlap: [biased, dropped], pieces: 2}             | takes communication
      {overlap: [sum, out], pieces: 2}                    | no chain
      {overlap: [layer, sum], pieces: 4000}               | is too short
      {overlap: [layer, sum], pieces: 2}, {split: sum}    | Overlap last
      {overlap: [layer, sum], pieces: 2, ring: true}      | Split an all-reduce first
          {split: sum}, {overlap: [layer, sum.scatter], pieces: 17, ring: true} | at most 16 pieces
          {overlap: [layer, sum], pieces: 512}                | waves on this chip
          {pieces: 2}                                         | names no rewrite
      """)
  void anInvalidRewriteIsRefusedWithItsReason(String schedule, String reason) {
    assertThatThrownBy(() -> plan(MLP.with("plan.schedule", "[" + schedule + "]")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("plan.schedule[")
        .hasMessageContaining(reason);
  }

  @Test
  void aModelsProductFeedsItsReduceScatterInRingOrder() {
    PlanResult tuned =
        plan(
            MLP.with(
                "workload",
                "{model: transformer, layers: 1, hidden: 3072, heads: 32, vocab: 256, seq: 8192, tp: 16, mode: prefill}"));

    assertThat(tuned.toYaml()).contains("launch: ring");
    assertThat(Scenario.parse(tuned.toYaml()).run().seconds()).isEqualTo(tuned.planned().seconds());
  }

  @Test
  void nothingFusesIntoAnEngine() {
    Scenario fusing =
        MLP.with(
            "plan.schedule",
            "[{split: sum}, {reorder: sum, past: [biased]}, {fuse: [sum.scatter, biased, biased.gather]}]");

    assertThat(plan(fusing).steps()).hasSize(3);
    assertThatThrownBy(() -> plan(fusing.with("machine.endpoint.kind", "ace")))
        .hasMessageContaining("the endpoint is ace");
  }

  @Test
  void oneLaunchInChunksTakesAsLongAsTheWholeKernel() {
    Function<String, Double> seconds =
        keys ->
            Scenario.parse(
                    "{machine: {preset: dgx2-v100}, workload: {ops: [{id: mm, op: gemm, m: 2048, n: 2048, k: 512"
                        + keys
                        + "}]}}")
                .run()
                .seconds();
    double whole = seconds.apply("");

    // A piece of 512 rows holds the whole product's tiles; one of 128 needs smaller ones.
    assertThat(seconds.apply(", chunks: 4, launch: once")).isCloseTo(whole, within(1e-3 * whole));
    assertThat(seconds.apply(", chunks: 16, launch: once")).isBetween(whole, 1.05 * whole);
    assertThat(seconds.apply(", launch: none")).isLessThan(whole);
    assertThat(seconds.apply(", chunks: 16")).isGreaterThan(1.5 * whole);
  }

  @Test
  void aRingInStepsTakesAsLongAsTheWholeAndDeliversOnlyAtItsEnd() {
    Function<String, Double> seconds =
        keys ->
            Scenario.parse(
                    "{machine: {preset: dgx2-v100}, workload: {ops: [{id: sum, op: reduce-scatter, size: 48 MiB"
                        + keys
                        + "}, {id: next, op: compute, time: 1 ms, chunks: 16, after_each: [sum]}]}}")
                .run()
                .seconds();
    double whole = seconds.apply("");

    assertThat(seconds.apply(", chunks: 16, launch: ring")).isCloseTo(whole, within(1e-3 * whole));
    assertThat(seconds.apply(", chunks: 16, launch: once")).isLessThan(0.9 * whole);
  }

  private static long bytesMoved(Op op) {
    var kernel = (Kernel.Streaming) ((Work.Compute) op.work()).kernel();
    return kernel.readBytes() + kernel.writeBytes();
  }
}
