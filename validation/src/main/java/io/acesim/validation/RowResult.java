package io.acesim.validation;

import io.acesim.core.input.Documents;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * One row's prediction.
 *
 * @param machine empty if the table names none
 * @param settings in a few words
 * @param comparisons by figure name, for the figures this row counts towards
 */
public record RowResult(
    String id,
    String machine,
    String settings,
    Prediction prediction,
    Map<String, Comparison> comparisons) {
  /** A prediction beside the table's own value. */
  public record Comparison(double predicted, double reference) {
    /** As a fraction of the reference; negative when the prediction is lower. */
    public double error() {
      return predicted / reference - 1;
    }
  }

  Map<String, Object> toData() {
    Map<String, Object> data = Documents.map("id", id);
    if (prediction instanceof Prediction.Values values) {
      data.put("predicted", values.byColumn());
      values
          .neededBytes()
          .ifPresent(bytes -> data.putAll(Documents.map("fits", false, "memory_bytes", bytes)));
    } else if (prediction instanceof Prediction.Skipped skipped) {
      data.put("skipped", skipped.reason());
    }
    if (!comparisons.isEmpty()) {
      var errors = new LinkedHashMap<String, Double>();
      comparisons.forEach((figure, comparison) -> errors.put(figure, comparison.error()));
      data.put("errors", errors);
    }
    return data;
  }
}
