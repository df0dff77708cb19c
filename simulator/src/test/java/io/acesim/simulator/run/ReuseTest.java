package io.acesim.simulator.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.placement.Placed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReuseTest {
  private static final long PS_PER_NS = 1000;

  /** A collective's bytes are its nanoseconds. */
  private static FixedTimeHardware hardware() {
    return new FixedTimeHardware(PS_PER_NS);
  }

  private static Scenario on4Ranks(String... ops) {
    return Placed.scenario("full", List.of(4), ops);
  }

  /** A kernel and then an all-reduce, which the next round's kernel waits for. */
  private static String layers(long count, int kernelNs, int collectiveNs) {
    return """
        {id: layers, op: loop, count: %s, ops: [
          {id: k, op: compute, time: %s ns, after_previous: [c]},
          {id: c, op: all-reduce, size: %s, after: [k]}]}"""
        .formatted(count, kernelNs, collectiveNs);
  }

  @Property(seed = "1", tries = 20)
  void roundsInSeriesAreSimulatedOnceAndCountedInFull(
      @ForAll @IntRange(min = 3, max = 100_000_000) int count,
      @ForAll @IntRange(min = 1, max = 999) int kernelNs,
      @ForAll @IntRange(min = 1, max = 999) int collectiveNs) {
    FixedTimeHardware hardware = hardware();
    GraphRunner runner = hardware.runner(on4Ranks(layers(count, kernelNs, collectiveNs)));

    Measurement run = runner.reusingRounds().run();

    assertThat(run.endPs()).isEqualTo(PS_PER_NS * count * (kernelNs + collectiveNs));
    assertThat(hardware.operations()).isEqualTo(2);
    assertThat(runner.simulatedOperations()).isEqualTo(2);
    assertThat(run.tally().collectives().get("all-reduce").bytes())
        .isEqualTo(4.0 * count * collectiveNs);
    assertThat(run.ledgerPs().get(Ledger.COMPUTE)).isEqualTo((double) PS_PER_NS * count * kernelNs);
    assertThat(run.ledgerPs().get(Ledger.IDLE)).isZero();
  }

  @Test
  void anInnerLoopIsSimulatedOnceForAllRoundsOfAnOuterOne() {
    FixedTimeHardware hardware = hardware();
    Scenario scenario =
        on4Ranks(
            """
            {id: batches, op: loop, count: 7, ops: [
              %s, {id: tail, op: compute, time: 11 ns, after: [layers]}]}"""
                .formatted(layers(50, 3, 5).replace("count:", "after_previous: [tail], count:")));

    assertThat(hardware.runner(scenario).reusingRounds().run().endPs())
        .isEqualTo(PS_PER_NS * 7 * (50 * (3 + 5) + 11));
    assertThat(hardware.operations()).isLessThanOrEqualTo(2 + 7);
  }

  /** The other stream is busy through the first 40 rounds of 10 ns. */
  @Test
  void roundsBesideOtherWorkAreSimulated() {
    FixedTimeHardware hardware = hardware();
    Scenario scenario =
        on4Ranks(layers(100, 4, 6), "{id: side, op: compute, time: 395 ns, stream: 1}");

    assertThat(hardware.runner(scenario).reusingRounds().run().endPs()).isEqualTo(PS_PER_NS * 1000);
    assertThat(hardware.collectives).hasSize(40 + 1);
  }

  /** Without a dependency back, the kernels run ahead, and the collectives pace the loop. */
  @Test
  void roundsThatOverlapAreNotTakenForRoundsInSeries() {
    Scenario scenario = on4Ranks(layers(100, 4, 6).replace(", after_previous: [c]", ""));

    assertThat(hardware().runner(scenario).reusingRounds().run().endPs())
        .isEqualTo(PS_PER_NS * (4 + 100 * 6));
  }

  @Property(seed = "2", tries = 100, shrinking = ShrinkingMode.OFF)
  void reuseChangesNothing(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    Scenario scenario = on4Ranks(randomOps(random, 2).toArray(String[]::new));

    GraphRunner runner = hardware().runner(scenario).reusingRounds();
    GraphRunner reference = hardware().runner(scenario);
    Measurement reused = runner.run();
    Measurement full = reference.run();
    Statistics.collect(runner.simulatedOperations() < reference.simulatedOperations());
    Statistics.coverage(seen -> seen.check(true).percentage(share -> share > 25));
    assertThat(reused.endPs()).isEqualTo(full.endPs());
    assertThat(reused.tally().collectives()).isEqualTo(full.tally().collectives());
    for (int part = 0; part < Ledger.TOTALS; part++) {
      assertThat(reused.ledgerPs().get(part)).isCloseTo(full.ledgerPs().get(part), within(1e-3));
    }
  }

  /**
   * A rough mean is taken before most steady states have repeated, so some of these are averaged.
   */
  @Property(seed = "3", tries = 60, shrinking = ShrinkingMode.OFF)
  void averagingKeepsCountsAndStaysWithinItsTolerance(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var ops = new ArrayList<String>();
    ops.add("{id: side, op: compute, time: %s ns, ranks: [1]}".formatted(random.nextInt(1, 200)));
    ops.add(
        "{id: batches, op: loop, count: %s, ops: %s}"
            .formatted(random.nextInt(20, 60), randomOps(random, 1)));
    Scenario scenario = on4Ranks(ops.toArray(String[]::new));
    GraphRunner runner = hardware().runner(scenario).reusingRounds(Averaging.ROUGH);

    Measurement averaged = runner.run();
    Measurement full = hardware().runner(scenario).run();

    Statistics.collect(runner.averaged().rounds() > 0);
    Statistics.coverage(seen -> seen.check(true).count(count -> count > 2));
    assertThat(averaged.timePs()).isCloseTo(full.timePs(), within(0.01 * full.timePs()));
    full.tally()
        .collectives()
        .forEach(
            (kind, all) ->
                assertThat(averaged.tally().collectives().get(kind).bytes())
                    .isCloseTo(all.bytes(), within(1e-6)));
    for (List<Double> ledgerPs : averaged.ledgersPs()) {
      assertThat(ledgerPs.subList(0, Ledger.PARTS).stream().mapToDouble(ps -> ps).sum())
          .isCloseTo(averaged.timePs(), within(1.0));
    }
  }

  /** Mostly a chain, so that many loops can be reused, with some work beside it. */
  private static List<String> randomOps(SplittableRandom random, int depth) {
    var ops = new ArrayList<String>();
    int count = random.nextInt(1, 4);
    for (int index = 0; index < count; index++) {
      int ns = random.nextInt(1, 30);
      String work =
          depth > 0 && random.nextInt(3) < depth
              ? "op: loop, count: %s, ops: %s"
                  .formatted(random.nextInt(2, 25), randomOps(random, depth - 1))
              : switch (random.nextInt(8)) {
                case 0 -> "op: all-reduce, size: %s, groups: {size: 2}".formatted(4 * ns);
                case 1 -> "op: all-reduce, size: %s".formatted(4 * ns);
                case 2 -> "op: compute, time: %s ns, stream: 1, lag: 3 ns".formatted(ns);
                case 3 -> "op: compute, time: %s ns, ranks: [1]".formatted(ns);
                case 4 -> "op: send, size: %s, from: %s, to: 2".formatted(ns, random.nextInt(2));
                case 5 -> "op: compute, time: %s ns, chunks: 2".formatted(2 * ns);
                default -> "op: compute, time: %s ns".formatted(ns);
              };
      String order =
          index > 0
              ? ", after: [o%s]".formatted(index - 1)
              : depth < 2 ? ", after_previous: [o%s]".formatted(count - 1) : "";
      ops.add("{id: o%s, %s%s}".formatted(index, work, random.nextInt(6) == 0 ? "" : order));
    }
    return ops;
  }

  @Test
  void aDumpsLoopIsSimulatedOnce(@TempDir Path folder) throws IOException {
    Path dump =
        Files.writeString(
            folder.resolve("m.hlo"),
            """
            body {
              x = s8[5] parameter(0)
              ROOT y = s8[5] all-reduce(x), replica_groups={}
            }
            test {
              x = s8[5] parameter(0)
              ROOT go = pred[] constant(true)
            }
            ENTRY e {
              x = s8[5] parameter(0)
              ROOT w = s8[5] while(x), condition=test, body=body, backend_config={"known_trip_count":{"n":"1000"}}
            }
            """);
    FixedTimeHardware hardware = hardware();
    Scenario scenario =
        on4Ranks().with("workload", Documents.jsonLine(Map.of("file", dump.toString())));

    assertThat(hardware.runner(scenario).reusingRounds().run().endPs()).isEqualTo(PS_PER_NS * 5000);
    assertThat(hardware.operations()).isEqualTo(1);
  }

  /** Each kernel runs beside the collective of the round before, which paces the loop. */
  @Property(seed = "3", tries = 10)
  void aSteadyStateOfOverlappingRoundsIsExtended(
      @ForAll @IntRange(min = 20, max = 100_000_000) int count,
      @ForAll @IntRange(min = 1, max = 999) int kernelNs) {
    FixedTimeHardware hardware = hardware();
    Scenario scenario =
        on4Ranks(
            """
   {id: layers, op: loop, count: %s, ops: [
     {id: k, op: compute, time: %s ns, after_previous: [begun]},
     {id: begun, op: compute, time: 1 ns, stream: 1, after: [k], after_previous: [c]},
     {id: c, op: all-reduce, size: 1000, after: [begun]}]}"""
                .formatted(count, kernelNs));

    Measurement run = hardware.runner(scenario).reusingRounds().run();

    assertThat(run.endPs()).isEqualTo(PS_PER_NS * (kernelNs + 1001L * count));
    assertThat(run.tally().collectives().get("all-reduce").count()).isEqualTo(4.0 * count);
    assertThat(hardware.operations()).isLessThan(30);
  }
}
