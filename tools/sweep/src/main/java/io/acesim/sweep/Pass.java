package io.acesim.sweep;

import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.core.input.FileGuard;
import io.acesim.core.output.RelativePaths;
import io.acesim.planner.parallelism.LayoutSearch;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * A way to run a sweep's points: as written, or again at a finer fidelity.
 *
 * @param earlier when refining, each point's first outcome, whose sought value and layout it keeps
 */
record Pass(boolean refining, Map<Integer, Outcome> earlier) implements Serializable {
  static final Pass FIRST = new Pass(false, Map.of());

  /** An outcome, with the key of the inputs as they were once it had run. */
  record Keyed(long key, Outcome outcome) implements Serializable {}

  /**
   * A key that two points share only if they must give the same outcome, and the files it covers.
   */
  record Identity(long key, List<Path> files) {}

  Identity identity(Sweep sweep, int point) {
    var files = new ArrayList<Path>();
    return new Identity(sweep.fingerprints().key(inputs(sweep, point), files::add), files);
  }

  /** All that an outcome depends on, as plain data. */
  List<Object> inputs(Sweep sweep, int point) {
    var inputs = new ArrayList<Object>();
    var files = new TreeSet<String>();
    FileGuard read =
        file -> {
          // A bundled model's name is tried as a file too, and must not tie the key to a folder.
          if (Files.exists(file)) {
            files.add(RelativePaths.absolute(file).toString());
          }
        };
    blame(
        sweep,
        point,
        () -> inputs.add(ScenarioAccess.guarded(scenario(sweep, point), read).resolved()));
    inputs.addAll(files);
    search(sweep, point).ifPresent(seek -> inputs.add(seek.definition()));
    yardsticks(sweep, point).forEach(baseline -> inputs.addAll(inputs(sweep, baseline)));
    inputs.add(rung(point, Outcome.NO_RUNG));
    if (sweep.choosesLayouts()) {
      inputs.add(
          List.of(
              Row.LAYOUT,
              LayoutSearch.keys().stream().filter(key -> sweep.sets(point, key)).toList()));
    }
    return inputs;
  }

  Map<String, Object> resolved(Sweep sweep, int point) {
    return scenario(sweep, point).resolved();
  }

  /** Refuses a point that is wrong. One that is only infeasible becomes a row. */
  void check(Sweep sweep, int point) {
    blame(
        sweep,
        point,
        () -> {
          try {
            Scenario scenario = scenario(sweep, point);
            if (sweep.choosesLayouts()) {
              // This refuses wrong keys under plan.
              Planners.search(scenario, 1);
            }
            scenario.validate();
          } catch (InfeasibleException e) {
            // Running it records why.
          }
        });
  }

  Keyed run(Sweep sweep, int point) {
    var files = new LinkedHashSet<Path>();
    Outcome outcome =
        outcome(sweep, point, files::add).withTexts(text -> sweep.withRelativePaths(text, files));
    return new Keyed(identity(sweep, point).key(), outcome);
  }

  private Outcome outcome(Sweep sweep, int point, FileGuard guard) {
    Optional<Seek> seek = search(sweep, point);
    if (seek.isEmpty()) {
      return attempt(
          sweep,
          point,
          ScenarioAccess.guarded(scenario(sweep, point), guard),
          rung(point, Outcome.NO_RUNG));
    }
    double baselineSeconds = Double.POSITIVE_INFINITY;
    for (int baseline : yardsticks(sweep, point)) {
      Outcome yardstick = outcome(sweep, baseline, guard);
      if (yardstick.succeeded()) {
        baselineSeconds = Math.min(baselineSeconds, yardstick.seconds());
      } else if (!yardstick.infeasible()) {
        return yardstick;
      }
    }
    if (seek.get().isRelative() && Double.isInfinite(baselineSeconds)) {
      return Outcome.failed("Its baseline is infeasible, so there is no speed-up to reach.");
    }
    Scenario scenario = ScenarioAccess.guarded(sweep.scenario(point), guard);
    return seek.get()
        .search(
            rung -> attempt(sweep, point, seek.get().apply(scenario, rung), rung), baselineSeconds);
  }

  private Outcome attempt(Sweep sweep, int point, Scenario scenario, int rung) {
    // A point that had no layout when it first ran will say why once more.
    return sweep.choosesLayouts() && layout(point).isEmpty()
        ? Outcome.ofBestLayout(scenario, rung, key -> sweep.sets(point, key))
        : Outcome.of(scenario, rung, layout(point));
  }

  private int rung(int point, int otherwise) {
    return earlier.containsKey(point) ? earlier.get(point).rung() : otherwise;
  }

  private String layout(int point) {
    return earlier.containsKey(point) ? earlier.get(point).layout() : "";
  }

  /** For a point that is still to be searched, the scenario with the search's last value. */
  private Scenario scenario(Sweep sweep, int point) {
    Scenario written = sweep.scenario(point);
    Scenario scenario =
        sweep
            .seekAt(point)
            .map(seek -> seek.apply(written, rung(point, seek.last())))
            .orElse(written);
    scenario = layout(point).isEmpty() ? scenario : LayoutSearch.replay(scenario, layout(point));
    return refining
        ? ScenarioAccess.with(scenario, "fidelity", sweep.file().get("refine").node())
        : scenario;
  }

  private Optional<Seek> search(Sweep sweep, int point) {
    return refining ? Optional.empty() : sweep.seekAt(point);
  }

  private List<Integer> yardsticks(Sweep sweep, int point) {
    return search(sweep, point).filter(Seek::isRelative).isPresent()
        ? sweep.baselinesOf(point)
        : List.of();
  }

  private static void blame(Sweep sweep, int point, Runnable work) {
    try {
      work.run();
    } catch (InputException e) {
      String settings =
          sweep.settings(point).entrySet().stream()
              .map(setting -> setting.getKey() + " = " + setting.getValue())
              .collect(Collectors.joining(", "));
      throw new InputException(
          "%s\nThis is at point %s of %s%s."
              .formatted(
                  e.getMessage(),
                  point,
                  sweep.source().file(),
                  settings.isEmpty() ? "" : ", where " + settings));
    }
  }
}
