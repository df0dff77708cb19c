package io.acesim.telemetry.export;

import static java.util.Objects.requireNonNull;

import io.acesim.core.ChipResource;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.telemetry.recording.History;
import io.acesim.telemetry.recording.RankHistory;
import io.acesim.telemetry.recording.Recording;
import io.acesim.telemetry.recording.Series;
import io.acesim.telemetry.recording.Span;
import io.acesim.telemetry.recording.SpanLog;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs in the Trace Event format, which Perfetto opens: a process a rank, with counter tracks. */
public final class Trace {
  private final Writer out;
  private String separator = "";
  private int processes;
  private int threads;
  private int overlapping;

  private Trace(Writer out) {
    this.out = out;
  }

  /** The runs must have ended. */
  public static void write(Writer out, List<Recording> runs) throws IOException {
    out.write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
    var trace = new Trace(out);
    for (Recording run : runs) {
      trace.add(run.name(), run.read(history -> history));
    }
    out.write("\n]}\n");
  }

  private void add(String run, History history) throws IOException {
    var processOfRank = new HashMap<Integer, Integer>();
    for (RankHistory rank : history.ranks()) {
      processOfRank.put(rank.rank, ++processes);
      emit("M", "process_name", processes, "args", Map.of("name", run + ", rank " + rank.rank));
      addCounters(rank.counters.series());
      addPhases(history);
    }
    // Perfetto takes a thread with a process's number for its main thread, so the two stay apart.
    int firstThread = 1_000_000 + threads;
    threads += history.timeline().tracks().size();
    for (SpanLog.Track track : history.timeline().tracks()) {
      String name = (track.computes() ? "stream " : "collectives ") + track.name();
      emit(
          "M",
          "thread_name",
          requireNonNull(processOfRank.get(track.rank())),
          "tid",
          firstThread + track.index(),
          "args",
          Map.of("name", name));
    }
    for (Span span : history.timeline().spans()) {
      addSpan(
          span,
          requireNonNull(processOfRank.get(span.track.rank())),
          firstThread + span.track.index());
    }
  }

  /** Marks what the result covers, on the process's main thread. */
  private void addPhases(History history) throws IOException {
    long fromPs = wholeNanos(history.windowStartPs());
    if (fromPs > 0) {
      emit("M", "thread_name", processes, "tid", processes, "args", Map.of("name", "phase"));
      emit(
          "X",
          "warm-up",
          processes,
          "tid",
          processes,
          "cat",
          "phase",
          "ts",
          0,
          "dur",
          micros(fromPs));
      emit(
          "X",
          "measured",
          processes,
          "tid",
          processes,
          "cat",
          "phase",
          "ts",
          micros(fromPs),
          "dur",
          micros(wholeNanos(history.windowEndPs()) - fromPs));
    }
  }

  private void addSpan(Span span, int process, int thread) throws IOException {
    Map<String, Object> args =
        Documents.map(
            "iteration", span.iteration, "solo_us", micros(span.soloPs), "stretch", span.stretch());
    if (span.track.computes()) {
      for (ChipResource resource : ChipResource.values()) {
        args.put("lost_" + Names.of(resource) + "_us", micros(span.lostPs(resource)));
      }
    } else {
      args.put("bytes", span.bytes);
    }
    String name = span.count == 1 ? span.name : span.name + " and " + (span.count - 1) + " more";
    long startPs = wholeNanos(span.startPs);
    long endPs = wholeNanos(span.endPs);
    if (span.track.overlaps()) {
      int id = ++overlapping;
      emit("b", name, process, "cat", span.kind, "id", id, "ts", micros(startPs), "args", args);
      emit("e", name, process, "cat", span.kind, "id", id, "ts", micros(endPs));
    } else {
      emit(
          "X",
          name,
          process,
          "tid",
          thread,
          "cat",
          span.kind,
          "ts",
          micros(startPs),
          "dur",
          micros(endPs - startPs),
          "args",
          args);
    }
  }

  private void addCounters(Series series) throws IOException {
    for (int line = 0; line < series.lines().size(); line++) {
      Series.Line named = series.lines().get(line);
      double shown = 0;
      for (int interval = 0; interval <= series.intervals(); interval++) {
        double share = interval == series.intervals() ? 0 : series.share(line, interval);
        if (share != shown) {
          shown = share;
          emit(
              "C",
              named.component(),
              processes,
              "ts",
              micros(wholeNanos(series.startPs(interval))),
              "args",
              Map.of(named.part(), share));
        }
      }
    }
  }

  private void emit(String phase, String name, int process, Object... more) throws IOException {
    Map<String, Object> event = Documents.map("ph", phase, "name", name, "pid", process);
    event.putAll(Documents.map(more));
    out.write(separator);
    Documents.writeJsonLine(out, event);
    separator = ",\n";
  }

  /** Perfetto rounds a start and a duration separately, which could make neighbours overlap. */
  private static long wholeNanos(long ps) {
    return (ps + 500) / 1000 * 1000;
  }

  private static BigDecimal micros(long ps) {
    BigDecimal micros = BigDecimal.valueOf(ps, 6).stripTrailingZeros();
    return micros.scale() < 0 ? micros.setScale(0) : micros;
  }
}
