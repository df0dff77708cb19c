package io.acesim.sweep;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.sweep.space.Column;
import io.acesim.sweep.space.Conditions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What makes a point acceptable, and what makes one better than another. */
public record Goals(List<Objective> objectives, Conditions constraints) {
  /** A column to make as low, or as high, as possible. */
  public record Objective(String column, boolean maximised) {}

  /** From a sweep file that has these columns. */
  public static Goals read(Field file, List<Column> columns) {
    var objectives = new ArrayList<Objective>();
    file.find("objectives")
        .map(Field::entries)
        .orElse(Map.of())
        .forEach(
            (name, way) ->
                objectives.add(
                    new Objective(
                        Column.find(columns, name, way).name(),
                        way.choice(List.of("min", "max")).equals("max"))));
    return new Goals(
        objectives,
        file.find("constraints")
            .map(field -> Conditions.read(field, columns))
            .orElse(Conditions.NONE));
  }

  /** Those that an objective or a constraint names. */
  List<String> columns() {
    return Stream.concat(objectives.stream().map(Objective::column), constraints.columns().stream())
        .toList();
  }

  /** Refuses a goal of area, power or energy for a row whose chip has no such figures. */
  public boolean feasible(Row row) {
    if (row.failure().isEmpty() && row.number("time_s") >= 0) {
      for (String column : columns()) {
        if (Metric.OF_COSTS.contains(column) && Double.isNaN(row.number(column))) {
          throw new InputException(
              "%s cannot be a goal, since the chip of point %s has no areas or energies (machine.cost.basis is none). Give them, or leave that machine out."
                  .formatted(column, row.point()));
        }
      }
    }
    return row.failure().isEmpty() && constraints.hold(row::cell);
  }

  /**
   * Adds {@code item}, which stands for {@code row}, if the row is feasible and there are
   * objectives.
   */
  public <T> void offer(Pareto<T> front, Row row, T item) {
    if (!objectives.isEmpty() && feasible(row)) {
      front.add(
          objectives.stream()
              .map(each -> (each.maximised() ? -1 : 1) * row.number(each.column()))
              .toList(),
          item);
    }
  }
}
