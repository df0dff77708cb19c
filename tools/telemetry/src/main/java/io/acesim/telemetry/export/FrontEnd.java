package io.acesim.telemetry.export;

import io.acesim.core.input.Documents;
import io.acesim.report.Page;
import java.util.List;
import java.util.Map;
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
          "run");

  private FrontEnd() {}

  /** A page that needs nothing else. Each run is as in {@code telemetry.json}. */
  public static Page report(List<Map<String, Object>> runs) {
    return page("acesim report", Documents.map("runs", runs), List.of("report"));
  }

  /** The page that a server hands out. */
  public static String live() {
    return page("acesim", Map.of(), List.of("api", "launcher", "sweep", "live")).html();
  }

  private static Page page(String title, Object data, List<String> scripts) {
    Page page = new Page(title, data).style(FrontEnd.class, "dashboard.css");
    Stream.concat(VIEWS.stream(), scripts.stream())
        .forEach(name -> page.script(FrontEnd.class, name + ".js"));
    return page;
  }
}
