package io.acesim.validation;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Bundle;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The machine that measured rows are simulated on.
 *
 * @param machine in place of each row's own
 * @param settings by dotted key, laid over each row's scenario
 * @param guard is asked about the table, and the files that its rows lead to
 */
public record Testbed(Optional<String> machine, Map<String, Node> settings, FileGuard guard) {
  static final Testbed AS_GIVEN = new Testbed(Optional.empty(), Map.of(), FileGuard.ANY_FILE);

  private static final String COLUMN = "machine";
  private static final int MOST_ON_A_TRAY = 4;
  private static final int MOST_ON_A_HOST = 16;

  /** A column in which a row departs from its preset, and the key and unit that it stands for. */
  private record Departure(String column, String key, String unit) {}

  private static final List<Departure> DEPARTURES =
      List.of(
          new Departure("hbm_gbs", "machine.hbm.bandwidth", "GB/s"),
          new Departure("cache_mib", "machine.cache.capacity", "MiB"),
          new Departure("power_w", "machine.power.limit", "W"),
          new Departure("link_gbs", "machine.fabric.dimensions.0.bandwidth", "GB/s"),
          new Departure("nic_gbps", "machine.fabric.dimensions.1.bandwidth", "Gb/s"));

  /** The same with more settings, which win. */
  Testbed with(Map<String, Node> more) {
    var all = new LinkedHashMap<>(settings);
    all.putAll(more);
    return new Testbed(machine, all, guard);
  }

  /**
   * Simulates a row, or skips it if its machine is unknown or cannot run it.
   *
   * @param keys the row's own, as plain data by dotted key
   */
  Supplier<Prediction> simulate(
      Row row, Map<String, Object> keys, Function<Scenario, Prediction> simulation) {
    Field preset = preset(row);
    if (!isKnown(row)) {
      return skip(
          "\""
              + preset.text()
              + "\" is neither a bundled machine nor a file. "
              + Names.suggest(preset.text(), Bundle.MACHINES));
    }
    Map<String, Object> all = withDepartures(row, keys);
    return () -> {
      try {
        return simulation.apply(scenario(row, all));
      } catch (InputException refusal) {
        // A fault in the machine or the settings is the user's to mend, and not this row's.
        idle(row).validate();
        return new Prediction.Skipped(String.valueOf(refusal.getMessage()));
      }
    };
  }

  /**
   * The keys that size a row's machine. Rows count the ranks on one host. Where a switch spans
   * hosts, as in a rack, the ranks are spread evenly over as few of its domains as hold them.
   */
  Map<String, Object> ranks(Row row) {
    int ranks = row.get("ranks").integer(1, CollectiveTable.RANK_LIMIT);
    Map<String, Object> keys = Documents.map("machine.ranks", ranks);
    row.find("ranks_per_node")
        .map(count -> Math.min(ranks, count.integer(1, CollectiveTable.RANK_LIMIT)))
        .ifPresent(
            onHost -> {
              int domain =
                  onHost < ranks && onHost <= MOST_ON_A_TRAY && isKnown(row) ? domain(row) : 0;
              keys.put(
                  "machine.ranks_per_node",
                  domain > MOST_ON_A_HOST
                      ? IntStream.iterate(domain, count -> count - 1)
                          .filter(count -> ranks % count == 0)
                          .findFirst()
                          .orElseThrow()
                      : onHost);
            });
    return keys;
  }

  /** The scenario that {@link #simulate} would run. */
  Scenario scenarioOf(Row row, Map<String, Object> keys) {
    return scenario(row, withDepartures(row, keys));
  }

  private static Map<String, Object> withDepartures(Row row, Map<String, Object> own) {
    var keys = new LinkedHashMap<String, Object>();
    for (Departure departure : DEPARTURES) {
      row.find(departure.column())
          .map(cell -> BigDecimal.valueOf(cell.number(0.001, 1e9)).toPlainString())
          .ifPresent(amount -> keys.put(departure.key(), amount + " " + departure.unit()));
    }
    keys.putAll(own);
    return keys;
  }

  private int domain(Row row) {
    return ScenarioAccess.resolve(idle(row))
        .root()
        .get("machine")
        .get("fabric")
        .get("dimensions")
        .items()
        .get(0)
        .get("size")
        .integer(1, Integer.MAX_VALUE);
  }

  private boolean isKnown(Row row) {
    Field preset = preset(row);
    return machine.isPresent()
        || Bundle.MACHINES.contains(preset.text())
        || Files.exists(new Field(COLUMN, preset.node(), guard).file());
  }

  static Supplier<Prediction> skip(String reason) {
    return () -> new Prediction.Skipped(reason);
  }

  /** A row's machine with nothing to do. */
  Scenario idle(Row row) {
    return scenario(
        row,
        Map.of("workload.ops", List.of(Documents.map("id", "idle", "op", "delay", "time", "0 s"))));
  }

  private Scenario scenario(Row row, Map<String, Object> keys) {
    Scenario scenario =
        ScenarioAccess.varying(
            ScenarioAccess.with(
                ScenarioAccess.of(new Node.Mapping(Map.of(), row.origin()), guard),
                "machine.preset",
                preset(row).node()),
            keys.keySet());
    for (Map.Entry<String, Object> key : keys.entrySet()) {
      scenario =
          ScenarioAccess.with(
              scenario,
              key.getKey(),
              YamlReader.parseValue(Documents.yamlLine(key.getValue()), row.origin()));
    }
    for (Map.Entry<String, Node> setting : settings.entrySet()) {
      scenario = ScenarioAccess.with(scenario, setting.getKey(), setting.getValue());
    }
    return scenario;
  }

  private Field preset(Row row) {
    return machine
        .map(name -> new Field(COLUMN, new Node.Scalar(name, true, Origin.named("--machine"))))
        .orElseGet(() -> row.get(COLUMN));
  }
}
