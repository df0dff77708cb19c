package io.acesim.simulator.cycle.collective;

import static io.acesim.simulator.cycle.collective.Rig.dimension;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.aceengine.algorithm.Algorithms;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.extension.Context;
import io.acesim.simulator.run.Tally;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValuesTest {
  /** Every pair of endpoint, algorithm and kind of collective is met. */
  static List<Arguments> everyWay() {
    List<String> endpoints = List.copyOf(Endpoints.byName(Context.DEFAULT).keySet());
    var ways = new ArrayList<Arguments>();
    int turn = 0;
    for (String algorithm : Algorithms.byName().keySet()) {
      turn++;
      for (CollectiveKind kind : CollectiveKind.values()) {
        ways.add(
            Arguments.of(
                endpoints.get((turn + kind.ordinal()) % endpoints.size()), algorithm, kind));
      }
    }
    return ways;
  }

  @ParameterizedTest
  @MethodSource("everyWay")
  void tensorsAreRightAndBytesMatchFlow(String endpoint, String algorithm, CollectiveKind kind) {
    String op =
        "{id: g, op: %s, size: 5003%s}"
            .formatted(Names.of(kind).replace('_', '-'), kind.rooted() ? ", root: 5" : "");
    Rig rig =
        new Rig(
                Rig.scenario(
                        endpoint,
                        List.of(
                            dimension("ring", 3, 100, 20),
                            dimension("switch", 2, 25, 90),
                            dimension("ring", 2, 25, 0)),
                        op)
                    .with(
                        "collectives",
                        "{algorithm: " + algorithm + ", chunk: 1 KiB, message: 100 B}")
                    .with("fold", "false"))
            .carryingValues()
            .withMemory(
                rank -> new FakeChip.Speed(10_000L * rank, 12, 1 + rank % 5, 7_000L * (rank % 3)));

    Tally cycle = rig.run().tally();
    Tally flow = rig.runAsFlow().tally();

    assertThat(rig.tensors).singleElement().matches(Tensors::areRight);
    assertThat(cycle.sentBytes()).isCloseTo(flow.sentBytes(), withinPercentage(1e-10));
    assertThat(cycle.readBytes()).isCloseTo(flow.readBytes(), withinPercentage(1e-10));
    assertThat(cycle.writeBytes()).isCloseTo(flow.writeBytes(), withinPercentage(1e-10));
  }
}
