package io.acesim.telemetry.export;

import io.acesim.core.ChipResource;
import io.acesim.core.Names;
import io.acesim.core.input.Csv;
import io.acesim.telemetry.recording.History;
import io.acesim.telemetry.recording.RankCounters;
import io.acesim.telemetry.recording.RankHistory;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.Span;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Runs as CSV. Times are in seconds. */
final class Tables {
  private Tables() {}

  /** A row an operation, in the order they ended. */
  static void writeOperations(Writer out, List<Recording> runs) throws IOException {
    var heading =
        new ArrayList<>(
            List.of(
                "run",
                "rank",
                "name",
                "kind",
                "stream",
                "iteration",
                "count",
                "start_s",
                "end_s",
                "time_s",
                "solo_s",
                "stretch",
                "bytes"));
    Names.all(ChipResource.class).forEach(resource -> heading.add("lost_" + resource + "_s"));
    heading.add("measured");
    out.write(Csv.line(heading));
    for (Recording run : runs) {
      long fromPs = run.read(History::windowStartPs);
      for (Span span : run.read(history -> history.timeline().spans())) {
        var row =
            new ArrayList<Object>(
                List.of(
                    run.name(),
                    span.track.rank(),
                    span.name,
                    span.kind,
                    span.track.computes() ? span.track.name() : "",
                    span.iteration,
                    span.count,
                    seconds(span.startPs),
                    seconds(span.endPs),
                    seconds(span.busyPs),
                    seconds(span.soloPs),
                    span.stretch(),
                    span.bytes));
        for (ChipResource resource : ChipResource.values()) {
          row.add(seconds(span.lostPs(resource)));
        }
        row.add(fromPs == 0 || span.endPs > fromPs);
        out.write(Csv.line(row));
      }
    }
  }

  /**
   * A row for each owner of each link, and of every other instance that has a load, in the measured
   * step.
   */
  static void writeLinks(Writer out, List<Recording> runs) throws IOException {
    out.write(
        Csv.line(
            List.of("run", "rank", "component", "instance", "owner", "busy_s", "utilisation")));
    for (Recording run : runs) {
      for (RankHistory rank : run.read(History::ranks)) {

        for (RankCounters.Load load : rank.counters.loads(run.read(History::window))) {
          out.write(
              Csv.line(
                  List.of(
                      run.name(),
                      rank.rank,
                      load.component(),
                      load.instance(),
                      Names.of(load.owner()),
                      seconds(Math.round(load.busyPs())),
                      load.share())));
        }
      }
    }
  }

  private static BigDecimal seconds(long ps) {
    return BigDecimal.valueOf(ps, 12).stripTrailingZeros();
  }
}
