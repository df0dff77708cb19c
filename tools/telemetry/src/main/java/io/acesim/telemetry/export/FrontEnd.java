package io.acesim.telemetry.export;

import io.acesim.core.input.Documents;
import io.acesim.report.Page;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The one page that shows runs, whether it holds them or asks a server for them. */
public final class FrontEnd {
  private static final List<String> VIEWS =
      List.of(
          "format",
          "spans",
          "viewport",
          "headline",
          "chip",
          "painter",
          "timeline",
          "series",
          "lists",
          "comparison",
          "gains",
          "stages",
          "limits",
          "sweep",
          "run");

  private FrontEnd() {}

  /**
   * A page that needs nothing else. Each run is as in {@code telemetry.json}, and a sweep as the
   * API gives it.
   */
  public static Page report(List<Map<String, Object>> runs, Optional<Map<String, Object>> sweep) {
    Map<String, Object> data = Documents.map("runs", runs);
    sweep.ifPresent(points -> data.put("sweep", points));
    return page("acesim report", data, List.of("report"));
  }

  /** The page that a server hands out. */
  public static String live() {
    return page("acesim", Map.of(), List.of("api", "launcher", "live")).html();
  }

  private static Page page(String title, Object data, List<String> scripts) {
    Page page = new Page(title, data).style(FrontEnd.class, "dashboard.css");
    Stream.concat(VIEWS.stream(), scripts.stream())
        .forEach(name -> page.script(FrontEnd.class, name + ".js"));
    return page;
  }
}
