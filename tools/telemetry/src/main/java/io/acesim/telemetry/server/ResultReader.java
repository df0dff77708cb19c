package io.acesim.telemetry.server;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.Subject;
import io.acesim.telemetry.export.Exports;
import io.acesim.telemetry.recording.FlatSettings;
import io.acesim.telemetry.recording.Recording;
import io.acesim.workloads.Workloads;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a saved result, with the {@code telemetry.json} beside it, which may be of any size. */
final class ResultReader {
  static final String RESULT = "result.json";

  private final Path file;
  private final FileAllowlist allowlist;
  private final JsonObject saved;
  private final List<JsonObject> recorded;

  private ResultReader(Path file, FileAllowlist allowlist) {
    this.file = file;
    this.allowlist = allowlist;
    saved = requireSchema(new JsonObject(TextFiles.read(file, allowlist)), file);
    Path telemetry = file.resolveSibling(Exports.TELEMETRY);
    recorded = Files.isRegularFile(telemetry) ? recordings(telemetry) : List.of();
  }

  /** The run in a result file, or each variant of a comparison. */
  static List<SavedRun> open(Field path, FileAllowlist allowlist) {

    try {
      return new ResultReader(path.file(), allowlist).runs();
    } catch (DecodeException | ClassCastException | InvalidPathException e) {
      throw path.error(path.text() + " is not a result that acesim wrote.");
    }
  }

  private List<SavedRun> runs() {
    String path = allowlist.relative(file);
    String id =
        UUID.nameUUIDFromBytes((path + saved.encode()).getBytes(StandardCharsets.UTF_8)).toString();
    var writtenAt = Instant.ofEpochMilli(file.toFile().lastModified());
    JsonObject variants = saved.getJsonObject("variants");
    if (variants == null) {
      Path named = file.endsWith(RESULT) ? requireNonNull(file.getParent()) : file;
      return List.of(
          run(
              String.valueOf(named.getFileName()),
              saved,
              new SavedRun.Source(id, Comparison.SINGLE_RUNS, writtenAt)));
    }
    Optional<Comparison.Baseline> first =
        variants.fieldNames().stream()
            .findFirst()
            .map(
                name ->
                    new Comparison.Baseline(
                        name, checked(variants.getJsonObject(name)).getDouble("time_s")));
    var source = new SavedRun.Source(id, new Comparison(id, path, first), writtenAt);
    return variants.fieldNames().stream()
        .map(name -> run(name, variants.getJsonObject(name), source))
        .toList();
  }

  private JsonObject checked(@Nullable JsonObject result) {
    if (result == null
        || Stream.of("time_s", "breakdown_s", "scenario")
            .anyMatch(key -> result.getValue(key) == null)) {
      throw Origin.of(file).error("is not the result of a run or of a comparison.");
    }
    return result;
  }

  /** A recording counts only if it is of this very result, whose wall time no other run shares. */
  private SavedRun run(String name, @Nullable JsonObject given, SavedRun.Source source) {
    JsonObject result = checked(given);
    // As text, so that the run keeps neither this reader nor a file that may be replaced.
    String scenario = result.getJsonObject("scenario").encode();
    Origin origin = Origin.of(file);
    FileGuard guard = allowlist;
    JsonObject bare = SavedRun.documentOf(result);
    JsonObject document =
        recorded.stream()
            .filter(each -> sameRun(bare.getJsonObject("result"), each.getJsonObject("result")))
            .findFirst()
            .orElse(bare);
    var data = new LinkedHashMap<>(document.getMap());
    data.put("name", name);
    JsonObject gains = saved.getJsonObject("gains", JsonObject.of());
    if (gains.containsKey(name)) {
      var gain = new LinkedHashMap<>(gains.getJsonObject(name).getMap());
      gain.put("first", gains.fieldNames().iterator().next().equals(name));
      data.put("gain", gain);
    }
    data.putIfAbsent(
        "subject", Subject.ofRecorded(result.getJsonObject("scenario").getMap()).text());
    data.put("settings", settings(result.getJsonObject("scenario")));
    return new SavedRun(
        allowlist.relativeInRun(data),
        () -> ScenarioAccess.of(YamlReader.parse(scenario, origin), guard),
        source);
  }

  /** Notes are left out, since the two files may name a path in them differently. */
  private static boolean sameRun(JsonObject result, @Nullable JsonObject other) {
    return other != null
        && result.fieldNames().stream()
            .filter(key -> !key.equals("notes"))
            .allMatch(key -> Objects.equals(result.getValue(key), other.getValue(key)));
  }

  /** A result names files from its own folder, and the page from the served one. */
  private Map<String, String> settings(JsonObject scenario) {
    JsonObject workload = scenario.getJsonObject("workload", JsonObject.of());
    for (String key : Workloads.fileKeys()) {
      if (workload.getValue(key) instanceof String value
          && (key.equals("file")
              || new File(value).getParent() != null
              || Files.isRegularFile(file.resolveSibling(value)))) {
        workload.put(key, allowlist.relative(file.resolveSibling(value)));
      }
    }
    JsonArray programs =
        scenario
            .getJsonObject("collectives", JsonObject.of())
            .getJsonArray("msccl", JsonArray.of());
    for (int i = 0; i < programs.size(); i++) {
      programs.set(i, allowlist.relative(file.resolveSibling(programs.getString(i))));
    }
    return FlatSettings.of(scenario.getMap());
  }

  private List<JsonObject> recordings(Path file) {
    allowlist.check(file);
    try (InputStream in = Files.newInputStream(file);
        JsonParser json = new JsonFactory().createParser(in)) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw damaged(Origin.of(file));
      }
      return requireSchema(new JsonObject(object(json)), file)
          .getJsonArray("runs", JsonArray.of())
          .stream()
          .map(JsonObject.class::cast)
          .toList();
    } catch (JsonProcessingException | ClassCastException e) {
      throw damaged(Origin.of(file));
    } catch (IOException e) {
      throw Origin.of(file).error("cannot be read: " + TextFiles.reason(e) + ".");
    }
  }

  private static InputException damaged(Origin origin) {
    return origin.error(
        "is cut short, or acesim did not write it. Remove it to see the result alone.");
  }

  /** Plain data, but for a timeline's spans. */
  private static @Nullable Object value(JsonParser json) throws IOException {
    return switch (json.currentToken()) {
      case START_OBJECT -> object(json);
      case START_ARRAY -> atSpans(json) ? SavedSpans.read(json) : array(json);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getNumberValue();
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      default -> json.getValueAsString();
    };
  }

  private static boolean atSpans(JsonParser json) throws IOException {
    return "spans".equals(json.currentName())
        && json.getParsingContext().pathAsPointer().toString().matches("/runs/\\d+/timeline/spans");
  }

  private static Map<String, Object> object(JsonParser json) throws IOException {
    var fields = new LinkedHashMap<String, Object>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      fields.put(name, value(json));
    }
    return fields;
  }

  private static List<Object> array(JsonParser json) throws IOException {
    var items = new ArrayList<Object>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      items.add(value(json));
    }
    return items;
  }

  private static JsonObject requireSchema(JsonObject document, Path file) {
    if (document.getInteger("schema", 1) > Recording.SCHEMA) {
      throw Origin.of(file)
          .error("this release reads formats up to " + Recording.SCHEMA + ". Use a newer acesim.");
    }
    return document;
  }
}
