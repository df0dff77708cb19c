package io.acesim.validation;

import java.util.List;
import java.util.function.Supplier;

/** One layout of reference table. Register an implementation in {@link TableKinds}. */
interface TableKind {
  String name();

  /** The columns a table must have to be of this kind. Columns match in any letter case. */
  List<String> requiredColumns();

  List<Metric> figures();

  /** What is assumed where this table's columns are silent, for the user to read. */
  default List<String> assumptions(Table table) {
    return List.of();
  }

  /**
   * The machine keys that calibration fits to it; none unless it holds measurements of a machine.
   */
  default List<FitParameter> fitParameters() {
    return List.of();
  }

  /**
   * Reads a row's settings, never its results, and refuses bad cells. Every row is read before any
   * is simulated; the simulation returned may then run on any thread.
   */
  Supplier<Prediction> read(Row row);
}
