package io.acesim.sweep;

import io.acesim.core.input.Field;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.sweep.space.Column;
import io.acesim.sweep.space.Conditions;
import io.acesim.sweep.space.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A search, at each point, for the first value of one key that reaches a target.
 *
 * @param definition as written, for telling one search from another
 */
record Seek(String key, Values values, Conditions target, Object definition) {
  static Seek read(Field field, List<Column> figures) {
    field.allowOnly("least", "among", "until");
    return new Seek(
        field.get("least").text(),
        Values.read(field.get("among")),
        Conditions.read(field.get("until"), figures),
        field.node().plain());
  }

  Column column() {
    return Column.of(key, Stream.of(text(last())));
  }

  int last() {
    return values.size() - 1;
  }

  /** Whether the target is relative to the baseline, which then runs as it is written. */
  boolean isRelative() {
    return target.columns().contains(Row.SPEEDUP);
  }

  String text(int rung) {
    return Values.text(values.get(rung));
  }

  Scenario apply(Scenario scenario, int rung) {
    return ScenarioAccess.with(scenario, key, values.get(rung));
  }

  /**
   * Bisects, taking it that every feasible value after one that reaches the target reaches it too.
   */
  Outcome search(IntFunction<Outcome> attempt, double baselineSeconds) {
    Predicate<Outcome> reaches =
        outcome ->
            outcome.succeeded()
                && target.hold(
                    new Row(0, Map.of(), outcome.byColumn(baselineSeconds), "", Optional.empty())
                        ::cell);
    Outcome best = lastFeasible(attempt, -1, last());
    if (!reaches.test(best)) {
      return best.succeeded()
          ? Outcome.failed("Even " + key + " = " + text(best.rung()) + " misses the target.")
          : best;
    }
    for (int missed = -1; best.rung() - missed > 1; ) {
      int rung = (missed + best.rung()) / 2;
      Outcome outcome = lastFeasible(attempt, missed, rung);
      if (outcome.status() == Outcome.Status.RETRY) {
        return outcome;
      } else if (reaches.test(outcome)) {
        best = outcome;
      } else {
        missed = rung;
      }
    }
    return best;
  }

  /**
   * The outcome at the last feasible rung above {@code missed} and up to {@code rung}, or else at
   * {@code rung}. That 3 ranks do not divide a model says nothing of 2.
   */
  private static Outcome lastFeasible(IntFunction<Outcome> attempt, int missed, int rung) {
    Outcome first = attempt.apply(rung);
    for (int lower = rung - 1; first.infeasible() && lower > missed; lower--) {
      Outcome outcome = attempt.apply(lower);
      if (!outcome.infeasible()) {
        return outcome;
      }
    }
    return first;
  }
}
