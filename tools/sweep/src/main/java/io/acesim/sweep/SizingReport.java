package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Csv;
import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.report.Figure;
import io.acesim.report.Listing;
import io.acesim.report.TextTable;
import io.acesim.sweep.space.Column;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A sizing as sentences, tables, figures and data. */
record SizingReport(Sizing sizing) {
  private static final int MOST_LISTED = 24;

  /** Every design of every variant, as {@code designs.csv} has them. */
  static Content table(List<SizingReport> reports) {
    var text = new StringBuilder();
    for (SizingReport report : reports) {
      for (Sizing.Judged design : report.sizing.designs) {
        Map<String, Object> cells = report.cells(design);
        text.append(text.isEmpty() ? Csv.line(List.copyOf(cells.keySet())) : "")
            .append(Csv.line(cells.values().stream().map(ResultsTable::wholeIfItIs).toList()));
      }
    }
    return Content.of(text.toString());
  }

  /** What was chosen, and the cliff that is nearest to it. */
  String summary() {
    String lead = sizing.variant.isEmpty() ? "" : "With " + sizing.variant + ": ";
    if (sizing.chosen.isEmpty()) {
      return lead + "No design runs every workload within the constraints.";
    }
    Sizing.Judged chosen = sizing.chosen.get();
    SizingGoal goal = sizing.goal;
    boolean several = chosen.slowdowns().size() > 1;
    String target =
        "within %s of %s"
            .formatted(
                percent(goal.within()),
                !several
                    ? "the best time"
                    : goal.by() == SizingGoal.By.WORST
                        ? "every workload's best time"
                        : "the workloads' best times on average");
    String choice =
        sizing.suffices(chosen)
            ? "The least %s that is %s".formatted(goal.cost().name(), target)
            : "No feasible design is %s. The fastest".formatted(target);
    return "%s%s is %s, at %s. It is %s slower%s. %s"
        .formatted(
            lead,
            choice,
            IntStream.range(0, goal.sized().size())
                .mapToObj(i -> goal.sized().get(i).name() + " " + chosen.values().get(i))
                .collect(Collectors.joining(", ")),
            Listing.amount(chosen.cost(), goal.cost().unit()),
            percent(chosen.slowdown(SizingGoal.By.WORST) - 1),
            several
                ? " on %s, and %s on average"
                    .formatted(chosen.slowest(), percent(chosen.slowdown(SizingGoal.By.MEAN) - 1))
                : "",
            nearestCliff())
        .strip();
  }

  /** {@code refined} are rows at a finer fidelity, if there are any. */
  List<Listing> listings(Sweep sweep, List<Row> refined) {
    return sizing.chosen.stream()
        .flatMap(chosen -> Stream.of(workloads(chosen, sweep, refined), margins(), front()))
        .filter(listing -> !listing.rows().isEmpty())
        .toList();
  }

  /** Each workload's slowdown along each axis, through the chosen design. */
  List<Figure> figures() {
    var figures = new ArrayList<Figure>();
    for (Sizing.Margin margin : sizing.margins()) {
      Column axis = margin.axis();
      List<Sizing.Judged> line = sizing.along(axis);
      List<Sizing.Neighbour> places =
          line.stream().map(each -> sizing.neighbour(axis, each)).toList();
      var series = new LinkedHashMap<String, List<Double>>();
      for (Sizing.Judged design : line) {
        design
            .slowdowns()
            .forEach(
                (workload, slowdown) ->
                    series
                        .computeIfAbsent(named(workload), unused -> new ArrayList<>())
                        .add(slowdown));
      }
      figures.add(
          new Figure(
              Figure.Kind.LINE,
              titled("Around the chosen %s of %s".formatted(axis.name(), margin.chosen().value())),
              new Figure.Axis(
                  new Figure.Label(axis.name(), axis.unit()),
                  places.stream().map(Sizing.Neighbour::value).toList(),
                  places.stream().map(Sizing.Neighbour::number).toList()),
              new Figure.Label("time over the best", ""),
              String.join(", ", sizing.goal.across()),
              series));
    }
    return figures;
  }

