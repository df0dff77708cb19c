package io.acesim.simulator.cycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.Tiling;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.KernelPlanner;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** The keys that sum up cycle for flow reach neither cycle nor the choices that both make. */
class FlowKeysTest {
  private static final String STEP =
      """
      machine:
        preset: ace-2021
        endpoint: {kind: %s}
        fabric: {dimensions: [{topology: ring, size: 4, bandwidth: 200 GB/s, latency: 100 ns}]}
      collectives: {algorithm: auto}
      fidelity: cycle
      workload:
        steady_state: true
        ops:
          - {id: product, op: gemm, m: 512, n: 512, k: 128, after_previous: [sum]}
          - {id: timed, op: compute, time: 2 us, after: [product]}
          - {id: sum, op: all-reduce, size: 256 KiB, after: [product]}
      """;

  record FlowKeys(double noc, double stream, double mixed, double random, int latencyNs) {
    Scenario on(Scenario scenario) {
      return scenario
          .with("machine.noc.efficiency", String.valueOf(noc))
          .with("machine.hbm.efficiency.stream", String.valueOf(stream))
          .with("machine.hbm.efficiency.mixed", String.valueOf(mixed))
          .with("machine.hbm.efficiency.random", String.valueOf(random))
          .with("machine.hbm.latency", latencyNs + " ns");
    }
  }

  @Provide
  Arbitrary<FlowKeys> keys() {
    Arbitrary<Double> share = Arbitraries.doubles().between(0.05, 1);
    // Sequential reads must attain more than the preset sets aside for communication.
    return Combinators.combine(
            share,
            Arbitraries.doubles().between(0.6, 1),
            share,
            share,
            Arbitraries.integers().between(1, 5000))
        .as(FlowKeys::new);
  }

  @Provide
  Arbitrary<String> endpoints() {
    return Arbitraries.of("sm", "dma", "ace");
  }

  @Property(tries = 6, seed = "16")
  void noneMovesACycleResult(@ForAll("keys") FlowKeys keys, @ForAll("endpoints") String endpoint) {
    Scenario scenario = Scenario.parse(STEP.formatted(endpoint));

    Result usual = scenario.run();
    Result changed = keys.on(scenario).run();

    assertThat(changed.seconds()).isEqualTo(usual.seconds());
    assertThat(changed.breakdown()).isEqualTo(usual.breakdown());
    assertThat(changed.collectives()).isEqualTo(usual.collectives());
  }

  @Property(tries = 20, seed = "16")
  void noneMovesTheChoiceOfTile(
      @ForAll("keys") FlowKeys keys,
      @ForAll @IntRange(min = 1, max = 32) int rows,
      @ForAll @IntRange(min = 1, max = 32) int depth) {
    Scenario scenario = Scenario.parse(STEP.formatted("ace"));
    var gemm = new Kernel.Gemm(128L * rows, 1024, 64L * depth, 1, DataType.FP16);

    assertThat(tiling(keys.on(scenario), gemm)).isEqualTo(tiling(scenario, gemm));
  }

  private static Tiling tiling(Scenario scenario, Kernel kernel) {
    var planner = new KernelPlanner(ScenarioAccess.resolve(scenario).machine().chipOf(0));
    return ((KernelPlan.Tiled) planner.plan(kernel)).tiling();
  }
}
