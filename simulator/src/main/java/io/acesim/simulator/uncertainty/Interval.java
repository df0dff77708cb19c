package io.acesim.simulator.uncertainty;

import io.acesim.core.input.Documents;
import java.util.List;
import java.util.Map;

/**
 * The middle 80% of a speed-up's draws, widened if need be to hold the speed-up itself.
 *
 * @param influences up to three, the largest first
 */
public record Interval(double low, double high, List<Influence> influences) {
  /** A parameter, and its share of the variance that parameters give the speed-up's logarithm. */
  public record Influence(String key, double share) {}

  public boolean contains(double speedUp) {
    return low <= speedUp && speedUp <= high;
  }

  /** The fields that it adds to a gain in JSON. */
  public Map<String, Object> toData() {
    return Documents.map(
        "interval",
        List.of(low, high),
        "depends_on",
        influences.stream()
            .map(each -> Documents.map("key", each.key(), "share", each.share()))
            .toList());
  }
}