  Map<String, Object> toData() {
    Map<String, Object> data = Documents.map("variant", sizing.variant, "summary", summary());
    sizing.chosen.ifPresent(
        chosen -> {
          var design = new LinkedHashMap<String, Object>();
          sizing
              .goal
              .sized()
              .forEach(axis -> design.put(axis.name(), chosen.values().get(design.size())));
          data.putAll(
              Documents.map(
                  "chosen", design,
                  "points", chosen.rows().values().stream().map(Row::point).toList(),
                  "cost", chosen.cost(),
                  "slowdown", sizing.slowdown(chosen),
                  "within", sizing.suffices(chosen),
                  "margins", sizing.margins().stream().map(SizingReport::toData).toList()));
        });
    return data;
  }

  private static Map<String, Object> toData(Sizing.Margin margin) {
    Map<String, Object> data =
        Documents.map("key", margin.axis().name(), "holds_to", toData(margin.last()));
    margin.cliff().ifPresent(cliff -> data.put("cliff", toData(cliff)));
    return data;
  }

  private static Map<String, Object> toData(Sizing.Neighbour place) {
    Map<String, Object> data = Documents.map("value", place.value(), "workload", place.workload());
    if (Double.isFinite(place.slowdown())) {
      data.put("slowdown", place.slowdown());
    }
    return data;
  }

  private Map<String, Object> cells(Sizing.Judged design) {
    var cells = new LinkedHashMap<String, Object>();
    sizing
        .goal
        .sized()
        .forEach(axis -> cells.put(axis.name(), Column.cell(design.values().get(cells.size()))));
    if (!sizing.variant.isEmpty()) {
      cells.put(Row.VARIANT, sizing.variant);
    }
    cells.put(sizing.goal.cost().name(), finite(design.cost()));
    cells.put("worst_slowdown", finite(design.slowdown(SizingGoal.By.WORST)));
    cells.put("mean_slowdown", finite(design.slowdown(SizingGoal.By.MEAN)));
    cells.put("slowest_workload", design.slowest());
    cells.put("feasible", design.feasible());
    cells.put("chosen", sizing.chosen.equals(Optional.of(design)));
    return cells;
  }

  /** Nearest by the ratio of its value to the chosen one, and of equals the steepest. */
  private String nearestCliff() {
    List<Sizing.Margin> margins = sizing.margins();
    return margins.stream()
        .filter(margin -> margin.cliff().isPresent())
        .min(
            Comparator.<Sizing.Margin>comparingDouble(
                    margin ->
                        Math.abs(
                            Math.log(
                                margin.cliff().orElseThrow().number() / margin.chosen().number())))
                .thenComparingDouble(margin -> -margin.cliff().orElseThrow().slowdown()))
        .map(
            margin ->
                "The nearest cliff is in %s, between %s and %s (%s)."
                    .formatted(
                        margin.axis().name(),
                        margin.last().value(),
                        margin.cliff().orElseThrow().value(),
                        loss(margin.cliff().orElseThrow())))
        .orElse(margins.isEmpty() ? "" : "No parameter meets a cliff among the values swept.");
  }

