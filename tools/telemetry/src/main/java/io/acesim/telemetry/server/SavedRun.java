package io.acesim.telemetry.server;

import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Scenario;
import io.acesim.telemetry.recording.Status;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** A run read from files: with all that was recorded of it, or with its result alone. */
final class SavedRun implements ShownRun {
  /**
   * Where it was read.
   *
   * @param id the same only for the same text at the same path
   */
  record Source(String id, Comparison comparison, Instant writtenAt) {}

  private static final List<String> SUMMARY_KEYS =
      List.of("name", "state", "version", "time_s", "progress", "step_s", "breakdown_s", "message");

  private final Map<String, Object> detail;
  private final JsonObject timeline;
  private final SavedSpans spans;
  private final Supplier<Scenario> scenario;
  private final Source source;
  private final Instant since = Instant.now();

  /**
   * {@code document} is a run's entry in {@code telemetry.json}, as {@link ResultReader} reads it.
   */
  SavedRun(Map<String, Object> document, Supplier<Scenario> scenario, Source source) {
    this.source = source;
    this.scenario = scenario;
    timeline =
        new JsonObject(document)
            .getJsonObject(
                "timeline",
                JsonObject.of(
                    "generation", 0, "total", 0, "tracks", List.of(), "columns", List.of()));
    spans = (SavedSpans) timeline.getMap().getOrDefault("spans", SavedSpans.NONE);
    detail = new LinkedHashMap<>(document);
    detail.remove("timeline");
  }

  /** What a result says by itself, in the form of a recording without ranks. */
  static JsonObject documentOf(JsonObject result) {
    var figures = new LinkedHashMap<>(result.getMap());
    figures.remove("scenario");
    return new JsonObject(
        Documents.map(
            "state", Names.of(Status.State.DONE),
            "version", 0,
            "time_s", result.getDouble("time_s"),
            "progress", 1,
            "step_s", result.getDouble("time_s"),
            "breakdown_s", result.getJsonObject("breakdown_s").getMap(),
            "message", result.getString("bottleneck", ""),
            "notes", List.of(),
            "ranks", List.of(),
            "result", figures));
  }

  @Override
  public Map<String, Object> summary() {
    Map<String, Object> summary = new LinkedHashMap<>();
    SUMMARY_KEYS.forEach(key -> summary.put(key, detail.get(key)));
    return summary;
  }

  @Override
  public String detail() {
    return Documents.jsonLine(detail);
  }

  @Override
  public Map<String, Object> timeline(int generation, int from, int limit) {
    List<Object> rows = spans.rows();
    int first =
        generation == timeline.getInteger("generation", 0) ? Math.min(from, rows.size()) : 0;
    var page = new LinkedHashMap<>(timeline.getMap());
    page.put("from", first);
    page.put("spans", rows.subList(first, first + Math.min(limit, rows.size() - first)));
    return page;
  }

  @Override
  public Map<String, Object> document() {
    var document = new LinkedHashMap<>(detail);
    document.put("timeline", timeline(0, 0, Integer.MAX_VALUE));
    return document;
  }

  @Override
  public Scenario scenario() {
    return scenario.get();
  }

  boolean isSameAs(SavedRun other) {
    return source.id().equals(other.source.id())
        && Objects.equals(detail.get("name"), other.detail.get("name"));
  }

  @Override
  public Comparison comparison() {
    return source.comparison();
  }

  @Override
  public Instant since() {
    return since;
  }

  @Override
  public Instant ranAt() {
    return source.writtenAt();
  }

  @Override
  public boolean removable() {
    return true;
  }

  @Override
  public boolean ended() {
    return true;
  }
}
