package io.acesim.sweep;

import io.acesim.core.input.Documents;
import io.acesim.report.Figure;
import io.acesim.report.Listing;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.sweep.space.Column;
import io.acesim.sweep.space.OneAtATime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;

/**
 * The keys of a sensitivity run, in order of how far each moves one variant's figure.
 *
 * @param variant empty if the sweep has none
 * @param centre the figure with nothing changed
 */
record Ranking(String variant, Column figure, double centre, List<Influence> influences) {
  private static final int SHOWN = 12;

  /** A key's value and the figure that it gives. */
  record Extreme(String value, double figure) {}

  /** The least and the most that a key gave, counting the unchanged scenario. */
  record Influence(String key, Extreme least, Extreme most, String source) {
    double swing() {
      return most.figure() - least.figure();
    }
  }

  /** Ranks the speed-up of each variant that is not a baseline, or else the time of each. */
  static List<Ranking> of(Sweep sweep, List<Row> rows) {
    if (!sweep.isSensitivity()) {
      return List.of();
    }
    List<Row> centres =
        rows.stream().filter(row -> row.point() < sweep.variants().count()).toList();
    List<Row> rivals =
        centres.stream().filter(row -> !sweep.baselinesOf(0).contains(row.point())).toList();
    boolean relative = !rivals.isEmpty() && !sweep.baselinesOf(0).isEmpty();
    Column figure = relative ? new Column(Row.SPEEDUP, "") : new Column(Row.TIME, "s");
    return (relative ? rivals : centres)
        .stream()
            .filter(centre -> centre.figures().containsKey(figure.name()))
            .map(centre -> around(centre, figure, sources(sweep, centre), rows))
            .toList();
  }

  Figure toFigure() {
    List<Influence> top = top();
    var series = new LinkedHashMap<String, List<Double>>();
    series.put("unchanged", top.stream().map(unused -> centre).toList());
    series.put("least", top.stream().map(each -> each.least().figure()).toList());
    series.put("most", top.stream().map(each -> each.most().figure()).toList());
    var keys =
        new Figure.Axis(
            new Figure.Label(OneAtATime.KEY, ""),
            top.stream().map(Influence::key).toList(),
            List.of());
    return new Figure(
        Figure.Kind.TORNADO,
        title(),
        keys,
        new Figure.Label(figure.name(), figure.unit()),
        "",
        series);
  }

  Listing toListing() {
    DoubleFunction<String> amount =
        Listing.amounts(
            top().stream()
                .flatMap(each -> Stream.of(each.least().figure(), each.most().figure()))
                .toList(),
            figure.unit());
    return new Listing(
        title(),
        "lrrrrl",
        List.of("key", "least", "at", "most", "at", "source of its own value"),
        top().stream()
            .map(
                each ->
                    List.of(
                        each.key(),
                        amount.apply(each.least().figure()),
                        each.least().value(),
                        amount.apply(each.most().figure()),
                        each.most().value(),
                        each.source()))
            .toList());
  }

  Map<String, Object> toData() {
    return Documents.map(
        "variant",
        variant,
        "column",
        figure.name(),
        "unchanged",
        centre,
        "keys",
        influences.stream()
            .map(
                each ->
                    Documents.map(
                        "key",
                        each.key(),
                        "least",
                        each.least().figure(),
                        "most",
                        each.most().figure()))
            .toList());
  }

  private List<Influence> top() {
    return influences.stream().filter(each -> each.swing() > 0).limit(SHOWN).toList();
  }

  private String title() {
    return "%s moves %s%s from %s"
        .formatted(
            top().isEmpty() ? "No key" : "What",
            variant.isEmpty() ? "" : variant + "'s ",
            figure.name(),
            Listing.amount(centre, figure.unit()));
  }

  private static Ranking around(
      Row centre, Column figure, Map<String, String> sources, List<Row> rows) {
    var unchanged = new Extreme("its own", centre.number(figure.name()));
    var byKey = new LinkedHashMap<String, List<Extreme>>();
    for (Row row : rows) {
      if (!row.equals(centre)
          && row.text(Row.VARIANT).equals(centre.text(Row.VARIANT))
          && row.figures().containsKey(figure.name())) {
        byKey
            .computeIfAbsent(
                row.text(OneAtATime.KEY), unused -> new ArrayList<>(List.of(unchanged)))
            .add(new Extreme(row.text(OneAtATime.VALUE), row.number(figure.name())));
      }
    }
    Comparator<Extreme> order = Comparator.comparingDouble(Extreme::figure);
    var influences = new ArrayList<Influence>();
    byKey.forEach(
        (key, tried) ->
            influences.add(
                new Influence(
                    key,
                    Collections.min(tried, order),
                    Collections.max(tried, order),
                    source(key, sources))));
    influences.sort(Comparator.comparingDouble(Influence::swing).reversed());
    return new Ranking(centre.text(Row.VARIANT), figure, unchanged.figure(), influences);
  }

  /** Where each key's value comes from. */
  private static Map<String, String> sources(Sweep sweep, Row row) {
    var files = new LinkedHashSet<Path>();
    var sources = new LinkedHashMap<String, String>();
    ScenarioAccess.guarded(sweep.scenario(row), files::add)
        .explain()
        .forEach(each -> sources.put(each.key(), sweep.withRelativePaths(each.source(), files)));
    return sources;
  }

  private static String source(String key, Map<String, String> sources) {
    return sources.entrySet().stream()
        .filter(source -> (key + ".").startsWith(source.getKey() + "."))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("");
  }
}