  private Listing workloads(Sizing.Judged chosen, Sweep sweep, List<Row> refined) {
    var columns = new LinkedHashMap<String, Function<Row, String>>();
    columns.put("point", row -> String.valueOf(row.point()));
    sizing.goal.across().forEach(axis -> columns.put(axis, row -> row.text(axis)));
    if (chosen.rows().values().stream().anyMatch(row -> !row.text(Row.LAYOUT).isEmpty())) {
      columns.put(Row.LAYOUT, row -> row.text(Row.LAYOUT));
    }
    int texts = columns.size();
    columns.put(Row.TIME, row -> Listing.amount(row.number(Row.TIME), "s"));
    columns.put(
        "over its best",
        row -> percent(requireNonNull(chosen.slowdowns().get(sizing.goal.workload(row))) - 1));
    if (!sizing.variant.isEmpty()) {
      columns.put(Row.SPEEDUP, row -> Listing.amount(row.number(Row.SPEEDUP), ""));
    }
    if (!refined.isEmpty()) {
      columns.put(
          sweep.refinedColumn(),
          row ->
              refined.stream()
                  .filter(again -> again.point() == row.point())
                  .map(again -> Listing.amount(again.number(Row.TIME), "s"))
                  .findFirst()
                  .orElse("-"));
    }
    return new Listing(
        titled("The chosen design"),
        "l".repeat(texts) + "r".repeat(columns.size() - texts),
        List.copyOf(columns.keySet()),
        chosen.rows().values().stream()
            .map(row -> columns.values().stream().map(cell -> cell.apply(row)).toList())
            .toList());
  }

  private Listing margins() {
    var rows = new ArrayList<List<String>>();
    for (Sizing.Margin margin : sizing.margins()) {
      boolean moves = !margin.last().equals(margin.chosen());
      rows.add(
          List.of(
              margin.axis().name(),
              margin.chosen().value(),
              moves ? margin.last().value() : "no further",
              moves ? loss(margin.last()) : "",
              margin.cliff().map(Sizing.Neighbour::value).orElse("not reached"),
              margin.cliff().map(SizingReport::loss).orElse("")));
    }
    return new Listing(
        titled(
            "How far each parameter can go before a workload slows by over "
                + percent(sizing.goal.cliff())),
        "lrrlrl",
        List.of("parameter", "chosen", "holds to", "there", "cliff at", "there"),
        rows);
  }

  private Listing front() {
    var headings = new ArrayList<>(sizing.goal.sized().stream().map(Column::name).toList());
    boolean several = !sizing.goal.across().isEmpty();
    headings.addAll(
        several
            ? List.of(sizing.goal.cost().name(), "mean", "worst", "on", "")
            : List.of(sizing.goal.cost().name(), "slower", ""));
    List<Sizing.Judged> front = sizing.front();
    int first =
        Math.max(
            0,
            Math.min(
                front.size() - MOST_LISTED,
                front.indexOf(sizing.chosen.orElseThrow()) - MOST_LISTED / 2));
    var rows = new ArrayList<List<String>>();
    for (Sizing.Judged design : front.subList(first, Math.min(front.size(), first + MOST_LISTED))) {
      var row = new ArrayList<>(design.values());
      row.add(Listing.amount(design.cost(), sizing.goal.cost().unit()));
      row.add(percent(design.slowdown(SizingGoal.By.MEAN) - 1));
      if (several) {
        row.addAll(List.of(percent(design.slowdown(SizingGoal.By.WORST) - 1), design.slowest()));
      }
      row.add(sizing.chosen.equals(Optional.of(design)) ? "chosen" : "");
      rows.add(row);
    }
    return new Listing(
        titled(
            "The cheapest design for each slowdown"
                + (rows.size() < front.size()
                    ? " (%s of %s)".formatted(rows.size(), front.size())
                    : "")),
        "r".repeat(sizing.goal.sized().size()) + (several ? "rrrll" : "rrl"),
        headings,
        rows);
  }

  private String titled(String title) {
    return sizing.variant.isEmpty() ? title : title + ", with " + sizing.variant;
  }

  private static String loss(Sizing.Neighbour place) {
    return Double.isFinite(place.slowdown())
        ? "%s is %s slower".formatted(named(place.workload()), percent(place.slowdown() - 1))
        : named(place.workload()) + " has no result";
  }

  private static String named(String workload) {
    return workload.isEmpty() ? "the step" : workload;
  }

  private static String percent(double share) {
    return TextTable.fixed(100 * share, 1).replaceFirst("\\.0$", "") + "%";
  }

  private static Object finite(double value) {
    return Double.isFinite(value) ? (Object) value : "";
  }
}
