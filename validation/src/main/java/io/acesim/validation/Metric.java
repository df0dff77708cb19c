package io.acesim.validation;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A result that is scored.
 *
 * @param counts which rows are scored, of those that have a reference value
 * @param allowedMeanError the target, as a fraction; {@link #NO_TARGET} if it is only reported
 * @param measured a row's own value
 */
record Metric(
    String name,
    String column,
    Predicate<Row> counts,
    double allowedMeanError,
    Function<Row, Optional<Double>> measured) {
  static final double NO_TARGET = 0;

  /** One that stands in a column of the table. */
  Metric(String name, String column, Predicate<Row> counts, double allowedMeanError) {
    this(name, column, counts, allowedMeanError, row -> cell(row, column));
  }

  static Optional<Double> cell(Row row, String column) {
    return row.find(column).map(cell -> cell.number(0, Long.MAX_VALUE)).filter(value -> value > 0);
  }

  /** The table's own value, if this row counts and has one that an error can be relative to. */
  Optional<Double> reference(Row row) {
    return measured.apply(row).filter(value -> counts.test(row));
  }
}
