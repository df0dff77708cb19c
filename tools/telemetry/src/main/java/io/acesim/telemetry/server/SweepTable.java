package io.acesim.telemetry.server;

import io.acesim.core.input.Documents;
import io.acesim.sweep.Goals;
import io.acesim.sweep.Pareto;
import io.acesim.sweep.Row;
import io.acesim.sweep.SweepOutline;
import io.acesim.sweep.space.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * A sweep's rows as they arrive: its whole front, and an even sample of the rest if they are many.
 */
final class SweepTable {
  private static final int MOST_ROWS = 5000;

  /** Multiplying by it scatters consecutive points, and no two collide. */
  private static final int SCATTER = 0x9E3779B1;

  final SweepOutline outline;
  volatile List<String> notes;

  private final TreeMap<Integer, Row> sample = new TreeMap<>();
  private final Pareto<Row> front = new Pareto<>();
  private final AtomicInteger finished = new AtomicInteger();
  private final Goals goals;
  private final String subject;
  private int failed;

  SweepTable(SweepOutline outline) {
    this.outline = outline;
    notes = outline.notes();
    goals = outline.goals();
    subject = outline.subject();
  }

  synchronized void add(Row row) {
    sample.put(row.point() * SCATTER, row);
    if (sample.size() > MOST_ROWS) {
      sample.pollLastEntry();
    }
    goals.offer(front, row, row);
    failed += row.failure().isPresent() ? 1 : 0;
    finished.incrementAndGet();
  }

  synchronized Row row(int point) {
    return Stream.concat(sample.values().stream(), front.front().stream())
        .filter(row -> row.point() == point)
        .findFirst()
        .orElseThrow(
            () -> new HttpError(HttpError.NOT_FOUND, "Point " + point + " is not in the table."));
  }

  Map<String, Object> summary() {
    return Documents.map(
        "name",
        outline.title(),
        "points",
        outline.size(),
        "finished",
        finished.get(),
        "note_count",
        notes.size());
  }

  Map<String, Object> toData() {
    var rows = new TreeMap<Integer, Row>();
    var onFront = new HashSet<Integer>();
    Map<String, Object> data;
    // The sweep's threads wait for this lock, so the slow part comes after it.
    synchronized (this) {
      data = summary();
      data.put("failed", failed);
      sample.values().forEach(row -> rows.put(row.point(), row));
      for (Row row : front.front()) {
        rows.put(row.point(), row);
        onFront.add(row.point());
      }
    }
    List<Column> columns =
        Stream.concat(outline.settingColumns().stream(), outline.figureColumns().stream()).toList();
    data.put("subject", subject);
    data.put("notes", notes);
    data.put("settings", outline.settingColumns().size());
    data.put(
        "columns",
        columns.stream()
            .map(each -> Documents.map("name", each.name(), "unit", each.unit()))
            .toList());
    data.put("objectives", goals.objectives().stream().map(Goals.Objective::column).toList());
    data.put(
        "rows",
        rows.values().stream()
            .map(row -> toData(row, columns, onFront.contains(row.point())))
            .toList());
    return data;
  }

  private Map<String, Object> toData(Row row, List<Column> columns, boolean onFront) {
    return Documents.map(
        "point",
        row.point(),
        "settings",
        outline.settingColumns().stream()
            .map(each -> row.settings().getOrDefault(each.name(), ""))
            .toList(),
        "cells",
        columns.stream()
            .map(each -> row.cell(each.name()))
            .map(cell -> cell instanceof Double number && !Double.isFinite(number) ? "" : cell)
            .toList(),
        "feasible",
        goals.feasible(row),
        "front",
        onFront,
        "failure",
        row.failure().orElse(""));
  }
}
