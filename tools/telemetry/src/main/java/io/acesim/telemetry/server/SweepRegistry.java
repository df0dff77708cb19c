package io.acesim.telemetry.server;

import io.acesim.core.input.Field;
import io.acesim.simulator.Scenario;
import io.acesim.sweep.Row;
import io.acesim.sweep.Sweep;
import io.acesim.sweep.SweepListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The sweeps on show, and the runs that their points open. */
final class SweepRegistry {
  private static final int MOST_SAVED = 4;

  private record Shown(SweepTable table, boolean saved) {}

  private record Point(int sweep, int point) {}

  private final Map<Integer, Shown> sweeps = new ConcurrentSkipListMap<>();
  private final Map<Point, Integer> runsOfPoints = new ConcurrentHashMap<>();
  private final AtomicInteger lastId = new AtomicInteger();
  private final RunRegistry runs;
  private final RunLauncher launcher;
  private final FileAllowlist allowlist;

  SweepRegistry(RunRegistry runs, RunLauncher launcher, FileAllowlist allowlist) {
    this.runs = runs;
    this.launcher = launcher;
    this.allowlist = allowlist;
  }

  /** Shows a sweep from the command line. The cycle-level second pass is not shown. */
  SweepListener watch(Sweep sweep) {
    var table = new SweepTable(sweep);
    sweeps.put(lastId.incrementAndGet(), new Shown(table, false));
    return new SweepListener() {
      @Override
      public void noted(List<String> notes) {
        table.notes = notes;
      }

      @Override
      public void finished(Stage stage, Row row) {
        if (stage != Stage.REFINING) {
          table.add(row);
        }
      }
    };
  }

  int open(Field path) {
    SweepTable table = SavedSweep.open(path);
    int id = lastId.incrementAndGet();
    sweeps.put(id, new Shown(table, true));
    sweeps.entrySet().removeIf(each -> each.getValue().saved() && each.getKey() <= id - MOST_SAVED);
    return id;
  }

  List<Map<String, Object>> summaries() {
    var summaries = new ArrayList<Map<String, Object>>();
    sweeps.forEach(
        (id, shown) -> {
          Map<String, Object> summary = shown.table().summary();
          summary.put("id", id);
          summaries.add(summary);
        });
    return summaries;
  }

  Map<String, Object> detail(int id) {
    return allowlist.relativeIn(get(id).table().toData());
  }

  /** A sweep keeps only figures, so the point is run again, unless it is on show already. */
  int openPoint(int id, int number) {
    Shown shown = get(id);
    Row row = shown.table().row(number);
    runsOfPoints.values().retainAll(runs.all().keySet());
    return runsOfPoints.computeIfAbsent(
        new Point(id, number),
        unused ->
            launcher.repeat(
                "point " + number + ": " + String.join(", ", row.settings().values()),
                new Comparison("sweep " + id, shown.table().outline.title(), Optional.empty()),
                () ->
                    shown.saved()
                        ? shown.table().outline.scenario(row)
                        : granted(shown.table().outline.scenario(row)),
                row.number(Row.TIME)));
  }

  private Scenario granted(Scenario scenario) {
    allowlist.grantFilesOf(scenario);
    return scenario;
  }

  private Shown get(int id) {
    Shown shown = sweeps.get(id);
    if (shown == null) {
      throw new HttpError(HttpError.NOT_FOUND, "There is no sweep " + id + ".");
    }
    return shown;
  }
}
