package io.acesim.simulator.uncertainty;

import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import java.util.List;

/**
 * Keys that are fitted or assumed, and how far they may be off together.
 *
 * @param low the 10th percentile of the factor on their values, and {@code high} the 90th
 * @param most what no value may exceed
 * @param users the endpoints, or {@code library}, that read them; empty if all do
 */
record ParameterRange(
    List<String> keys, double low, double high, double most, List<String> users, String reason) {
  static List<ParameterRange> bundled() {
    String text = TextFiles.bundled(ParameterRange.class, "ranges.yaml").orElseThrow();
    return new Field("", YamlReader.parse(text, Origin.named("ranges")))
        .items().stream().map(ParameterRange::read).toList();
  }

  private static ParameterRange read(Field entry) {
    entry.allowOnly("keys", "range", "most", "with", "reason");
    List<Field> range = entry.get("range").items();
    return new ParameterRange(
        texts(entry.get("keys")),
        range.get(0).number(0.01, 1),
        range.get(1).number(1, 100),
        entry.find("most").map(most -> most.number(0, 1e12)).orElse(Double.POSITIVE_INFINITY),
        entry.find("with").map(ParameterRange::texts).orElse(List.of()),
        entry.get("reason").text());
  }

  /** The place of the range that has only this key. */
  static int placeOf(String key, List<ParameterRange> ranges) {
    return ranges.stream().map(ParameterRange::keys).toList().indexOf(List.of(key));
  }

  /** Whether its keys are a scenario's, and not a result's. */
  boolean isOfScenario() {
    return keys.get(0).matches("(machine|workload)\\..*");
  }

  private static List<String> texts(Field list) {
    return list.items().stream().map(Field::text).toList();
  }

  /** At a {@link LatinHypercube} score, which is -1 at the 10th percentile and 1 at the 90th. */
  double factor(double score) {
    return Math.pow(score < 0 ? low : high, Math.abs(score));
  }
}
