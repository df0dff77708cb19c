package io.acesim.telemetry.export;

import io.acesim.core.Names;
import io.acesim.telemetry.recording.History;
import io.acesim.telemetry.recording.LatencyLog;
import io.acesim.telemetry.recording.RankHistory;
import io.acesim.telemetry.recording.Recording;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;

/** Latencies in HdrHistogram's log format, tagged {@code run/rank/component/owner}. */
final class HistogramLog {
  private static final double PS_PER_NS = 1e3;

  private record Entry(String tag, LatencyLog.Interval interval) {}

  private HistogramLog() {}

  static void write(OutputStream out, List<Recording> runs) throws IOException {
    var entries = new ArrayList<Entry>();
    for (Recording run : runs) {
      // A tag may hold no comma or space.
      String name = URLEncoder.encode(run.name(), StandardCharsets.UTF_8);
      for (RankHistory rank : run.read(History::ranks)) {
        for (LatencyLog log : rank.latencies()) {
          String tag = name + "/" + rank.rank + "/" + log.component + "/" + Names.of(log.owner);
          log.intervals().forEach(interval -> entries.add(new Entry(tag, interval)));
        }
      }
    }
    entries.sort(Comparator.comparingLong(entry -> entry.interval().startPs()));

    // A PrintStream would swallow a failure to write, so it prints an entry at a time to memory.
    var bytes = new ByteArrayOutputStream();
    var writer = new HistogramLogWriter(new PrintStream(bytes, true, StandardCharsets.UTF_8));
    writer.outputLogFormatVersion();
    writer.outputComment("Values are picoseconds, and Interval_Max is nanoseconds.");
    writer.outputComment("A second of the log's clock is a microsecond of simulated time.");
    writer.outputStartTime(0);
    writer.outputBaseTime(0);
    writer.outputLegend();
    for (Entry entry : entries) {
      bytes.writeTo(out);
      bytes.reset();
      LatencyLog.Interval interval = entry.interval();
      Histogram tagged = interval.latenciesPs().copy();
      tagged.setTag(entry.tag());
      writer.outputIntervalHistogram(
          interval.startPs() / 1e6, interval.endPs() / 1e6, tagged, PS_PER_NS);
    }
    bytes.writeTo(out);
  }
}
