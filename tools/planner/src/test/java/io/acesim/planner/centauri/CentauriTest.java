package io.acesim.planner.centauri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.planner.Plan;
import io.acesim.planner.PlanResult;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.graph.DeviceCounts;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CentauriTest {
  private static final String SMALL =
      "model: transformer, layers: 4, hidden: 2048, heads: 16, vocab: 1024, seq: 1024, ";

  /** Nodes of two ranks that share a port of this rate. */
  private static Scenario cluster(int nodes, String port, String workload) {
    return Scenario.parse(
        """
    machine:
      preset: dgx-a100
      ranks: %s
      fabric:
        dimensions:
          - {topology: switch, size: 2, bandwidth: 100 GB/s, latency: 400 ns}
          - {topology: switch, size: %s, bandwidth: %s, latency: 2 us, ranks_per_link: 2}
    workload: {%s}
    plan: {tune_units: false, budget: 1000 s}
    """
            .formatted(2 * nodes, nodes, port, workload));
  }

  private static PlanResult plan(Scenario scenario) {
    return PlanResult.of(new Centauri(), Planners.search(scenario, 1));
  }

  private static Stream<Op> everyOp(List<Op> ops) {
    return ops.stream()
        .flatMap(op -> op.work() instanceof Work.Loop loop ? everyOp(loop.body()) : Stream.of(op));
  }

  /** A flat ring sends 3/4 of the buffer through a node's port, and two stages send 1/2. */
  @Test
  void shardedTrainingGainsWhatItSavesOnThePortsAndLittleOnceTheyAreFast() {
    Scenario starved = cluster(2, "1 GB/s", SMALL + "zero: 3");

    assertThat(plan(starved).gain()).isCloseTo(1.5, withinPercentage(5));
    assertThat(plan(starved.with("plan.partition", "[primitive, workload]")).gain())
        .isLessThan(1.02);
    assertThat(plan(cluster(2, "400 GB/s", SMALL + "zero: 3")).gain()).isLessThan(1.15);
  }

  @Test
  void aMixtureKeepsItsWorkAndReplaysOnRanksThatAreNotInStep() {
    PlanResult outcome =
        plan(
            cluster(4, "10 GB/s", SMALL + "tp: 2, pp: 2, zero: 1, micro_batch: 8")
                .with("plan.levels", "[operation, layer]"));
    Graph planned = outcome.planned().candidate().graph();
    Scenario replay = Scenario.parse(outcome.toYaml());

    assertThat(
            everyOp(planned.ops())
                .filter(op -> op.chunks() > 1 && op.work() instanceof Work.Compute))
        .isNotEmpty()
        .noneMatch(op -> op.id().matches(".*\\.(attention|scores)\\..*"));
    assertThat(new DeviceCounts(planned, 0).flops())
        .isCloseTo(
            new DeviceCounts(outcome.baseline().candidate().graph(), 0).flops(),
            withinPercentage(1e-6));
    assertThat(replay.run().seconds()).isEqualTo(outcome.planned().seconds());
    // Ranks that posted their collectives in different orders would deadlock here.
    assertThat(
            replay
                .with("fold", "false")
                .with("machine.fabric.links", "[{from: 0, to: 1, bandwidth: 10 GB/s}]")
                .run()
                .seconds())
        .isGreaterThan(outcome.planned().seconds());
  }

  @Test
  void prefetchingStopsAtTheMemoryLimit() {
    Scenario lazy =
        cluster(2, "50 GB/s", SMALL + "zero: 3, micro_batch: 4, prefetch: 0")
            .with("plan.partition", "[]");
    PlanResult free = plan(lazy);
    long needed =
        (long)
            Math.ceil(free.baseline().candidate().graph().model().orElseThrow().memory().total());

    assertThat(free.steps())
        .extracting(Plan.Step::description)
        .anyMatch(step -> step.contains("ahead"));
    assertThat(plan(lazy.with("plan.memory_limit", "" + needed)).steps())
        .extracting(Plan.Step::description)
        .noneMatch(step -> step.contains("ahead"));
  }

  @Test
  void piecesPipelineUntilTheirOverheadsWin() {
    IntToDoubleFunction seconds =
        pieces ->
            Scenario.parse(
                    """
    machine: {preset: dgx-a100, ranks: 8}
    workload:
      ops:
        - {id: mm, op: gemm, m: 16384, n: 4096, k: 2048, chunks: %1$s}
        - {id: sum, op: all-reduce, size: 128 MiB, chunks: %1$s, after_each: [mm]}
    """
                        .formatted(pieces))
                .run()
                .seconds();

    assertThat(seconds.applyAsDouble(4))
        .isLessThan(seconds.applyAsDouble(1))
        .isLessThan(seconds.applyAsDouble(128));
  }

  @Test
  void durationsAloneAreRefusedWithTheReason() {
    Scenario timed =
        cluster(
            1,
            "1 GB/s",
            "ops: [{id: k, op: compute, time: 1 ms}, {id: sum, op: all-reduce, size: 8 MiB, after: [k]}]");

    assertThatThrownBy(() -> plan(timed))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("has no shape");
  }
}
