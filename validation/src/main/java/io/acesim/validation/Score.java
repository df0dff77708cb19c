package io.acesim.validation;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Documents;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** One figure's error over the rows that count. Errors are unsigned fractions of the reference. */
public record Score(
    String figure,
    String column,
    int rows,
    double meanError,
    double worstError,
    String worstRow,
    double allowedMeanError) {

  /** Empty if no row counts towards the figure. */
  static Optional<Score> of(
      String figure, String column, double allowedMeanError, List<RowResult> results) {
    List<RowResult> scored =
        results.stream().filter(row -> row.comparisons().containsKey(figure)).toList();
    ToDoubleFunction<RowResult> error =
        row -> Math.abs(requireNonNull(row.comparisons().get(figure)).error());
    double mean = scored.stream().mapToDouble(error).average().orElse(0);
    return scored.stream()
        .max(Comparator.comparingDouble(error))
        .map(
            worst ->
                new Score(
                    figure,
                    column,
                    scored.size(),
                    mean,
                    error.applyAsDouble(worst),
                    worst.id(),
                    allowedMeanError));
  }

  public boolean hasTarget() {
    return allowedMeanError != Metric.NO_TARGET;
  }

  public boolean holds() {
    return !hasTarget() || meanError <= allowedMeanError;
  }

  Map<String, Object> toData() {
    return Documents.map(
        "figure",
        figure,
        "column",
        column,
        "rows",
        rows,
        "mean",
        meanError,
        "worst",
        worstError,
        "worst_row",
        worstRow,
        "allowed_mean",
        allowedMeanError);
  }
}
