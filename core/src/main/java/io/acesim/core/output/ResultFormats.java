package io.acesim.core.output;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Knows acesim's results by their content, where no manifest lists them, and which form a set. */
final class ResultFormats {
  private static final int HEAD_BYTES = 1 << 16;

  private static final List<String> OPENINGS =
      List.of(
          "\\{\\s+\"schema\": \\d+,\\s+\"version\": \"[^\"]*\",\\s+\"(ranks|model_sha256)\":",
          "\\{\\s+\"schema\": \\d+,\\s+\"(variants|planner|kind|doubled)\":",
          "\\{\\s+\"table\": \".*\",\\s+\"rows\": \\[",
          "\\{\"schema\":\\d+,\"runs\":\\[",
          "\\{\"displayTimeUnit\":\"ns\",\"traceEvents\":\\[\\s+"
              + "(\\]|\\{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":\\{\"name\":)",
          "<!DOCTYPE html>(?s:.*?)(The series colours are Okabe and Ito's|The palette of every page\\.)",
          "run,rank,(name,kind,stream,iteration|component,instance,owner),",
          "point,.*,collective_limit,error\\R",
          "#\\[Histogram log format version .*\\R#Values are picoseconds, and Interval_Max",
          "# Planned with \\S+ `acesim run FILE` replays it",
          "schema: \\d+\\R(?!(?s:.*)\\n *#)(?s:.*)\\nsources:(?s:.*) by acesim (calibrate|derive)",
          "schema: \\d+\\Rdescription: TAG's prior, from acesim prior train",
          "<!-- Generated. Edit validation/");

  /** The file that stands for a set, and those that may be written with it. */
  private static final Map<String, List<String>> SETS =
      Map.of(
          "result.json",
          List.of(
              "report.html",
              "telemetry.json",
              "trace.json",
              "operations.csv",
              "links.csv",
              "latency.hlog"),
          "planned.yaml",
          List.of("report.html", "plan.json"),
          "limits.json",
          List.of("report.html"),
          "machine.yaml",
          List.of("report.html"),
          "sweep.json",
          List.of("report.html", "results.csv", "cycle.csv"));

  private ResultFormats() {}

  static boolean recognises(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      var head = new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
      return OPENINGS.stream().anyMatch(each -> Pattern.compile(each).matcher(head).lookingAt());
    }
  }

  /** The names that belong only to the sets in {@code folder} that {@code written} replaces. */
  static List<String> superseded(Path folder, Collection<String> written) {
    List<String> present =
        SETS.keySet().stream().filter(lead -> Files.exists(folder.resolve(lead))).toList();
    List<String> kept = members(present.stream().filter(lead -> !written.contains(lead)).toList());
    return members(present).stream()
        .filter(name -> !written.contains(name) && !kept.contains(name))
        .toList();
  }

  private static List<String> members(List<String> leads) {
    return leads.stream()
        .flatMap(lead -> SETS.getOrDefault(lead, List.of()).stream())
        .distinct()
        .toList();
  }
}
