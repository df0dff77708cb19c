package io.acesim.validation;

import java.util.Map;
import java.util.OptionalLong;

/** What the model says of one row. */
public sealed interface Prediction {
  /**
   * The row was timed.
   *
   * @param byColumn finite numbers, under the table's own result columns and in their order
   * @param neededBytes present if the row ran although acesim's memory model says that it would not
   *     fit
   */
  record Values(Map<String, Number> byColumn, OptionalLong neededBytes) implements Prediction {
    public Values(Map<String, Number> byColumn) {
      this(byColumn, OptionalLong.empty());
    }
  }

  /** The row describes something that is not modelled. */
  record Skipped(String reason) implements Prediction {}
}
