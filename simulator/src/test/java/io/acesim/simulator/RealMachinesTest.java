package io.acesim.simulator;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.aceengine.endpoint.Part;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RealMachinesTest {
  private static final double GIGABYTE = 1e9;

  private static Scenario on(String machine, int ranks, String operations) {
    return ScenarioAccess.of(new Node.Mapping(Map.of(), Origin.named("test")), FileGuard.ANY_FILE)
        .with("machine.preset", machine)
        .with("machine.ranks", Integer.toString(ranks))
        .with("workload.ops", "[" + operations + "]");
  }

  private static Scenario allReduce(String machine, int ranks, String size) {
    return on(machine, ranks, "{id: sum, op: all-reduce, size: " + size + "}");
  }

  @ParameterizedTest
  @CsvSource({
    "dgx2-v100,16",
    "dgx-a100,8",
    "dgx-h100,8",
    "dgx-h100,24",
    "dgx-h200,8",
    "dgx-b200,8",
    "dgx-b300,8",
    "gb200-nvl72,72",
    "mi300x,8",
    "tpu-v3,4",
    "tpu-v4,8"
  })
  void theEngineKeepsUpWithTheLinksAndNamesItsTightestPart(String machine, int ranks) {
    Scenario scenario = allReduce(machine, ranks, "1 GB");

    Result ace = scenario.with("machine.endpoint.kind", "ace").run();

    assertThat(ace.seconds())
        .isCloseTo(
            scenario.with("machine.endpoint.kind", "ideal").run().seconds(), withinPercentage(3));
    assertThat(ace.engineLimit()).isPresent();
  }

  /**
   * Eight NICs carry an eighth each; in a full mesh, the root's seven links carry a seventh each.
   */
  @ParameterizedTest
  @CsvSource({
    "dgx-h100,24,broadcast,machine.fabric.network_efficiency,400e9",
    "dgx-h100,16,reduce,machine.fabric.network_efficiency,400e9",
    "mi300x,8,broadcast,machine.fabric.efficiency,448e9"
  })
  void aRootedCollectiveFillsEveryLinkWithoutALibrary(
      String machine, int ranks, String kind, String efficiency, double rate) {
    Scenario scenario =
        on(machine, ranks, "{id: c, op: " + kind + ", size: 1 GB, root: 5}")
            .with(efficiency, "0.8");
    double ideal = scenario.with("machine.endpoint.kind", "ideal").run().seconds();
    assertThat(ideal).isCloseTo(GIGABYTE / (0.8 * rate), withinPercentage(2));
    assertThat(ideal).isLessThan(scenario.run().seconds());
  }

  @Test
  void aKernelThatLastsForDaysStillReachesItsTileBoundaries() {
    Result result =
        on(
                "dgx-h100",
                16,
                "{id: m, op: gemm, m: 4096, n: 4096, k: 4096}, {id: a, op: all-reduce, size: 64 MiB}")
            .with("machine.compute.clock", "1 Hz")
            .run();
    // 132 units do 4,096 operations each in a cycle.
    double atPeak = 2 * Math.pow(4096, 3) / (132 * 4096);
    assertThat(result.seconds()).isBetween(atPeak, 2 * atPeak);
  }

  @Test
  void anEngineWithOneNarrowAluIsLimitedByIt() {
    Scenario scenario = allReduce("dgx-a100", 8, "1 GB").with("machine.endpoint.alus", "1");

    Result result = scenario.with("machine.endpoint.kind", "ace").run();

    // Seven eighths of the buffer are added, 64 B in each cycle of 1410 MHz.
    assertThat(result.seconds()).isCloseTo(7.0 / 8 * GIGABYTE / (64 * 1410e6), withinPercentage(2));
    assertThat(result.engineLimit().map(EngineLimit::part)).contains(Part.ALUS);
    assertThat(result.toData()).containsEntry("collective_limit", Part.ALUS.description());
    assertThat(scenario.run().engineLimit()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 8})
  void fewChannelsSetTheRate(int ranks) {
    Result result =
        allReduce("dgx-a100", ranks, "1 GB")
            .with("machine.endpoint.sms", "2")
            .with("machine.endpoint.channels.rate", "10 GB/s")
            .run();

    // A ring has 2 n - 1 steps, each on 1 / n of the buffer.
    assertThat(result.seconds())
        .isCloseTo((2.0 * ranks - 1) / ranks * GIGABYTE / 20e9, withinPercentage(1));
  }

  @ParameterizedTest
  @CsvSource({
    "dgx-h100,8,1 KiB,/ll",
    "dgx-a100,8,1 GB,ring/simple",
    "dgx-h100,8,1 GB,nvls/simple",
    "dgx-a100,512,64 KiB,tree/ll"
  })
  void theLibraryChoosesAsNcclDoes(String machine, int ranks, String size, String choice) {
    assertThat(
            requireNonNull(allReduce(machine, ranks, size).run().collectives().get("all-reduce"))
                .algorithms())
        .singleElement()
        .asString()
        .endsWith(choice);
  }

  @Test
  void channelsThatWaitForAPeerStillCostAWave() {
    // 108 tiles fill the 108 units once, and the 84 that are left twice.
    Scenario scenario =
        on(
                "dgx-a100",
                2,
                """
        {id: late, op: delay, time: 100 ms, ranks: [1]},
        {id: sum, op: all-gather, size: 64 MB, after: [late]},
        {id: pause, op: delay, time: 1 us, ranks: [0]},
        {id: product, op: gemm, m: 2304, n: 1536, k: 65536, ranks: [0], after: [pause]}""")
            .with("machine.compute.tiles", "[256x128]");
    double[] slowdown = new double[1];

    ScenarioAccess.run(
        scenario,
        new RunObserver() {
          @Override
          public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
            if (kernel.work().kernel() instanceof Kernel.Gemm) {
              slowdown[0] = nowPs / soloPs;
            }
          }
        });

    assertThat(slowdown[0]).isCloseTo(2, withinPercentage(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"dgx-h100", "mi300x", "tpu-v4"})
  void theFidelitiesAgreeOnASmallAllReduce(String machine) {
    Scenario scenario = allReduce(machine, 2, "128 KiB");

    assertThat(scenario.with("fidelity", "cycle").run().seconds())
        .isCloseTo(scenario.run().seconds(), withinPercentage(10));
  }
}
