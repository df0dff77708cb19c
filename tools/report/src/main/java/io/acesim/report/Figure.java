package io.acesim.report;

import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/**
 * A chart of one quantity: some series, each with a value at every place on one axis.
 *
 * @param series by name; a value that is not a number is a gap
 * @param outside by series, the places whose values break a constraint
 */
public record Figure(
    Kind kind,
    String title,
    Axis x,
    Label value,
    String seriesName,
    Map<String, List<Double>> series,
    Map<String, List<Integer>> outside) {

  /** A figure with no constraints. */
  public Figure(
      Kind kind,
      String title,
      Axis x,
      Label value,
      String seriesName,
      Map<String, List<Double>> series) {
    this(kind, title, x, value, seriesName, series, Map.of());
  }

  /** How it is drawn. */
  public enum Kind {
    LINE,
    BARS,
    STACKED_BARS,
    /** A row of cells for each series. */
    HEAT,
    /** Horizontal bars from the first series to each of the others. */
    TORNADO,
    /**
     * Each value against its place's number, on logarithmic axes, with the line where they are
     * equal.
     */
    PARITY
  }

  /** A quantity's name, and its SI unit if it has one. */
  public record Label(String name, String unit) {}

  /**
   * The places along an axis.
   *
   * @param texts what each is called
   * @param numbers where each lies; empty if they are only names
   */
  public record Axis(Label label, List<String> texts, List<Double> numbers) {}

  /** The same values as a table, with a row for each place. */
  public Listing toListing() {
    var rows = new ArrayList<List<String>>();
    DoubleFunction<String> amount =
        Listing.amounts(series.values().stream().flatMap(List::stream).toList(), value.unit());
    for (String place : x.texts()) {
      var row = new ArrayList<>(List.of(place));
      series.forEach(
          (name, values) ->
              row.add(
                  (outside(name).contains(rows.size()) ? "* " : "")
                      + amount.apply(values.get(rows.size()))));
      rows.add(row);
    }
    List<String> headings =
        Stream.concat(Stream.of(x.label().name()), series.keySet().stream()).toList();
    boolean unexplained =
        !seriesName.isEmpty() && series.keySet().stream().allMatch(name -> name.matches("[\\d.]+"));
    boolean marked = series.keySet().stream().anyMatch(name -> !outside(name).isEmpty());
    return new Listing(
        title
            + (unexplained ? " (columns: " + seriesName + ")" : "")
            + (marked ? " (* outside the constraints)" : ""),
        "l" + "r".repeat(series.size()),
        headings,
        rows);
  }

  private List<Integer> outside(String name) {
    return outside.getOrDefault(name, List.of());
  }

  Map<String, Object> toData() {
    return Documents.map(
        "kind",
        Names.of(kind),
        "title",
        title,
        "x",
        Documents.map(
            "name",
            x.label().name(),
            "unit",
            x.label().unit(),
            "texts",
            x.texts(),
            "numbers",
            x.numbers()),
        "value",
        Documents.map("name", value.name(), "unit", value.unit()),
        "seriesName",
        seriesName,
        "series",
        series.entrySet().stream()
            .map(
                each ->
                    Documents.map(
                        "name",
                        each.getKey(),
                        "outside",
                        outside(each.getKey()),
                        "values",
                        each.getValue().stream().map(Report::cell).toList()))
            .toList());
  }
}
