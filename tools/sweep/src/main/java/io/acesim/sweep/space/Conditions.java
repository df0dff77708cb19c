package io.acesim.sweep.space;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Tests on columns, all of which must hold: a value, a list of values, or {@code min} and {@code
 * max}.
 */
public final class Conditions {
  public static final Conditions NONE = new Conditions(Map.of());

  private final Map<String, Predicate<Object>> tests;

  private Conditions(Map<String, Predicate<Object>> tests) {
    this.tests = tests;
  }

  public static Conditions read(Field field, List<Column> columns) {
    var tests = new LinkedHashMap<String, Predicate<Object>>();
    field
        .entries()
        .forEach((name, test) -> tests.put(name, test(test, Column.find(columns, name, test))));
    if (tests.isEmpty()) {
      throw field.error("names no column.");
    }
    return new Conditions(tests);
  }

  public Set<String> columns() {
    return tests.keySet();
  }

  /** {@code cells} gives a column's {@link Column#cell}; an empty one fails every test. */
  public boolean hold(Function<String, Object> cells) {
    return tests.entrySet().stream()
        .allMatch(test -> test.getValue().test(cells.apply(test.getKey())));
  }

  private static Predicate<Object> test(Field field, Column column) {
    if (field.node() instanceof Node.Mapping bounds) {
      field.allowOnly("min", "max");
      double least = field.find("min").map(f -> bound(f, column)).orElse(Double.NEGATIVE_INFINITY);
      double most = field.find("max").map(f -> bound(f, column)).orElse(Double.POSITIVE_INFINITY);
      if (bounds.entries().isEmpty() || least > most) {
        throw field.error("give a min, a max, or a min that is at most the max.");
      }
      return cell -> number(cell) >= least && number(cell) <= most;
    }
    List<Field> values = field.node() instanceof Node.Sequence ? field.items() : List.of(field);
    return values.stream().map(value -> Column.cell(Values.text(value.node()))).toList()::contains;
  }

  /** True counts as 1 and false as 0; other text is within no bounds. */
  private static double number(Object cell) {
    if (cell instanceof Double value) {
      return value;
    }
    return cell.equals("true") ? 1 : cell.equals("false") ? 0 : Double.NaN;
  }

  private static double bound(Field field, Column column) {
    Quantity bound = Quantity.read(field);
    if (!bound.unit().isEmpty() && !bound.unit().equals(column.unit())) {
      throw field.error("\"%s\" has the wrong unit for %s.".formatted(field.text(), column.name()));
    }
    return bound.value();
  }
}
