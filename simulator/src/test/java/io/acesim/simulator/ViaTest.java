package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViaTest {
  private static final String GEMM = "{id: g, op: gemm, m: 4096, n: 4096, k: 4096}";

  private static Scenario h100(String endpoint, String... ops) {
    return Scenario.parse(
        "{machine: {preset: dgx-h100, ranks: 4, endpoint: {%s}}, workload: {ops: [%s]}}"
            .formatted(endpoint, String.join(", ", ops)));
  }

  private static String allReduce(String id, String more) {
    return "{id: %s, op: all-reduce, size: 512 KiB, %s}".formatted(id, more);
  }

  @ParameterizedTest
  @CsvSource({
    "flow, kind: sm, ace, kind: ace",
    "cycle, kind: sm, ace, kind: ace",
    "flow, kind: sm, DMA, kind: dma",
    "cycle, kind: sm, dma, kind: dma",
    "cycle, kind: ideal, near-memory, kind: near-memory",
    "flow, kind: ace, nccl, kind: sm",
    "cycle, kind: ace, nccl, kind: sm",
    "flow, kind: sm, nccl-symmetric, library: nccl-symmetric",
    "cycle, kind: sm, nccl-symmetric, library: nccl-symmetric"
  })
  void runsAsOnAChipWhoseOwnEndpointItIs(String fidelity, String own, String via, String same) {
    Result named = h100(own, allReduce("c", "via: " + via)).with("fidelity", fidelity).run();
    Result plain = h100(same, allReduce("c", "lag: 0 ns")).with("fidelity", fidelity).run();

    assertThat(named.seconds()).isEqualTo(plain.seconds());
    assertThat(named.bytesPerRank()).isEqualTo(plain.bytesPerRank());
    assertThat(named.cost().engineAreaMm2()).isGreaterThanOrEqualTo(plain.cost().engineAreaMm2());
  }

  @ParameterizedTest
  @CsvSource({"flow", "cycle"})
  void anotherEndpointHasItsOwnQueueAndTheChipsOwnDoesNot(String fidelity) {
    String large = "{id: large, op: all-reduce, size: 4 MiB, priority: 1}";
    String small = "{id: small, op: all-reduce, size: 1 KiB, via: %s}";
    Map<String, Double> beside =
        Scenarios.endings(h100("", large, small.formatted("ace")).with("fidelity", fidelity));
    Map<String, Double> behind =
        Scenarios.endings(h100("", large, small.formatted("nccl")).with("fidelity", fidelity));

    assertThat(beside.get("small")).isLessThan(beside.get("large"));
    assertThat(behind.get("small")).isGreaterThan(behind.get("large"));
  }

  @Test
  void theChipPaysForWhatIsNamed() {
    String late = allReduce("c", "after: g, via: sm");
    Scenario reserving =
        Scenarios.of("ace", GEMM, late)
            .with("machine.endpoint.reserve_sms", "true")
            .with("machine.endpoint.sms", "40");

    assertThat(Scenarios.endings(reserving).get("g"))
        .isEqualTo(Scenarios.endings(reserving.with("machine.endpoint.kind", "sm")).get("g"))
        .isGreaterThan(Scenarios.of("ace", GEMM).run().seconds());
    assertThat(h100("", allReduce("c", "via: ace")).run().cost().engineAreaMm2())
        .isPositive()
        .isEqualTo(h100("kind: ace", GEMM).run().cost().engineAreaMm2());
  }

  @Test
  void foldingTellsEndpointsApart() {
    Scenario halves =
        h100(
            "",
            allReduce("a", "ranks: [0, 1], via: ideal"),
            allReduce("b", "ranks: [2, 3], via: dma"));
    Result folded = halves.run();

    assertThat(folded.simulatedRanks()).isEqualTo(2);
    assertThat(folded.seconds())
        .isCloseTo(halves.with("fold", "false").run().seconds(), withinPercentage(1e-6));
  }

  @ParameterizedTest
  @CsvSource({"tp, all-gather", "dp, all-reduce", "ep, all-to-all", "pp, send"})
  void aModelSendsEachKindOfParallelismItsOwnWay(String axis, String kind) {
    Result result =
        Scenario.parse(
                "{machine: {preset: dgx-h100, ranks: 16}, workload: {model: mixtral-8x7b, layers: 2,"
                    + " seq: 128, tp: 2, pp: 2, ep: 2, via: {%s: ace}}}".formatted(axis))
            .run();

    // A library's names end in its protocol, and the engine's have none.
    assertThat(result.collectives().get(kind).algorithms()).anyMatch(name -> !name.contains("/"));
    for (String other : List.of("all-to-all", "send")) {
      assertThat(result.collectives().get(other).algorithms())
          .allMatch(name -> name.contains("/") != other.equals(kind));
    }
  }

  @Test
  void contextParallelismHasItsOwnWayToo() {
    Result result =
        Scenario.parse(
                "{machine: {preset: dgx-h100, ranks: 8}, workload: {model: llama3-8b, layers: 2, seq: 512, cp: 4, pp: 2, global_batch: 2, via: {cp: dma}}}")
            .run();

    assertThat(result.collectives().get("all-to-all").algorithms()).containsExactly("direct");
    assertThat(result.collectives().get("send").algorithms()).allMatch(name -> name.contains("/"));
  }

  @Test
  void aDataParallelModelHasOnlyThatAxisAndErrorsNameTheKey() {
    Scenario vgg =
        Scenario.parse("{machine: {preset: dgx-h100, ranks: 8}, workload: {model: vgg19}}");

    assertThat(vgg.with("workload.via.dp", "ace").run().seconds())
        .isEqualTo(vgg.with("machine.endpoint.kind", "ace").run().seconds());
    assertThatThrownBy(vgg.with("workload.via.tp", "ace")::validate).hasMessageContaining("tp");
    assertThatThrownBy(vgg.with("workload.via.dp", "acee")::validate)
        .hasMessageContainingAll("--set workload.via.dp", "\"ace\"");
  }

  @Test
  void refusesAnUnknownNameWithASuggestion() {
    assertThatThrownBy(h100("", allReduce("c", "via: nccl-symetric"))::validate)
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("scenario:1", "via", "nccl-symmetric");
  }
}
