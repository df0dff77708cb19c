package io.acesim.sweep;

import io.acesim.report.Figure;
import io.acesim.report.Listing;
import io.acesim.sweep.space.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** The figures and tables that show a sweep's outcome, for the terminal and the pages alike. */
final class SweepFigures {
  private static final int LISTED_ROWS = 24;

  private final Sweep sweep;
  private final List<Figure> figures = new ArrayList<>();
  private final List<Listing> listings = new ArrayList<>();
  private final List<Ranking> rankings;
  private final List<SizingReport> sizings;

  /** What a shard shows: nothing that would need the other shards' points. */
  SweepFigures(Sweep sweep, Findings findings) {
    this.sweep = sweep;
    rankings = List.of();
    sizings = List.of();
    addReasons("Infeasible", findings.infeasibleRows(), findings.infeasible());
    addReasons("Failed", findings.failures(), findings.failed());
  }

  SweepFigures(
      Sweep sweep,
      List<Plot> plots,
      Findings findings,
      List<SizingReport> sizings,
      List<Row> refined) {
    this.sweep = sweep;
    this.sizings = sizings;
    for (SizingReport sizing : sizings) {
      figures.addAll(sizing.figures());
      listings.addAll(sizing.listings(sweep, refined));
    }
    for (Plot plot : plots) {
      plot.figures(findings.rows()).forEach(figure -> add(figure, plot.isTable()));
    }
    rankings = Ranking.of(sweep, findings.rows());
    for (Ranking ranking : rankings) {
      Figure tornado = ranking.toFigure();
      if (!tornado.x().texts().isEmpty()) {
        figures.add(tornado);
      }
      listings.add(ranking.toListing());
    }
    if (!findings.front().isEmpty()) {
      addFront(findings, refined);
    } else if (plots.isEmpty() && listings.isEmpty() && findings.points() <= LISTED_ROWS) {
      Map<String, Function<Row, String>> columns = mainFigures(findings.rows());
      if (!sweep.goals().constraints().columns().isEmpty()) {
        columns.put("constraints", row -> sweep.goals().feasible(row) ? "met" : "outside");
      }
      listings.add(listing("Every point", findings.rows(), findings.points(), columns));
    }
    addReasons("Infeasible", findings.infeasibleRows(), findings.infeasible());
    addReasons(
        "Failed",
        Stream.concat(
                findings.failures().stream(),
                refined.stream()
                    .filter(row -> row.failure().isPresent() && !findings.isInfeasible(row)))
            .toList(),
        findings.failed());
  }

  List<Figure> figures() {
    return figures;
  }

  List<Listing> listings() {
    return listings;
  }

  List<Ranking> rankings() {
    return rankings;
  }

  List<SizingReport> sizings() {
    return sizings;
  }

  private void add(Figure figure, boolean asTable) {
    if (asTable) {
      listings.add(figure.toListing());
    } else {
      figures.add(figure);
    }
  }

  private void addFront(Findings findings, List<Row> refined) {
    Map<String, Function<Row, String>> columns = mainFigures(findings.front());
    if (!refined.isEmpty()) {
      var cycleSeconds = new HashMap<Integer, Double>();
      refined.forEach(row -> cycleSeconds.put(row.point(), row.number(Row.TIME)));
      columns.put(
          sweep.refinedColumn(),
          row -> Listing.amount(cycleSeconds.getOrDefault(row.point(), Double.NaN), "s"));
    }
    listings.add(
        listing(
            "On the Pareto front", findings.front(), findings.onFront().cardinality(), columns));
  }

  private void addReasons(String title, List<Row> failures, int total) {
    if (!failures.isEmpty()) {
      listings.add(
          listing(title, failures, total, Map.of("error", row -> row.failure().orElse(""))));
    }
  }

  /** The time, the speed-up and whatever the goals name. */
  private Map<String, Function<Row, String>> mainFigures(List<Row> rows) {
    var wanted = new HashSet<>(List.of(Row.TIME, Row.SPEEDUP));
    wanted.addAll(sweep.goals().columns());
    var columns = new LinkedHashMap<String, Function<Row, String>>();
    for (Column column : sweep.figureColumns()) {
      if (wanted.contains(column.name())) {
        DoubleFunction<String> amount =
            Listing.amounts(
                rows.stream().map(row -> row.number(column.name())).toList(), column.unit());
        columns.put(
            column.name(),
            row ->
                row.cell(column.name()) instanceof String text && !text.isEmpty()
                    ? text
                    : amount.apply(row.number(column.name())));
      }
    }
    return columns;
  }

  private Listing listing(
      String title, List<Row> rows, int total, Map<String, Function<Row, String>> after) {
    var columns = new LinkedHashMap<String, Function<Row, String>>();
    columns.put("point", row -> String.valueOf(row.point()));
    sweep
        .settingColumns()
        .forEach(column -> columns.put(column.name(), row -> row.text(column.name())));
    String alignment =
        "l".repeat(columns.size()) + (after.containsKey("error") ? "l" : "r").repeat(after.size());
    columns.putAll(after);
    List<List<String>> lines =
        rows.stream()
            .limit(LISTED_ROWS)
            .map(row -> columns.values().stream().map(cell -> cell.apply(row)).toList())
            .toList();
    String heading =
        total > lines.size()
            ? "%s (the first %s of %s)".formatted(title, lines.size(), total)
            : title;
    return new Listing(heading, alignment, List.copyOf(columns.keySet()), lines);
  }
}
