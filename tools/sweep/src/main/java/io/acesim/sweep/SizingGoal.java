package io.acesim.sweep;

import io.acesim.core.input.Field;
import io.acesim.planner.parallelism.LayoutSearch;
import io.acesim.sweep.space.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How a sweep chooses one design for all its workloads.
 *
 * @param across the axes that tell workloads apart
 * @param sized the other axes, which make a design
 * @param within the slowdown that is accepted, as a share of each workload's best time
 * @param cost the column to make least
 * @param cliff the slowdown against the chosen design that counts as sharp
 */
record SizingGoal(
    List<String> across, List<Column> sized, By by, double within, Column cost, double cliff) {
  /** How a design's slowdowns on several workloads become one. */
  enum By {
    WORST,
    MEAN
  }

  private static final String DEFAULT_COST = "engine_area_mm2";
  private static final double DEFAULT_WITHIN = 0.02;
  private static final double DEFAULT_CLIFF = 0.1;
  private static final Pattern WORKLOAD = Pattern.compile("workload(\\..*)?");
  private static final Pattern PERCENTAGE = Pattern.compile("(\\d{1,4}(?:\\.\\d{1,6})?)\\h*%");

  /** Reads and checks it, if the sweep has one. */
  static Optional<SizingGoal> of(Sweep sweep) {
    return sweep.file().find("size").map(field -> read(field, sweep));
  }

  private static SizingGoal read(Field field, Sweep sweep) {
    field.allowOnly("across", "by", "within", "least", "cliff");
    if (!sweep.isGrid() || sweep.size() > Findings.ROW_LIMIT) {
      throw field.error("this needs a grid of at most " + Findings.ROW_LIMIT + " points.");
    }
    for (String other : List.of("objectives", "seek")) {
      if (sweep.file().find(other).isPresent()) {
        throw field.error(
            "cannot stand beside \"" + other + "\", which chooses for each point by itself.");
      }
    }
    List<Column> axes =
        sweep.settingColumns().stream()
            .filter(
                column ->
                    sweep.axes().contains(column.name()) && !column.name().equals(Row.VARIANT))
            .toList();
    List<String> across =
        field.find("across").stream()
            .flatMap(names -> Variants.oneOrMore(names).stream())
            .map(name -> Column.find(axes, name.text(), name).name())
            .toList();
    List<Column> sized = axes.stream().filter(axis -> !across.contains(axis.name())).toList();
    if (sized.isEmpty()) {
      throw field.error("no axis under \"vary\" is left to size.");
    }
    requireOneJob(field, sweep, across);
    Field least = field.find("least").orElse(field.part(DEFAULT_COST));
    return new SizingGoal(
        across,
        sized,
        field.find("by").map(way -> way.choice(By.class)).orElse(By.WORST),
        field.find("within").map(SizingGoal::share).orElse(DEFAULT_WITHIN),
        Column.find(sweep.columns(), least.text(), least),
        field.find("cliff").map(SizingGoal::share).orElse(DEFAULT_CLIFF));
  }

  /** A smaller job is quicker on any design, so one that is sized would always be chosen. */
  private static void requireOneJob(Field field, Sweep sweep, List<String> across) {
    var jobs = new HashMap<List<String>, Map<String, String>>();
    for (int point = 0; point < sweep.size(); point++) {
      Map<String, String> settings = sweep.settings(point);
      List<String> workload = across.stream().map(axis -> settings.getOrDefault(axis, "")).toList();
      settings
          .keySet()
          .removeIf(key -> !WORKLOAD.matcher(key).matches() || LayoutSearch.keys().contains(key));
      if (!jobs.computeIfAbsent(workload, unused -> settings).equals(settings)) {
        throw field.error(
            "its designs would run different workloads. Name under \"across\" each axis that changes the workload.");
      }
    }
  }

  private static double share(Field field) {
    Matcher percentage = PERCENTAGE.matcher(field.text().strip());
    if (!percentage.matches()) {
      throw field.error("expected a percentage, such as 2%, found \"" + field.text() + "\".");
    }
    return Double.parseDouble(percentage.group(1)) / 100;
  }

  /** The values of a row's sized axes. */
  List<String> design(Row row) {
    return sized.stream().map(axis -> row.text(axis.name())).toList();
  }

  /** Empty if there is only one. */
  String workload(Row row) {
    return across.stream().map(row::text).collect(Collectors.joining(", "));
  }
}
