package io.acesim.telemetry.export;

import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import io.acesim.core.output.RelativePaths;
import io.acesim.telemetry.recording.Recording;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    OutputFiles.results(folder, NAMES, Protection.DEFAULT).write(files(folder, runs, List.of()));
  }

  /**
   * By name, for saving in {@code folder}. Each is made as it is written.
   *
   * @param inputs the files that the runs read, whose paths are made relative wherever they appear
   */
  public static Map<String, Content> files(
      Path folder, List<Recording> runs, Collection<Path> inputs) {
    var documents = new ArrayList<Map<String, Object>>();
    for (Recording run : runs) {
      Map<String, Object> document = RelativePaths.in(run.toData(), folder, inputs);
      document.put("timeline", run.timeline(0, 0, Integer.MAX_VALUE));
      documents.add(document);
    }
    var files = new LinkedHashMap<String, Content>();
    files.put(
        TELEMETRY,
        Content.text(
            out -> {
              Documents.writeJsonLine(
                  out, Documents.map("schema", Recording.SCHEMA, "runs", documents));
              out.write('\n');
            }));
    files.put("report.html", Content.text(FrontEnd.report(documents, Optional.empty())::writeTo));
    files.put("trace.json", Content.text(out -> Trace.write(out, runs)));
    files.put("operations.csv", Content.text(out -> Tables.writeOperations(out, runs)));
    files.put("links.csv", Content.text(out -> Tables.writeLinks(out, runs)));
    files.put("latency.hlog", out -> HistogramLog.write(out, runs));
    return files;
  }
}
