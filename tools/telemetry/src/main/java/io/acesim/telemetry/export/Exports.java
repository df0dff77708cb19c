package io.acesim.telemetry.export;

import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import io.acesim.core.output.RelativePaths;
import io.acesim.telemetry.recording.Recording;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The files that hold what was recorded of finished runs. */
public final class Exports {
  /** What the page shows, for a server to open again. */
  public static final String TELEMETRY = "telemetry.json";

  /** The names of {@link #files}, for a command to claim before it simulates. */
  public static final List<String> NAMES =
      List.of(
          TELEMETRY, "report.html", "trace.json", "operations.csv", "links.csv", "latency.hlog");

  private Exports() {}

  /** Writes them as a set of their own. */
  public static void write(Path folder, List<Recording> runs) {
    OutputFiles.results(folder, NAMES, Protection.DEFAULT).write(files(folder, runs));
  }

  /** By name, for saving in {@code folder}. Each is made as it is written. */
  public static Map<String, Content> files(Path folder, List<Recording> runs) {
    List<Map<String, Object>> documents = runs.stream().map(run -> saved(run, folder)).toList();
    Object telemetry = Documents.map("schema", Recording.SCHEMA, "runs", documents);
    var files = new LinkedHashMap<String, Content>();
    files.put(TELEMETRY, Content.text(out -> out.write(Documents.jsonLine(telemetry) + "\n")));
    files.put("report.html", Content.text(out -> out.write(FrontEnd.report(documents))));
    files.put("trace.json", Content.text(out -> out.write(Trace.of(runs))));
    files.put("operations.csv", Content.text(out -> out.write(Tables.operations(runs))));
    files.put("links.csv", Content.text(out -> out.write(Tables.links(runs))));
    files.put("latency.hlog", Content.text(out -> out.write(HistogramLog.of(runs))));
    return files;
  }

  private static Map<String, Object> saved(Recording run, Path folder) {
    Map<String, Object> document = RelativePaths.in(run.toData(), folder);
    document.put("timeline", run.timeline(0, 0, Integer.MAX_VALUE));
    return document;
  }

  /** A run with its whole timeline. */
  public static Map<String, Object> document(Recording run) {
    Map<String, Object> document = run.toData();
    document.put("timeline", run.timeline(0, 0, Integer.MAX_VALUE));
    return document;
  }
}
