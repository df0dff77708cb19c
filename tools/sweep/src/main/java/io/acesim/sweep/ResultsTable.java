package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Csv;
import io.acesim.core.output.Content;
import io.acesim.sweep.space.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A sweep's rows as CSV, with every number in its column's unit. */
public final class ResultsTable {
  /** The columns that are neither a setting nor a figure. */
  public static final List<String> OWN_COLUMNS =
      List.of("point", "feasible", "pareto", "collective_limit", "error");

  private ResultsTable() {}

  /** The figure under a heading, with its unit if this release knows one. */
  public static Column figure(String heading) {
    return Metric.COLUMNS.stream()
        .filter(column -> column.name().equals(heading))
        .findFirst()
        .orElse(new Column(heading, ""));
  }

  /** The figure in a cell that is not empty. */
  public static double number(String cell) {
    return cell.equals("true") ? 1 : cell.equals("false") ? 0 : Double.parseDouble(cell);
  }

  /** {@code extra} has more columns, which follow the settings. */
  static Content of(
      Sweep sweep, List<Column> figures, Batch batch, Map<String, Function<Row, Object>> extra) {
    var columns = new LinkedHashMap<String, Function<Row, Object>>();
    columns.put("point", Row::point);
    sweep
        .settingColumns()
        .forEach(column -> columns.put(column.name(), row -> setting(row, column.name())));
    columns.putAll(extra);
    figures.forEach(column -> columns.put(column.name(), row -> row.cell(column.name())));
    columns.put("collective_limit", Row::limit);
    columns.put("error", row -> row.failure().orElse(""));
    return Content.text(
        out -> {
          out.write(Csv.line(List.copyOf(columns.keySet())));
          try {
            batch.forEach((row, outcome) -> writeLine(out, columns.values(), row));
          } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
          }
        });
  }

  /** A variant's name is text, whatever it looks like. */
  private static Object setting(Row row, String column) {
    return column.equals(Row.VARIANT) ? row.text(column) : row.cell(column);
  }

  private static void writeLine(Writer out, Collection<Function<Row, Object>> columns, Row row) {
    try {
      out.write(Csv.line(columns.stream().map(column -> wholeIfItIs(column.apply(row))).toList()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Object wholeIfItIs(Object cell) {
    return cell instanceof Double value && value == Math.rint(value) && Math.abs(value) < 1e15
        ? (Object) value.longValue()
        : cell;
  }
}
