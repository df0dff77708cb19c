package io.acesim.cli;

import io.acesim.core.key.Key;
import io.acesim.planner.Search;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.scenario.Keys;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.format.GraphYaml;
import io.acesim.workloads.transformer.HuggingFaceConfig;
import io.acesim.workloads.transformer.Transformer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes docs/keys.md from the keys' declarations. */
final class KeysPage {
  private static final String INTRODUCTION =
      """
      <!-- Generated from the declarations by KeysPage. -->
      # Keys

      Every key of a [scenario](scenarios.md). A key without a default comes from the preset, or may \
      be left out. A meaning that starts with `flow:` or `cycle:` names the fidelity that models it. \
      `acesim explain SCENARIO` shows each key's value, and the source of that value.
      """;
  private static final List<String> COLUMNS = List.of("Key", "Meaning", "Values", "Default");

  private final StringBuilder text = new StringBuilder(INTRODUCTION);

  private KeysPage() {}

  static String text() {
    var page = new KeysPage();
    grouped(Keys.BUILT_IN.byPath().entrySet().stream(), key -> section(key.getKey()))
        .forEach(page::scenarioSection);
    page.workloadSections();
    page.heading("plan", "These are for [`acesim plan`](planning.md).");
    page.table(
        Stream.concat(
            Search.KEYS.stream(),
            Planners.all().stream().flatMap(planner -> planner.keys().stream())));
    return page.text.toString();
  }

  /** Keys that share a condition get a table of their own, so that it is stated once. */
  private void scenarioSection(String section, List<Map.Entry<String, Key<?>>> keys) {
    text.append("\n## " + (section.isEmpty() ? "Top level" : section) + "\n");
    int prefix = section.isEmpty() ? 0 : section.length() + 1;
    var general = new ArrayList<List<String>>();
    var conditional = new LinkedHashMap<String, List<List<String>>>();
    var sharing = grouped(keys.stream(), key -> key.getValue().applies().text());
    for (Map.Entry<String, Key<?>> entry : keys) {
      String name = entry.getKey().substring(prefix);
      Key<?> key = entry.getValue();
      String condition = key.applies().text();
      if (condition.isEmpty() || sharing.get(condition).size() == 1) {
        general.add(row(name, key.description(), key));
      } else {
        conditional
            .computeIfAbsent(condition, first -> new ArrayList<>())
            .add(row(name, key.meaning(), key));
      }
    }
    table(COLUMNS, general);
    conditional.forEach(
        (condition, rows) -> {
          text.append("\nThese apply only " + condition + ":\n");
          table(COLUMNS, rows);
        });
  }

  private void workloadSections() {
    heading("workload", "A [workload](workloads.md) has one of the first four.");
    table(Stream.concat(Workloads.KIND_KEYS.stream(), GraphYaml.INLINE_KEYS.stream()));

    var models = new LinkedHashMap<String, List<Key<?>>>();
    Workloads.MODELS.stream()
        .filter(model -> !(model instanceof Transformer))
        .forEach(model -> models.put(model.name(), model.keys()));
    heading("Models", "These stand beside `workload.model`.");
    tableByOwner(models);

    // Every transformer has these keys. Only a bundled one's defaults differ.
    heading(
        "Transformers",
        "A bundled [transformer](transformers.md) or a `config.json` supplies its own dimensions.");
    table(new HuggingFaceConfig().keys().stream());

    var formats = new LinkedHashMap<String, List<Key<?>>>();
    Workloads.FORMATS.stream()
        .filter(format -> !(format instanceof HuggingFaceConfig))
        .forEach(format -> formats.put(format.name(), format.keys()));
    heading("Workload files", "These stand beside `workload.file`, for the formats named.");
    tableByOwner(formats);
  }

  private void heading(String title, String sentence) {
    text.append("\n## " + title + "\n\n" + sentence + "\n");
  }

  /** A key that several owners declare alike has one row. The most widely shared come first. */
  private void tableByOwner(Map<String, List<Key<?>>> keysByOwner) {
    var owners = new LinkedHashMap<List<String>, List<String>>();
    keysByOwner.forEach(
        (owner, keys) ->
            keys.forEach(
                key -> owners.computeIfAbsent(row(key), first -> new ArrayList<>()).add(owner)));
    table(
        with(COLUMNS, "For"),
        owners.entrySet().stream()
            .sorted(Comparator.comparingInt(row -> -row.getValue().size()))
            .map(row -> with(row.getKey(), String.join(", ", row.getValue())))
            .toList());
  }

  private void table(Stream<Key<?>> keys) {
    table(COLUMNS, keys.map(KeysPage::row).toList());
  }

  private void table(List<String> columns, List<List<String>> rows) {
    if (!rows.isEmpty()) {
      text.append("\n" + line(columns) + "|---".repeat(columns.size()) + "|\n");
      rows.forEach(row -> text.append(line(row)));
    }
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells).replace("<", "&lt;") + " |\n";
  }

  private static List<String> row(Key<?> key) {
    return row(key.name(), key.description(), key);
  }

  private static List<String> row(String name, String meaning, Key<?> key) {
    String fallback = key.fallback().isEmpty() ? "" : "`" + key.fallback() + "`";
    return List.of("`" + name + "`", meaning, key.type().range(), fallback);
  }

  private static List<String> with(List<String> cells, String last) {
    return Stream.concat(cells.stream(), Stream.of(last)).toList();
  }

  private static <T> Map<String, List<T>> grouped(Stream<T> items, Function<T, String> by) {
    return items.collect(Collectors.groupingBy(by, LinkedHashMap::new, Collectors.toList()));
  }

  private static String section(String key) {
    List<String> parts = List.of(key.split("\\.", -1));
    return String.join(
        ".", parts.subList(0, Math.min(key.startsWith("machine.") ? 2 : 1, parts.size() - 1)));
  }
}
