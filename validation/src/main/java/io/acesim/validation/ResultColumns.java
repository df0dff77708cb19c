package io.acesim.validation;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a table's measured times in whatever unit it has them, so that none is dropped unseen. */
final class ResultColumns {
  private static final Map<String, Integer> POWERS_OF_TEN =
      Map.of(
          "s", 0, "sec", 0, "seconds", 0, "ms", -3, "us", -6, "µs", -6, "μs", -6, "usec", -6, "ns",
          -9);
  private static final Pattern TIMED =
      Pattern.compile("(.+)_(" + String.join("|", POWERS_OF_TEN.keySet()) + ")");
  private static final Pattern MEASURED =
      Pattern.compile("(.*_)?(time|runtime|latency|duration|elapsed|measured|iteration)(_.*)?");

  private ResultColumns() {}

  /** The table with each result under the name that its kind knows. */
  static Table found(Table given, TableKind kind, List<String> notes) {
    List<String> results =
        kind.figures().stream()
            .map(figure -> figure.column().toLowerCase(Locale.ROOT))
            .distinct()
            .toList();
    Table table = given;
    for (String result : given.missing(results)) {
      Matcher wanted = TIMED.matcher(result);
      if (!wanted.matches()) {
        continue;
      }
      for (String column : given.columns()) {
        Matcher other = TIMED.matcher(column);
        if (other.matches() && other.group(1).equals(wanted.group(1))) {
          table = converted(table, column, result, power(other) - power(wanted));
          break;
        }
      }
      for (String column : table.columns().contains(result) ? List.<String>of() : given.columns()) {
        if (column.equals(wanted.group(1))
            || (results.size() == 1
                && given.columns().contains("machine")
                && !kind.requiredColumns().contains(column)
                && MEASURED.matcher(column).matches())) {
          throw given
              .headerOrigin()
              .error(
                  "the column \"%s\" would not be read. If it is the measured time, head it %s, or the same with its own unit."
                      .formatted(column, result));
        }
      }
    }
    if (table.missing(results).size() == results.size()) {
      notes.add(
          "The table has no column %s, so nothing is compared."
              .formatted(String.join(" or ", results)));
    }
    return table;
  }

  private static int power(Matcher timed) {
    return POWERS_OF_TEN.getOrDefault(timed.group(2), 0);
  }

  private static Table converted(Table table, String from, String to, int power) {
    return new Table(
        table.headerOrigin(),
        Stream.concat(table.columns().stream(), Stream.of(to)).toList(),
        table.rows().stream()
            .map(
                row -> {
                  var cells = new HashMap<>(row.cells());
                  row.find(from)
                      .map(cell -> BigDecimal.valueOf(cell.number(0, 1e15)).movePointRight(power))
                      .ifPresent(value -> cells.put(to, value.toPlainString()));
                  return new Row(row.origin(), cells);
                })
            .toList());
  }
}
