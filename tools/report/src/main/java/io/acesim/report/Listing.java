package io.acesim.report;

import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;

/**
 * A titled table of text, for a terminal or a page.
 *
 * @param alignment an {@code l} or an {@code r} for each column
 */
public record Listing(
    String title, String alignment, List<String> headings, List<List<String>> rows) {
  /** Four significant digits, with a prefix on the unit if it takes one; a dash for no number. */
  public static String amount(double value, String unit) {
    if (!Double.isFinite(value)) {
      return "-";
    }
    return switch (unit) {
      case "s" -> Units.formatSeconds(value);
      case "B" -> Units.formatBytes(value);
      case "B/s" -> Units.formatBytesPerSecond(value);
      default -> (new BigDecimal(value, new MathContext(4)).toPlainString() + " " + unit).strip();
    };
  }

  /** Prints any of {@code values} with digits enough to show two of their spread, up to eight. */
  public static DoubleFunction<String> amounts(Collection<Double> values, String unit) {
    DoubleSummaryStatistics all =
        values.stream().mapToDouble(value -> value).filter(Double::isFinite).summaryStatistics();
    double largest = Math.max(all.getMax(), -all.getMin());
    double digits = Math.ceil(Math.log10(largest / (all.getMax() - all.getMin()))) + 2;
    if (!(digits > 4 && digits <= 8)) {
      return value -> amount(value, unit);
    }
    // The values are close, so they share the prefix of the largest.
    String[] rounded = amount(largest, unit).split(" ", 2);
    double scale =
        Math.pow(1000, Math.rint(Math.log10(largest / Double.parseDouble(rounded[0])) / 3));
    int decimals = Math.max(0, (int) digits - 1 - (int) Math.floor(Math.log10(largest / scale)));
    String suffix = rounded.length > 1 ? " " + rounded[1] : "";
    return value ->
        Double.isFinite(value) ? TextTable.fixed(value / scale, decimals) + suffix : "-";
  }

  public String toText() {
    var table = new TextTable(alignment).row(headings);
    rows.forEach(table::row);
    return title + "\n" + table;
  }

  Map<String, Object> toData() {
    return Documents.map(
        "title", title, "alignment", alignment, "headings", headings, "rows", rows);
  }
}
