package io.acesim.sweep;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.probe.Probes;
import io.acesim.report.Figure;
import io.acesim.sweep.space.Column;
import io.acesim.sweep.space.Conditions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One entry under {@code plots}: which rows to draw, and how. */
final class Plot {
  private static final String BREAKDOWN = "breakdown";
  private static final List<String> FORMS = List.of("line", "bars", "heat", "table", "timeline");
  private static final List<String> COMPONENTS =
      List.of(Probes.UNITS, Probes.CACHE, Probes.NOC, Probes.HBM, Probes.FABRIC, "endpoint.fsms");

  private final Sweep sweep;
  private final String form;
  private final Optional<String> title;
  private final Conditions where;
  private final List<Column> values = new ArrayList<>();
  private final List<String> components = new ArrayList<>();

  /** The settings within one figure: the one along its axis, and perhaps the one of its series. */
  private final List<Column> drawn = new ArrayList<>();

  private Plot(Field field, Sweep sweep) {
    this.sweep = sweep;
    field.allowOnly(
        Stream.concat(FORMS.stream(), Stream.of("title", "where", "x", "series")).toList());
    List<String> forms = FORMS.stream().filter(key -> field.find(key).isPresent()).toList();
    if (forms.size() != 1) {
      throw field.error("give exactly one of " + String.join(", ", FORMS) + ".");
    }
    form = forms.get(0);
    title = field.find("title").map(Field::text);
    where =
        field
            .find("where")
            .map(given -> Conditions.read(given, sweep.settingColumns()))
            .orElse(Conditions.NONE);
    if (form.equals("timeline")) {
      field
          .allowOnly(form, "title", "where")
          .get(form)
          .items()
          .forEach(item -> components.add(item.choice(COMPONENTS)));
    } else {
      readPivot(field);
    }
  }

  /** Reads and checks every plot of a sweep. */
  static List<Plot> all(Sweep sweep) {
    Optional<Field> plots = sweep.file().find("plots");
    if (plots.isPresent() && (!sweep.isGrid() || sweep.size() > Findings.ROW_LIMIT)) {
      throw plots.get().error("these need a grid of at most " + Findings.ROW_LIMIT + " points.");
    }
    return plots.map(Field::items).orElse(List.of()).stream()
        .map(field -> new Plot(field, sweep))
        .toList();
  }

  boolean isTable() {
    return form.equals("table");
  }

  /** A figure for each combination of the axes that it does not draw. */
  List<Figure> figures(List<Row> all) {
    List<Row> rows = all.stream().filter(row -> where.hold(row::cell)).toList();
    List<String> undrawn =
        sweep.axes().stream()
            .filter(axis -> drawn.stream().noneMatch(column -> column.name().equals(axis)))
            .filter(axis -> rows.stream().map(row -> row.text(axis)).distinct().count() > 1)
            .toList();
    var figures = new ArrayList<Figure>();
    grouped(rows, row -> undrawn.stream().map(row::text).toList())
        .forEach(
            (facet, some) -> {
              String name =
                  title.orElse(
                      values.size() == 1
                          ? values.get(0).name()
                          : values.isEmpty() ? form : BREAKDOWN);
              String heading = facet.isEmpty() ? name : name + ": " + String.join(", ", facet);
              if (!values.isEmpty()) {
                figures.add(pivot(heading, some));
              } else if (some.get(0).failure().isEmpty()) {
                figures.add(
                    LoadPlot.of(
                        heading,
                        sweep.scenario(some.get(0)),
                        some.get(0).number(Row.TIME),
                        components));
              }
            });
    if (values.isEmpty() || values.equals(Metric.BREAKDOWN)) {
      dropSeriesThatAreAlwaysZero(figures);
    }
    return figures;
  }

  /** The figures keep the same series, so that each has one colour throughout. */
  private static void dropSeriesThatAreAlwaysZero(List<Figure> figures) {
    Set<String> used =
        figures.stream()
            .flatMap(figure -> figure.series().entrySet().stream())
            .filter(series -> series.getValue().stream().anyMatch(value -> value != 0))
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    figures.forEach(figure -> figure.series().keySet().retainAll(used));
  }

  private void readPivot(Field field) {
    List<Column> axes =
        sweep.settingColumns().stream()
            .filter(column -> sweep.axes().contains(column.name()))
            .toList();
    Field x = field.get("x");
    drawn.add(Column.find(axes, x.text(), x));
    Field value = field.get(form);
    if (value.node() instanceof Node.Sequence) {
      value.items().forEach(item -> values.add(Column.find(sweep.columns(), item.text(), item)));
    } else if (value.text().equals(BREAKDOWN)) {
      values.addAll(Metric.BREAKDOWN);
    } else {
      values.add(Column.find(sweep.columns(), value.text(), value));
    }
    if (values.stream().map(Column::unit).distinct().count() != 1) {
      throw value.error("name one column, or several with the same unit.");
    }
    field
        .find("series")
        .ifPresent(
            series -> {
              if (values.size() > 1 || series.text().equals(x.text())) {
                throw series.error("must differ from x, and goes with a single column.");
              }
              drawn.add(Column.find(axes, series.text(), series));
            });
  }

  private Figure pivot(String heading, List<Row> rows) {
    Column x = drawn.get(0);
    List<Row> places = new ArrayList<>();
    grouped(rows, row -> row.text(x.name())).values().forEach(same -> places.add(same.get(0)));
    boolean numeric = places.stream().noneMatch(row -> Double.isNaN(row.number(x.name())));
    if (numeric) {
      places.sort(Comparator.comparingDouble(row -> row.number(x.name())));
    }
    List<String> texts = places.stream().map(row -> row.text(x.name())).toList();
    var series = new LinkedHashMap<String, List<Double>>();
    var outside = new HashMap<String, List<Integer>>();
    if (drawn.size() > 1) {
      grouped(rows, row -> row.text(drawn.get(1).name()))
          .forEach(
              (name, some) -> {
                series.put(name, along(texts, some, values.get(0)));
                outside.put(name, outside(texts, some));
              });
    } else {
      for (Column value : values) {
        series.put(value.name(), along(texts, rows, value));
        outside.put(value.name(), outside(texts, rows));
      }
    }
    return new Figure(
        switch (form) {
          case "line" -> Figure.Kind.LINE;
          case "heat" -> Figure.Kind.HEAT;
          default -> values.size() > 1 ? Figure.Kind.STACKED_BARS : Figure.Kind.BARS;
        },
        heading,
        new Figure.Axis(
            new Figure.Label(x.name(), x.unit()),
            texts,
            numeric ? places.stream().map(row -> row.number(x.name())).toList() : List.of()),
        new Figure.Label(values.size() == 1 ? values.get(0).name() : "", values.get(0).unit()),
        drawn.size() > 1 ? drawn.get(1).name() : "",
        series,
        outside);
  }

  /** The places whose rows ran, and break a constraint. */
  private List<Integer> outside(List<String> places, List<Row> rows) {
    return rows.stream()
        .filter(row -> row.failure().isEmpty() && !sweep.goals().feasible(row))
        .map(row -> places.indexOf(row.text(drawn.get(0).name())))
        .toList();
  }

  private List<Double> along(List<String> places, List<Row> rows, Column value) {
    var byPlace = new HashMap<String, Double>();
    rows.forEach(row -> byPlace.put(row.text(drawn.get(0).name()), row.number(value.name())));
    return places.stream().map(place -> byPlace.getOrDefault(place, Double.NaN)).toList();
  }

  private static <K> Map<K, List<Row>> grouped(List<Row> rows, Function<Row, K> key) {
    return rows.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }
}
