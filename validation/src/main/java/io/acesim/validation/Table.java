package io.acesim.validation;

import io.acesim.core.input.Csv;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A CSV file with a header, as a script or a spreadsheet saves it.
 *
 * @param columns in lower case, with words joined by underscores
 */
record Table(Origin headerOrigin, List<String> columns, List<Row> rows) {
  private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?\\d+,\\d+([eE][-+]?\\d+)?");
  private static final Pattern THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2}([.,]\\d{3})+");

  /** Every table has at least four columns, so a line with fewer separators is a title. */
  private static final int LEAST_SEPARATORS = 3;

  private record Line(Origin origin, List<String> cells) {
    long filled() {
      return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }
  }

  static Table read(Path file) {
    return parse(TextFiles.read(file, FileGuard.ANY_FILE), Origin.of(file));
  }

  static Table parse(String text, Origin origin) {
    char separator = separator(text);
    List<Line> lines = withoutTitles(split(text, separator, origin));
    if (separator != ',' && hasDecimalCommas(lines)) {
      lines = lines.stream().map(Table::withDecimalPoints).toList();
    }
    if (lines.size() < 2) {
      throw origin.error("expected a header and at least one row.");
    }
    Line header = lines.get(0);
    List<String> columns = header.cells().stream().map(Table::columnName).toList();
    var seen = new HashSet<String>();
    for (String column : columns) {
      if (!column.isEmpty() && !seen.add(column)) {
        throw header.origin().error("the column \"" + column + "\" appears twice.");
      }
    }
    return new Table(
        header.origin(), columns, lines.stream().skip(1).map(line -> row(columns, line)).toList());
  }

  /** Those of {@code wanted} that this table lacks. */
  List<String> missing(List<String> wanted) {
    return wanted.stream()
        .filter(name -> !columns.contains(name.toLowerCase(Locale.ROOT)))
        .toList();
  }

  /** {@code Time (us)} is {@code time_us}. */
  private static String columnName(String heading) {
    return heading
        .toLowerCase(Locale.ROOT)
        .replaceAll("[)\\]]", "")
        .replaceAll("[\\s(\\[_-]+", "_");
  }

  /** Drops what stands above the header: lines that fill at most a third of the table's width. */
  private static List<Line> withoutTitles(List<Line> lines) {
    long width = lines.stream().mapToLong(Line::filled).max().orElse(0);
    return lines.stream().dropWhile(line -> 3 * line.filled() <= width).toList();
  }

  /** {@code 4,096} alone proves nothing, and is left to be refused as a number. */
  private static boolean hasDecimalCommas(List<Line> lines) {
    return lines.stream()
        .flatMap(line -> line.cells().stream())
        .anyMatch(
            cell -> DECIMAL_COMMA.matcher(cell).matches() && !THOUSANDS.matcher(cell).matches());
  }

  private static Line withDecimalPoints(Line line) {
    var cells = new ArrayList<String>();
    for (String cell : line.cells()) {
      if (cell.contains(".") && THOUSANDS.matcher(cell).matches()) {
        throw line.origin()
            .error(
                "\"%s\" is ambiguous in a table with decimal commas. Save it without thousands separators."
                    .formatted(cell));
      }
      cells.add(DECIMAL_COMMA.matcher(cell).matches() ? cell.replace(',', '.') : cell);
    }
    return new Line(line.origin(), cells);
  }

  /** Cells missing from the end of a line are empty. */
  private static Row row(List<String> columns, Line line) {
    var cells = new HashMap<String, String>();
    for (int i = 0; i < line.cells().size(); i++) {
      if (i < columns.size()) {
        cells.put(columns.get(i), line.cells().get(i));
      } else if (!line.cells().get(i).isEmpty()) {
        throw line.origin()
            .error(
                "found "
                    + line.cells().size()
                    + " cells under a header of "
                    + columns.size()
                    + ".");
      }
    }
    return new Row(line.origin(), cells);
  }

  private static List<Line> split(String text, char separator, Origin file) {
    var lines = new ArrayList<Line>();
    try {
      Csv.read(
          new StringReader(text),
          separator,
          file,
          (cells, origin) -> lines.add(new Line(origin, cells)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines;
  }

  /** The commonest separator in the header; cells below it may hold the others. */
  private static char separator(String text) {
    String header =
        text.lines()
            .filter(line -> count(line, commonestMark(line)) >= LEAST_SEPARATORS)
            .findFirst()
            .orElseGet(() -> text.strip().lines().findFirst().orElse(""));
    return commonestMark(header);
  }

  private static char commonestMark(String line) {
    return Stream.of(',', ';', '\t')
        .max(Comparator.comparingLong(mark -> count(line, mark)))
        .orElseThrow();
  }

  private static long count(String text, char mark) {
    return text.chars().filter(c -> c == mark).count();
  }
}
