package io.acesim.telemetry.server;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.acesim.core.InputException;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Node;
import io.acesim.core.input.YamlReader;
import io.acesim.sweep.SweepRun;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The results and scenarios in the served folder. */
final class ServedFolder {

  private static final int DEEPEST = 4;
  private static final int MOST_VISITED = 20_000;
  private static final int MOST_LISTED = 500;

  private record Verdict(long editedAtMillis, boolean passes) {}

  private final Map<Path, Verdict> verdicts = new ConcurrentHashMap<>();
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

  private Optional<String> kind(Path file) {
    String name = String.valueOf(file.getFileName());
    if (name.equals(ResultReader.RESULT)) {
      return Optional.of("result").filter(unused -> passes(file, ServedFolder::isOfRuns));
    } else if (name.equals(SweepRun.RECORD)) {
      return Optional.of("sweep");
    }
    return Optional.of("scenario")
        .filter(
            unused ->
                (name.endsWith(".yaml") || name.endsWith(".yml"))
                    && passes(file, this::isScenario));
  }

  /** A file is read again only if it has changed. */
  private boolean passes(Path file, Predicate<Path> test) {
    long editedAt = file.toFile().lastModified();
    return verdicts
        .compute(
            file,
            (unused, known) ->
                known != null && known.editedAtMillis() == editedAt
                    ? known
                    : new Verdict(editedAt, test.test(file)))
        .passes();
  }

  /**
   * A validation's result has the same name. A damaged file is listed, so that opening it can say
   * what is wrong.
   */
  private static boolean isOfRuns(Path file) {
    try (JsonParser json = new JsonFactory().createParser(file.toFile())) {
      json.nextToken();
      for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
        if (key.equals("breakdown_s") || key.equals("variants")) {
          return true;
        }
        json.nextToken();
        json.skipChildren();
      }
      return false;
    } catch (IOException e) {
      return true;
    }
  }

  /** Sweep files, machines and graphs are YAML too. */
  private boolean isScenario(Path file) {
    try {
      return YamlReader.read(file, allowlist).node() instanceof Node.Mapping keys
          && keys.entries().containsKey("workload");
    } catch (InputException e) {
      return true;
    }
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
