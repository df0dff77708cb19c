package io.acesim.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.Bound;
import io.acesim.core.InputException;
import io.acesim.core.input.Node;
import io.acesim.simulator.scenario.Trees;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Starves one resource of a random job until its step takes twice as long. The verdict must then
 * name that resource, and doubling it must buy most. {@code -Dacesim.seeds=FIRST,COUNT} tries
 * others.
 */
class ScarceResourceTest {
  private static final int MOST_CUTS = 8;

  /** A key under {@code machine}, and what each cut multiplies it by. */
  private record Cut(Bound resource, String key, double factor) {}

  private static final List<Cut> CUTS =
      List.of(
          new Cut(Bound.MATRIX, "compute.matrix_flops_per_cycle", 0.25),
          new Cut(Bound.VECTOR, "compute.vector_flops_per_cycle", 0.25),
          new Cut(Bound.UNIT_PORTS, "compute.port_width", 0.25),
          new Cut(Bound.CACHE, "cache.slice_width", 0.25),
          new Cut(Bound.NOC, "noc.clock", 0.25),
          new Cut(Bound.DIE_LINKS, "dies.bandwidth", 0.25),
          new Cut(Bound.HBM, "hbm.bandwidth", 0.25),
          new Cut(Bound.LAUNCH, "compute.launch", 4),
          new Cut(Bound.POWER, "power.limit", 0.7),
          new Cut(Bound.FABRIC, "fabric.dimensions.0.bandwidth", 0.25),
          new Cut(Bound.NETWORK, "fabric.dimensions.1.bandwidth", 0.25),
          new Cut(Bound.LISTED_LINKS, "fabric.links.0.bandwidth", 0.25),
          new Cut(Bound.ENDPOINT, "endpoint.bus_bandwidth", 0.25),
          new Cut(Bound.LATENCY, "fabric.dimensions.0.latency", 4));

  private record Starved(String label, Scenario scenario, Result result) {}

  @Test
  void theVerdictNamesItAndAgreesWithDoubling() {
    String[] seeds = System.getProperty("acesim.seeds", "0,30").split(",", -1);
    long first = Long.parseLong(seeds[0]);
    int count = Integer.parseInt(seeds[1]);
    var misses = new ArrayList<String>();
    for (long seed = first; seed < first + count; seed++) {
      Cut cut = CUTS.get((int) (seed % CUTS.size()));
      var random = new SplittableRandom(seed);
      Optional<Starved> drawn = Optional.empty();
      while (drawn.isEmpty()) {
        drawn = starved(job(random, cut.resource()), cut);
      }
      Result result = drawn.get().result();
      Doublings.Doubled best = new Doublings(drawn.get().scenario(), result).ranked(1).get(0);
      CriticalPath.Cause named = result.criticalPath().parts().get(0);
      assertThat(result.bottleneck()).contains(named.words());
      if (named.bound() != cut.resource() || best.resource() != cut.resource()) {
        misses.add(
            "seed %s, %s%n%s buys %.2fx. %s%n"
                .formatted(
                    seed,
                    drawn.get().label(),
                    best.resource(),
                    best.speedUp(),
                    result.bottleneck()));
      }
    }
    System.out.println(misses.size() + " of " + count + " scarce resources were missed " + misses);
    assertThat(misses).hasSizeLessThanOrEqualTo(count / 10);
  }

  private static String job(SplittableRandom random, Bound scarce) {
    int from = random.nextInt(8);
    String link =
        "[{from: %s, to: %s, bandwidth: 40 GB/s}]"
            .formatted(from, (from + 1 + random.nextInt(3)) % 4 + from / 4 * 4);
    int tp = pick(random, 1, 2, 4);
    int pp = pick(random, 1, 1, 2);
    return """
        {machine: {preset: %s, ranks: 8, ranks_per_node: 4, compute: {tiles: [128x128, 64x64]},
                   endpoint: {kind: %s}, fabric: {links: %s}%s},
         workload: {model: %s, layers: 2, vocab: 4096, seq: %s, tp: %s, pp: %s, zero: %s, micro_batch: 1, global_batch: %s, host_launch: 0 us, host_step: 0 us}}"""
        .formatted(
            pick(random, "dgx-a100", "dgx-h100", "dgx-b200", "mi300x"),
            pick(random, "sm", "sm", "dma", "reducing-dma", "ace"),
            scarce == Bound.LISTED_LINKS ? link : "[]",
            scarce == Bound.POWER || random.nextInt(4) == 0 ? "" : ", power: {limit: none}",
            pick(random, "llama3-8b", "llama3-70b", "gpt3-175b"),
            pick(random, 512, 2048, 8192),
            tp,
            pp,
            pp == 1 ? pick(random, 0, 1, 3) : 1,
            8 / tp * pick(random, 1, 2));
  }

  /** Empty if the job cannot run, or does not need the resource enough. */
  private static Optional<Starved> starved(String job, Cut cut) {
    try {
      Scenario scenario = Scenario.parse(job);
      double seconds = scenario.run().seconds();
      String key = "machine." + cut.key();
      Node node =
          Trees.find(ScenarioAccess.resolve(scenario).root().node(), List.of(key.split("\\.", -1)))
              .orElseThrow();
      String[] given = (((Node.Scalar) node).text() + " ").split(" ", 2);
      for (int cuts = 1; cuts <= MOST_CUTS; cuts++) {
        double amount = Double.parseDouble(given[0]) * Math.pow(cut.factor(), cuts);
        String value =
            (new BigDecimal(amount, new MathContext(4)).toPlainString() + " " + given[1]).strip();
        Scenario poorer = scenario.with(key, value);
        Result result = poorer.run();
        if (result.seconds() >= 2 * seconds) {
          return Optional.of(new Starved(key + "=" + value + " in " + job, poorer, result));
        }
      }
    } catch (InputException refused) {
      return Optional.empty();
    }
    return Optional.empty();
  }

  @SafeVarargs
  private static <T> T pick(SplittableRandom random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
