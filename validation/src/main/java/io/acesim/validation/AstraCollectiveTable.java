package io.acesim.validation;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** ASTRA-sim 2.0's times for one collective on an idle network. */
final class AstraCollectiveTable implements TableKind {
  private static final String TIME = "time_ns";
  private static final List<String> OTHER_SETTINGS =
      List.of("optimization", "queues_per_dim", "reduce_mem_Bps");

  /** What a row says about us. In the last two, ASTRA-sim models something else than we do. */
  private enum Sort {
    RING(0.02),
    OTHER_SOUND(0.02),
    OVERFULL_LINKS(Metric.NO_TARGET),
    STORE_AND_FORWARD(Metric.NO_TARGET);

    private final double target;

    Sort(double target) {
      this.target = target;
    }
  }

  @Override
  public String name() {
    return "astra-sim";
  }

  @Override
  public List<String> requiredColumns() {
    return Stream.concat(
            Stream.of("collective", "bytes", "topology", "algorithm"), AstraRow.COLUMNS.stream())
        .toList();
  }

  @Override
  public List<Metric> figures() {
    return Stream.of(Sort.values())
        .map(sort -> new Metric(Names.of(sort), TIME, row -> sortOf(row) == sort, sort.target))
        .toList();
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    Map<String, Field> other = otherSettings(row);
    var system = new HashMap<String, String>();
    system.put("collective-optimization", setting(other, "optimization", "baseline"));
    if (!setting(other, "reduce_mem_Bps", "none").equalsIgnoreCase("none")) {
      system.put(
          "local-mem-bw",
          Double.toString(requireNonNull(other.get("reduce_mem_Bps")).number(1, 1e18) / 1e9));
    }

    CollectiveKind kind = row.get("collective").choice(CollectiveKind.class);
    // An all-gather's size there is one rank's shard.
    double bytes = (double) row.get("bytes").whole(0, 1L << 50);
    for (Field size :
        kind == CollectiveKind.ALL_GATHER ? AstraRow.parts(row.get("dims")) : List.<Field>of()) {
      bytes *= size.integer(1, Integer.MAX_VALUE);
    }
    Scenario scenario =
        ScenarioAccess.with(
            AstraRow.scenario(
                row,
                row.get("topology").text(),
                row.get("algorithm").text(),
                system,
                setting(other, "queues_per_dim", "1")),
            "workload",
            YamlReader.parseValue(
                "ops: [{id: collective, op: %s, size: %s}]".formatted(Names.of(kind), (long) bytes),
                row.origin()));
    return () ->
        new Prediction.Values(Map.of(TIME, AstraRow.nanoseconds(scenario.run().seconds())));
  }

  private static Sort sortOf(Row row) {
    String algorithm = row.text("algorithm").toLowerCase(Locale.ROOT);
    String topology = row.text("topology").toLowerCase(Locale.ROOT);
    Map<String, Field> other = otherSettings(row);
    boolean oneQueue = setting(other, "queues_per_dim", "1").equals("1");
    boolean oneChunk = row.text("active_chunks").equals("1");
    boolean passesRanks = topology.equals("ring") && !algorithm.equals("ring");
    if (row.text("backend").equalsIgnoreCase("congestion-aware")) {
      if (passesRanks || topology.equals("switch")) {
        return Sort.STORE_AND_FORWARD;
      }
    } else if (passesRanks
        || (topology.equals("switch") && List.of("direct", "doublebinarytree").contains(algorithm))
        || (oneQueue && !oneChunk)) {
      return Sort.OVERFULL_LINKS;
    }
    boolean plainRing =
        algorithm.equals("ring")
            && topology.equals("ring")
            && oneChunk
            && oneQueue
            && !row.text("collective").equalsIgnoreCase("all-to-all")
            && setting(other, "reduce_mem_Bps", "none").equalsIgnoreCase("none");
    return plainRing ? Sort.RING : Sort.OTHER_SOUND;
  }

  private static Map<String, Field> otherSettings(Row row) {
    var settings = new HashMap<String, Field>();
    for (String pair : row.text("other_settings").split(";", -1)) {
      String[] sides = pair.split("=", 2);
      if (!pair.isBlank()) {
        String key =
            new Field("other_settings", new Node.Scalar(sides[0].strip(), false, row.origin()))
                .choice(OTHER_SETTINGS);
        settings.put(
            key,
            new Field(
                key,
                new Node.Scalar(sides.length == 2 ? sides[1].strip() : "", false, row.origin())));
      }
    }
    return settings;
  }

  private static String setting(Map<String, Field> settings, String key, String otherwise) {
    return Optional.ofNullable(settings.get(key)).map(Field::text).orElse(otherwise);
  }
}
