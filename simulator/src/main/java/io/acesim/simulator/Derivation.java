package io.acesim.simulator;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.simulator.cycle.Efficiencies;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.Trees;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Internal: writes the figures that flow takes from cycle into a machine's keys. */
public final class Derivation {
  /** The keys, under {@code machine}, that are derived. */
  public static final List<String> DERIVED =
      List.of(
          "hbm.efficiency.stream",
          "hbm.efficiency.mixed",
          "hbm.efficiency.random",
          "hbm.latency",
          "noc.efficiency");

  private static final int CACHE_LIMIT = 1024;

  /** By the keys that they depend on, so that a sweep derives each chip once. */
  private final Map<List<Object>, Efficiencies> known = new ConcurrentHashMap<>();

  private Derivation() {}

  /** The scenario with its derived keys measured, if {@code machine.derive} asks for that. */
  static Resolved ifAsked(Resolved scenario) {
    return Resolved.DERIVE.in(scenario.root()) ? scenario.withMachine(apply(scenario)) : scenario;
  }

  /** The machine's keys with the derived ones measured afresh. It takes a second or two. */
  public static Node.Mapping apply(Resolved scenario) {
    Map<List<Object>, Efficiencies> known =
        scenario.context().cache(Derivation.class, Derivation::new).known;
    if (known.size() > CACHE_LIMIT) {
      known.clear();
    }
    Field machine = scenario.root().get("machine");
    List<Object> chipKeys =
        Stream.of("compute", "cache", "noc", "hbm")
            .map(key -> machine.get(key).node().plain())
            .toList();
    Chip chip = scenario.withMachine(machine.mapping().without("unlike")).machine().chipOf(0);
    Efficiencies measured =
        known.computeIfAbsent(
            List.of(chipKeys, chip.layout().interfacePorts()), unused -> Efficiencies.of(chip));
    List<String> values =
        List.of(
            share(measured.hbm().stream()),
            share(measured.hbm().mixed()),
            share(measured.hbm().random()),
            Math.round(measured.hbmLatencyPs() / 1000.0) + " ns",
            share(measured.noc()));
    Node.Mapping tree = machine.mapping();
    Origin origin = Origin.named("derived");
    for (int i = 0; i < values.size(); i++) {
      tree =
          Trees.with(
              tree,
              Trees.path(DERIVED.get(i), origin),
              new Node.Scalar(values.get(i), false, origin));
    }
    return tree;
  }

  private static String share(double value) {
    return new BigDecimal(Math.max(0.001, value), new MathContext(3))
        .stripTrailingZeros()
        .toPlainString();
  }
}
