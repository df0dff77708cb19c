package io.acesim.sweep;

import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.core.SimulationException;
import io.acesim.planner.parallelism.LayoutChoice;
import io.acesim.planner.parallelism.LayoutSearch;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Fidelity;
import io.acesim.simulator.scenario.Resolved;
import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What came of running one point.
 *
 * @param rung which of a seek's values it ran with
 * @param layout the one that was chosen for it; empty if it ran as written
 * @param figures in the order of {@link Metric}; none if it failed
 * @param remark what limits its collectives, or why it failed
 */
record Outcome(
    Status status, int rung, String layout, List<Double> figures, String remark, List<String> notes)
    implements Serializable {
  static final int NO_RUNG = -1;

  enum Status {
    DONE,
    /** Its model does not fit, or its layout does not divide. */
    INFEASIBLE,
    FAILED,
    /** Failed for a reason that is the host's and not the point's. */
    RETRY
  }

  /** Runs a scenario. Whatever goes wrong is in the outcome, unless the thread was interrupted. */
  static Outcome of(Scenario scenario, int rung, String layout) {
    return attempt(rung, () -> done(scenario.run(), rung, layout));
  }

  /** The same under its fastest layout, if it is a transformer. Keys that are {@code held} stay. */
  static Outcome ofBestLayout(Scenario scenario, int rung, Predicate<String> held) {
    return attempt(
        rung,
        () -> {
          if (!LayoutSearch.appliesTo(scenario)) {
            return done(scenario.run(), rung, "");
          }
          LayoutChoice.Simulated best = new LayoutSearch(scenario, held).run(1).best();
          boolean atFlow =
              Resolved.FIDELITY.in(ScenarioAccess.resolve(scenario).root()) == Fidelity.FLOW;
          return done(
              atFlow ? best.result() : best.applyTo(scenario).run(), rung, best.layout().text());
        });
  }

  private static Outcome done(Result result, int rung, String layout) {
    return new Outcome(
        Status.DONE,
        rung,
        layout,
        Metric.all(result),
        result.collectiveLimit().orElse(""),
        result.notes());
  }

  private static Outcome attempt(int rung, Supplier<Outcome> run) {
    try {
      return run.get();
    } catch (InfeasibleException e) {
      List<Double> figures =
          e.neededBytes().isPresent() ? Metric.misfit(e.neededBytes().getAsLong()) : List.of();
      return new Outcome(
          Status.INFEASIBLE, rung, "", figures, String.valueOf(e.getMessage()), List.of());
    } catch (RuntimeException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw e;
      }
      boolean explained = e instanceof InputException || e instanceof SimulationException;
      return failed(explained ? String.valueOf(e.getMessage()) : "A fault in acesim: " + e);
    } catch (OutOfMemoryError e) {
      return new Outcome(Status.RETRY, NO_RUNG, "", List.of(), "Out of memory.", List.of());
    }
  }

  static Outcome failed(String reason) {
    return new Outcome(Status.FAILED, NO_RUNG, "", List.of(), reason, List.of());
  }

  static Outcome decode(String line) {
    List<String> fields = List.of(line.split("\t", -1));
    return new Outcome(
        Status.valueOf(fields.get(0)),
        Integer.parseInt(fields.get(1)),
        fields.get(2),
        fields.get(3).isEmpty()
            ? List.of()
            : Arrays.stream(fields.get(3).split(" ", -1)).map(Double::valueOf).toList(),
        fields.get(4),
        List.copyOf(fields.subList(5, fields.size())));
  }

  /** Fields with tabs between them, on one line. */
  String encode() {
    String numbers = figures.stream().map(String::valueOf).collect(Collectors.joining(" "));
    return Stream.concat(
            Stream.of(status.name(), String.valueOf(rung), layout, numbers, remark), notes.stream())
        .map(field -> field.replace('\t', ' ').replace('\n', ' ').replace('\r', ' '))
        .collect(Collectors.joining("\t"));
  }

  boolean succeeded() {
    return status == Status.DONE;
  }

  boolean infeasible() {
    return status == Status.INFEASIBLE;
  }

  /** The same with its remark and notes reworded. */
  Outcome withTexts(UnaryOperator<String> change) {
    return new Outcome(
        status, rung, layout, figures, change.apply(remark), notes.stream().map(change).toList());
  }

  double seconds() {
    return succeeded() ? figures.get(Metric.TIME.ordinal()) : Double.NaN;
  }

  /** The figures that are numbers, with the speed-up over a baseline that took so long. */
  Map<String, Double> byColumn(double baselineSeconds) {
    var columns = new LinkedHashMap<String, Double>();
    columns.put(Row.SPEEDUP, baselineSeconds / seconds());
    for (int i = 0; i < figures.size(); i++) {
      columns.put(Metric.COLUMNS.get(i).name(), figures.get(i));
    }
    columns.values().removeIf(figure -> !Double.isFinite(figure));
    return columns;
  }
}
