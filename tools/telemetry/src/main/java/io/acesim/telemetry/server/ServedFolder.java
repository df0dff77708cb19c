package io.acesim.telemetry.server;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import io.acesim.sweep.SweepRun;
import io.acesim.telemetry.export.Exports;
import io.acesim.telemetry.recording.Recording;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results and scenarios in the served folder. */
final class ServedFolder {
  private static final String RESULT = "result.json";
  private static final int DEEPEST = 4;
  private static final int MOST_VISITED = 20_000;
  private static final int MOST_LISTED = 500;

  private final FileAllowlist allowlist;

  ServedFolder(FileAllowlist allowlist) {
    this.allowlist = allowlist;
  }

  /** Paths and kinds, nearest first. Hidden files and symbolic links are passed over. */
  List<Map<String, Object>> list() {
    var found = new ArrayList<Map<String, Object>>();
    if (allowlist.folder().isEmpty()) {
      return found;
    }
    Path root = allowlist.folder().get();
    var waiting = new ArrayDeque<>(children(root));
    for (int visited = 0;
        !waiting.isEmpty() && visited < MOST_VISITED && found.size() < MOST_LISTED;
        visited++) {
      Path path = waiting.remove();
      Path relative = root.relativize(path);
      if (Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
        kind(path)
            .ifPresent(kind -> found.add(Documents.map("path", relative.toString(), "kind", kind)));
      } else if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
          && relative.getNameCount() < DEEPEST
          && waiting.size() < MOST_VISITED) {
        waiting.addAll(children(path));
      }
    }
    return found;
  }

  /** The run in a result file, or each variant of a comparison. */
  List<SavedRun> open(Field path) {
    return allowlist.inside(
        () -> {
          Path file = path.file();
          try {
            return runs(file);
          } catch (DecodeException | ClassCastException e) {
            throw path.error(path.text() + " is not a result that acesim wrote.");
          }
        });
  }

  private static List<SavedRun> runs(Path file) {
    JsonObject saved = read(file);
    Path telemetry = file.resolveSibling(Exports.TELEMETRY);
    List<JsonObject> recorded =
        Files.exists(telemetry)
            ? read(telemetry).getJsonArray("runs", JsonArray.of()).stream()
                .map(JsonObject.class::cast)
                .toList()
            : List.of();
    JsonObject variants = saved.getJsonObject("variants");
    if (variants == null) {
      String name =
          String.valueOf(
              (file.endsWith(RESULT) ? requireNonNull(file.getParent()) : file).getFileName());
      return List.of(run(file, name, saved, recorded, () -> Scenario.load(file)));
    }
    return variants.fieldNames().stream()
        .map(
            name ->
                run(
                    file,
                    name,
                    variants.getJsonObject(name),
                    recorded,
                    () ->
                        Scenario.of(
                            new Field("", YamlReader.read(file)).get("variants").get(name).node())))
        .toList();
  }

  /** A recording counts only if it is of this very result, whose wall time no other run shares. */
  private static SavedRun run(
      Path file,
      String name,
      @Nullable JsonObject result,
      List<JsonObject> recorded,
      Supplier<Scenario> scenario) {
    if (result == null
        || Stream.of("time_s", "breakdown_s", "scenario")
            .anyMatch(key -> result.getValue(key) == null)) {
      throw Origin.of(file).error("is not the result of a run or of a comparison.");
    }
    JsonObject bare = SavedRun.documentOf(result);
    JsonObject document =
        recorded.stream()
            .filter(each -> bare.getJsonObject("result").equals(each.getJsonObject("result")))
            .findFirst()
            .orElse(bare);
    return new SavedRun(name, document, scenario);
  }

  private static JsonObject read(Path file) {
    var document = new JsonObject(TextFiles.read(file));
    if (document.getInteger("schema", 1) > Recording.SCHEMA) {
      throw Origin.of(file)
          .error("this release reads formats up to " + Recording.SCHEMA + ". Use a newer acesim.");
    }
    return document;
  }

  private static Optional<String> kind(Path file) {
    String name = String.valueOf(file.getFileName());
    if (name.equals(RESULT)) {
      return Optional.of("result");
    } else if (name.equals(SweepRun.RECORD)) {
      return Optional.of("sweep");
    }
    return name.endsWith(".yaml") || name.endsWith(".yml")
        ? Optional.of("scenario")
        : Optional.empty();
  }

  private static List<Path> children(Path folder) {
    var children = new ArrayList<Path>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, "[!.]*")) {
      for (Iterator<Path> each = entries.iterator();
          each.hasNext() && children.size() < MOST_VISITED; ) {
        children.add(each.next());
      }
    } catch (IOException | DirectoryIteratorException e) {
      return List.of();
    }
    Collections.sort(children);
    return children;
  }
}
