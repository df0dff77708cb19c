package io.acesim.simulator.scenario;

import io.acesim.core.Traffic;
import io.acesim.core.Units;
import io.acesim.core.extension.Addition;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.core.plugin.ArbiterDesign;
import io.acesim.memory.Arbitration;
import io.acesim.memory.HbmConfig;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads HBM's rates and how they are shared; {@link DramReader} reads its stacks. */
final class HbmReader {

  static final List<String> ARBITRATIONS = List.of("shared", "partitioned", "priority");
  static final Section KEYS = new Section("machine");

  private static final Section PARTITIONED =
      KEYS.only(Condition.is("machine.hbm.arbitration", "partitioned"));
  private static final Section PRIORITISED =
      KEYS.only(Condition.is("machine.hbm.arbitration", "priority"));
  static final Key<Double> BANDWIDTH =
      KEYS.key("hbm.bandwidth", Types.BYTES_PER_SECOND, "the peak of all stacks together");
  private static final Key<Long> CAPACITY =
      KEYS.key("hbm.capacity", Types.bytes(1, 1L << 50), "the memory that a workload must fit in");
  private static final Key<Long> LATENCY =
      KEYS.key(
          "hbm.latency",
          Types.LATENCY_PS,
          "flow: the time of an unloaded read",
          "50 ns",
          "assumed: as derived for ace-2021");
  private static final Key<Double> STREAM =
      KEYS.key(
          "hbm.efficiency.stream",
          Types.SHARE,
          "flow: the share of the peak that sequential reads attain");
  private static final Key<Double> MIXED =
      KEYS.key(
          "hbm.efficiency.mixed", Types.SHARE, "flow: the same for half reads and half writes");
  private static final Key<Double> RANDOM =
      KEYS.key(
          "hbm.efficiency.random",
          Types.SHARE,
          "flow: the same for scattered accesses",
          "0.265",
          "assumed: as derived for ace-2021");
  private static final Key<String> ARBITRATION =
      KEYS.key(
          "hbm.arbitration",
          Types.openChoice(ARBITRATIONS),
          "how computation and communication share HBM; partitioned gives communication a fixed share",
          "shared",
          "as real chips do; the ACE paper partitions");
  private static final Key<Traffic> PRIORITY =
      PRIORITISED.key(
          "hbm.priority",
          Types.choice(Traffic.class),
          "the side that goes first",
          "communication",
          "assumed");
  static final Key<Double> RESERVED =
      PARTITIONED.key(
          "endpoint.hbm_bandwidth", Types.BYTES_PER_SECOND, "communication's share of HBM");
  private static final Key<Arbitration.Budget> BUDGET =
      PARTITIONED.key(
          "endpoint.hbm_budget",
          Types.choice(Arbitration.Budget.class),
          "what that share counts",
          "reads",
          "as in the ACE paper");

  private HbmReader() {}

  static HbmConfig read(Field machine, Context context) {
    var hbm =
        new HbmConfig(
            BANDWIDTH.in(machine),
            LATENCY.in(machine),
            new HbmConfig.Efficiency(STREAM.in(machine), MIXED.in(machine), RANDOM.in(machine)),
            arbitration(machine, context),
            CAPACITY.in(machine));
    if (hbm.unreservedShare() <= 0) {
      Field reserved = RESERVED.field(machine);
      throw reserved.error(
          "%s leaves nothing for computation: HBM attains %s of its %s peak."
              .formatted(
                  reserved.text(),
                  Units.formatBytesPerSecond(hbm.streamBytesPerSecond()),
                  BANDWIDTH.field(machine).text()));
    }
    return hbm;
  }

  private static Arbitration arbitration(Field machine, Context context) {
    List<Addition<ArbiterDesign>> added = context.additions().arbiters();
    Field named = ARBITRATION.field(machine);
    String mode =
        named.choice(
            Stream.concat(ARBITRATIONS.stream(), added.stream().map(Addition::name)).toList());
    Optional<Double> reserved = RESERVED.find(machine);
    Arbitration.Budget budget = BUDGET.in(machine);
    Traffic first = PRIORITY.in(machine);
    return switch (mode) {
      case "shared" -> new Arbitration.Shared();
      case "priority" -> new Arbitration.Priority(first);
      case "partitioned" ->
          new Arbitration.Partitioned(
              reserved.orElseThrow(
                  () ->
                      named.error(
                          "partitioned needs communication's share of this chip's %s. Set machine.endpoint.hbm_bandwidth."
                              .formatted(BANDWIDTH.field(machine).text()))),
              budget);
      default ->
          new Arbitration.Designed(
              mode,
              added.stream()
                  .filter(each -> each.name().equals(mode))
                  .findFirst()
                  .orElseThrow()
                  .design(machine.get("hbm")));
    };
  }
}
