package io.acesim.validation;

import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * One line of a table. Refusals from its cells name the file, line and column.
 *
 * @param cells stripped text by lower-case column name
 * @param guard is asked about the files that its cells name
 */
record Row(Origin origin, Map<String, String> cells, FileGuard guard) {
  Row(Origin origin, Map<String, String> cells) {
    this(origin, cells, FileGuard.MISSING);
  }

  /** The {@code id} cell, or the line number where there is none. */
  String id() {
    return find("id").map(Field::text).orElse("line " + origin.line());
  }

  /** A cell that must be filled: reading an empty or absent one is refused. */
  Field get(String column) {
    return new Field(column, new Node.Scalar(text(column), false, origin), guard);
  }

  /** A cell, unless it is empty or the table has no such column. */
  Optional<Field> find(String column) {
    return text(column).isEmpty() ? Optional.empty() : Optional.of(get(column));
  }

  /** A cell's text; empty if the table has no such column. */
  String text(String column) {
    return cells.getOrDefault(column.toLowerCase(Locale.ROOT), "");
  }
}
