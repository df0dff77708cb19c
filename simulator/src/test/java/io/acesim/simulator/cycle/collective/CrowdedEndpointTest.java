package io.acesim.simulator.cycle.collective;

import static io.acesim.simulator.cycle.collective.Rig.dimension;
import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.InputException;
import io.acesim.simulator.Scenario;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Many collectives at once, in overlapping groups, on endpoints at or near their least size. */
class CrowdedEndpointTest {
  private static final Pattern MINIMUM = Pattern.compile("The minimum is (\\d+)( KiB)?");
  private static final List<String> KINDS =
      List.of("all-reduce", "reduce-scatter", "all-gather", "all-to-all", "broadcast", "reduce");

  @Property(seed = "11", tries = 60, shrinking = ShrinkingMode.OFF)
  void neverHangsOverflowsOrMixesUpValues(@ForAll long seed) {
    var random = new Random(seed);
    Rig rig =
        new Rig(crowded(random, false).with("fold", "false"))
            .carryingValues()
            .watchingLevels()
            .withMemory(rank -> speed(random));

    rig.run();

    assertThat(rig.tensors).isNotEmpty().allMatch(Tensors::areRight);
  }

  @Property(seed = "12", tries = 60, shrinking = ShrinkingMode.OFF)
  void foldedEqualsUnfolded(@ForAll long seed) {
    var random = new Random(seed);
    Scenario scenario = crowded(random, true);
    FakeChip.Speed speed = speed(random);
    Rig folded = new Rig(scenario).withMemory(rank -> speed);
    Rig unfolded = new Rig(scenario.with("fold", "false")).withMemory(rank -> speed);

    assertThat(folded.run().loads()).isEqualTo(unfolded.run().loads());
    assertThat(folded.placement.ranks()).isEqualTo(1);
    assertThat(folded.endPs).isEqualTo(unfolded.endPs);
  }

  private static FakeChip.Speed speed(Random random) {
    return new FakeChip.Speed(
        1000L * random.nextInt(300),
        random.nextInt(30),
        random.nextInt(30),
        1000L * random.nextInt(100));
  }

  private static Scenario crowded(Random random, boolean uniform) {
    List<Integer> sizes =
        pick(
            random,
            List.of(List.of(7), List.of(4, 3), List.of(2, 6), List.of(4, 2, 2), List.of(2, 3, 2)));
    List<String> wirings = List.of("ring", "ring", "switch", "full", uniform ? "ring" : "mesh");
    List<String> dimensions =
        sizes.stream()
            .map(
                size ->
                    dimension(
                        pick(random, wirings),
                        size,
                        pick(random, List.of(25, 64, 200)),
                        pick(random, List.of(0, 4, 100))))
            .toList();
    var ops = new ArrayList<String>();
    for (int op = 0; op < 7; op++) {
      ops.add("{id: wait%s, op: delay, time: %s ns}".formatted(op, 200 * random.nextInt(4)));
      ops.add(
          "{id: c%s, after: [wait%s], op: %s, size: %s, dtype: %s, priority: %s, order: %s, %s}"
              .formatted(
                  op,
                  op,
                  KINDS.get(random.nextInt(uniform ? 4 : 6)),
                  pick(random, List.of(0, 5, 4096, random.nextInt(20_000), random.nextInt(20_000))),
                  pick(random, List.of("fp8", "fp32")),
                  random.nextInt(2),
                  pick(random, List.of("lifo", "fifo")),
                  group(random, sizes, uniform)));
    }
    Scenario scenario =
        Rig.scenario(
                pick(random, List.of("ace", "ace", "ace", "sm", "dma", "ideal")),
                dimensions,
                ops.toArray(String[]::new))
            .with(
                "collectives",
                "{algorithm: %s, chunk: 2 KiB, message: %s}"
                    .formatted(
                        pick(random, List.of("ring", "direct", "auto")),
                        pick(random, List.of(200, 8192))))
            .with("fidelity", "cycle")
            .with("machine.fabric.packet", "64 B")
            .with("machine.endpoint.staging", pick(random, List.of("1 B", "8 KiB")))
            .with("machine.endpoint.sram_split", pick(random, List.of("residence", "paper")))
            .with("machine.endpoint.sram", pick(random, List.of("1 B", "1 B", "24 KiB")))
            .with("machine.endpoint.fsms", pick(random, List.of("1", "1", "9")));
    return raisedToLegal(scenario);
  }

  /** Whole dimensions; or, where the run need not fold, sometimes any ranks at all. */
  private static String group(Random random, List<Integer> sizes, boolean uniform) {
    if (!uniform && random.nextBoolean()) {
      return "ranks: " + random.ints(5, 0, product(sizes)).distinct().sorted().boxed().toList();
    }
    int first = random.nextInt(sizes.size());
    int end = first + 1 + random.nextInt(sizes.size() - first);
    return "groups: {size: %s, stride: %s}"
        .formatted(product(sizes.subList(first, end)), product(sizes.subList(0, first)));
  }

  /** Follows each refusal's advice. */
  private static Scenario raisedToLegal(Scenario scenario) {
    try {
      scenario.validate();
      return scenario;
    } catch (InputException refusal) {
      Matcher minimum = MINIMUM.matcher(refusal.getMessage());
      if (!minimum.find()) {
        throw refusal;
      }
      return raisedToLegal(
          minimum.group(2) == null
              ? scenario.with("machine.endpoint.fsms", minimum.group(1))
              : scenario.with("machine.endpoint.sram", minimum.group(1) + " KiB"));
    }
  }

  private static int product(List<Integer> sizes) {
    return sizes.stream().reduce(1, Math::multiplyExact);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
