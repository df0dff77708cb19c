package io.acesim.telemetry.server;

import io.acesim.core.input.Documents;
import io.acesim.telemetry.recording.Recording;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The runs on show, oldest first. */
final class RunRegistry {
  /** Beyond this, the oldest that a viewer added and that have ended make way. */
  static final int MOST_RUNS = 24;

  private final Map<Integer, ShownRun> runs = new LinkedHashMap<>();
  private int lastId;

  /** A saved run that is on show already keeps its number. */
  synchronized int add(ShownRun run) {
    for (Map.Entry<Integer, ShownRun> shown : runs.entrySet()) {
      if (run instanceof SavedRun saved
          && shown.getValue() instanceof SavedRun other
          && saved.isSameAs(other)) {
        return shown.getKey();
      }
    }
    Iterator<ShownRun> oldest = runs.values().iterator();
    while (runs.size() >= MOST_RUNS && oldest.hasNext()) {
      ShownRun candidate = oldest.next();
      if (candidate.ended() && candidate.removable()) {
        oldest.remove();
      }
    }
    runs.put(++lastId, run);
    return lastId;
  }

  synchronized ShownRun get(int id) {
    ShownRun run = runs.get(id);
    if (run == null) {
      throw new HttpError(HttpError.NOT_FOUND, "There is no run " + id + ".");
    }
    return run;
  }

  LiveRun live(int id) {
    if (get(id) instanceof LiveRun live) {
      return live;
    }
    throw new HttpError(HttpError.CONFLICT, "Run " + id + " was read from a file.");
  }

  /** Stops it too. */
  synchronized void remove(int id) {
    if (!get(id).removable()) {
      throw new HttpError(
          HttpError.CONFLICT, "Run " + id + " belongs to the command line; stop it there.");
    } else if (runs.remove(id) instanceof LiveRun live) {
      live.stop();
    }
  }

  synchronized Map<Integer, ShownRun> all() {
    return new LinkedHashMap<>(runs);
  }

  Map<Integer, LiveRun> allLive() {
    var live = new LinkedHashMap<Integer, LiveRun>();
    all()
        .forEach(
            (id, run) -> {
              if (run instanceof LiveRun each) {
                live.put(id, each);
              }
            });
    return live;
  }

  /** Every run's summary, and at the top level that of the first under way, or else the newest. */
  Map<String, Object> snapshot() {
    Map<String, Object> current = Documents.map("time_s", 0);
    boolean underWay = false;
    var summaries = new ArrayList<Map<String, Object>>();
    for (Map.Entry<Integer, ShownRun> entry : all().entrySet()) {
      ShownRun run = entry.getValue();
      Map<String, Object> summary =
          Documents.map(
              "id", entry.getKey(), "saved", run instanceof SavedRun, "removable", run.removable());
      summary.put("comparison", run.comparison().toData());
      summary.putAll(run.summary());
      summaries.add(summary);
      if (!underWay) {
        current = summary;
        underWay = !run.ended();
      }
    }
    Map<String, Object> snapshot = Documents.map("schema", Recording.SCHEMA);
    snapshot.putAll(current);
    snapshot.put("runs", summaries);
    return snapshot;
  }
}
