package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.sweep.space.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** One variant's designs, each judged on all the workloads, and the one that its goal chooses. */
final class Sizing {
  /**
   * One design's rows.
   *
   * @param values of the sized axes
   * @param slowdowns by workload, over the best time that any design gives it; infinite for one
   *     that did not run
   * @param cost the most on any workload
   * @param feasible whether every workload runs on it, and meets the constraints
   */
  record Judged(
      List<String> values,
      Map<String, Row> rows,
      Map<String, Double> slowdowns,
      double cost,
      boolean feasible) {
    String slowest() {
      return Collections.max(slowdowns.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    double slowdown(SizingGoal.By by) {
      return by == SizingGoal.By.WORST
          ? Collections.max(slowdowns.values())
          : Math.exp(slowdowns.values().stream().mapToDouble(Math::log).average().orElseThrow());
    }
  }

  /**
   * A design that differs from the chosen one along one axis.
   *
   * @param slowdown against the chosen design, of the {@code workload} that loses most
   */
  record Neighbour(String value, double number, String workload, double slowdown) {}

  /**
   * How far one parameter can move, with the others as chosen.
   *
   * @param last the furthest value before the cliff, which may be the chosen one
   * @param cliff the next value; empty if the sweep ends first
   */
  record Margin(Column axis, Neighbour chosen, Neighbour last, Optional<Neighbour> cliff) {}

  final SizingGoal goal;

  /** Empty if the sweep has none. */
  final String variant;

  final List<Judged> designs;

  /** The cheapest that is fast enough, or else the fastest; empty if none is feasible. */
  final Optional<Judged> chosen;

  private Sizing(Sweep sweep, SizingGoal goal, List<Row> rows) {
    this.goal = goal;
    variant = rows.get(0).text(Row.VARIANT);
    var bestSeconds = new LinkedHashMap<String, Double>();
    var byDesign = new LinkedHashMap<List<String>, Map<String, Row>>();
    for (Row row : rows) {
      bestSeconds.merge(goal.workload(row), seconds(row), Math::min);
      byDesign
          .computeIfAbsent(goal.design(row), unused -> new LinkedHashMap<>())
          .put(goal.workload(row), row);
    }
    designs =
        byDesign.entrySet().stream()
            .map(each -> judged(sweep, each.getKey(), each.getValue(), bestSeconds))
            .toList();
    Comparator<Judged> fastest = Comparator.comparingDouble(this::slowdown);
    Comparator<Judged> cheapest = Comparator.comparingDouble(Judged::cost);
    chosen =
        designs.stream()
            .filter(this::suffices)
            .min(cheapest.thenComparing(fastest))
            .or(
                () ->
                    designs.stream().filter(Judged::feasible).min(fastest.thenComparing(cheapest)));
  }

  /** One for each variant that is not a baseline, or else for each. */
  static List<Sizing> of(Sweep sweep, SizingGoal goal, List<Row> rows) {
    int count = sweep.variants().count();
    List<Integer> baselines = sweep.variants().baselines();
    return IntStream.range(0, count)
        .filter(variant -> !baselines.contains(variant) || Set.copyOf(baselines).size() == count)
        .mapToObj(
            variant ->
                new Sizing(
                    sweep,
                    goal,
                    rows.stream().filter(row -> row.point() % count == variant).toList()))
        .toList();
  }

  double slowdown(Judged design) {
    return design.slowdown(goal.by());
  }

  boolean suffices(Judged design) {
    return design.feasible() && slowdown(design) <= 1 + goal.within();
  }

  /** The feasible designs that no other beats on both cost and slowdown, cheapest first. */
  List<Judged> front() {
    var front = new Pareto<Judged>();
    designs.stream()
        .filter(Judged::feasible)
        .forEach(each -> front.add(List.of(each.cost(), slowdown(each)), each));
    return front.front();
  }

  /** For each sized axis of numbers, downwards; or upwards for a time, of which more is worse. */
  List<Margin> margins() {
    var margins = new ArrayList<Margin>();
    for (Column axis : goal.sized()) {
      List<Judged> line = new ArrayList<>(along(axis));
      if (line.isEmpty()) {
        continue;
      } else if (!axis.unit().equals("s")) {
        Collections.reverse(line);
      }
      List<Neighbour> onward =
          line.stream()
              .skip(line.indexOf(chosen.orElseThrow()))
              .map(each -> neighbour(axis, each))
              .toList();
      int safe =
          (int) onward.stream().takeWhile(each -> each.slowdown() <= 1 + goal.cliff()).count();
      margins.add(
          new Margin(
              axis, onward.get(0), onward.get(safe - 1), onward.stream().skip(safe).findFirst()));
    }
    return margins;
  }

  /**
   * The designs that are as chosen on every other axis, in ascending order on this one; none unless
   * its values are numbers.
   */
  List<Judged> along(Column axis) {
    if (chosen.isEmpty()) {
      return List.of();
    }
    int own = goal.sized().indexOf(axis);
    List<String> centre = chosen.get().values();
    List<Judged> line =
        designs.stream()
            .filter(
                each ->
                    IntStream.range(0, centre.size())
                        .allMatch(i -> i == own || each.values().get(i).equals(centre.get(i))))
            .sorted(Comparator.comparingDouble(each -> number(axis, each)))
            .toList();
    return line.stream().anyMatch(each -> Double.isNaN(number(axis, each))) ? List.of() : line;
  }

  Neighbour neighbour(Column axis, Judged design) {
    var losses = new LinkedHashMap<String, Double>();
    chosen
        .orElseThrow()
        .slowdowns()
        .forEach(
            (workload, own) ->
                losses.put(workload, requireNonNull(design.slowdowns().get(workload)) / own));
    Map.Entry<String, Double> worst =
        Collections.max(losses.entrySet(), Map.Entry.comparingByValue());
    return new Neighbour(
        design.values().get(goal.sized().indexOf(axis)),
        number(axis, design),
        worst.getKey(),
        worst.getValue());
  }

  private Judged judged(
      Sweep sweep, List<String> values, Map<String, Row> rows, Map<String, Double> bestSeconds) {
    var slowdowns = new LinkedHashMap<String, Double>();
    bestSeconds.forEach(
        (workload, best) -> {
          double seconds =
              rows.containsKey(workload) ? seconds(rows.get(workload)) : Double.POSITIVE_INFINITY;
          slowdowns.put(
              workload,
              Double.isInfinite(seconds) ? seconds : seconds == best ? 1 : seconds / best);
        });
    double cost =
        rows.values().stream()
            .mapToDouble(row -> row.number(goal.cost().name()))
            .max()
            .orElseThrow();
    boolean feasible =
        slowdowns.values().stream().allMatch(Double::isFinite)
            && rows.values().stream().allMatch(sweep.goals()::feasible);
    if (feasible && Double.isNaN(cost)) {
      throw sweep
          .file()
          .get("size")
          .error(
              "%s has no number at the design %s. Give the chip's areas and energies under machine.cost, or name another column under \"least\"; finished points are kept."
                  .formatted(goal.cost().name(), String.join(", ", values)));
    }
    return new Judged(values, rows, slowdowns, cost, feasible);
  }

  private static double number(Column axis, Judged design) {
    return design.rows().values().iterator().next().number(axis.name());
  }

  private static double seconds(Row row) {
    return row.failure().isPresent() ? Double.POSITIVE_INFINITY : row.number(Row.TIME);
  }
}
