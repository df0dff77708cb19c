package io.acesim.telemetry.server;

import io.acesim.core.InputException;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.output.RelativePaths;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The files that a request may cause to be read: those inside the served folder that are not
 * hidden, and those that the command line's own scenarios read. Symbolic links count as where they
 * lead.
 */
final class FileAllowlist implements FileGuard {
  private final Optional<Path> folder;
  private final Set<Path> granted = ConcurrentHashMap.newKeySet();

  /** What paths in requests and replies are relative to. */
  private final Path base;

  /** A file in each folder that a message may mention. */
  private final Map<Path, Path> fileByFolder = new ConcurrentHashMap<>();

  FileAllowlist(Optional<Path> folder) {
    this.folder = folder.map(path -> real(path).orElseThrow());
    base = this.folder.orElse(Path.of("").toAbsolutePath());
    Stream.iterate(base.resolve("file"), Objects::nonNull, Path::getParent)
        .forEach(this::mayMention);
  }

  Optional<Path> folder() {
    return folder;
  }

  /** For values in a request, whose paths are relative to the served folder. */
  Origin origin(String source) {
    return new Origin(source, 0, folder.orElse(Path.of("")));
  }

  /** Checks a scenario from the command line, and lets its files be read again. */
  void grantFilesOf(Scenario scenario) {
    mayMention(ScenarioAccess.resolve(scenario).root().node().origin().folder().resolve("file"));
    ScenarioAccess.guarded(
            scenario,
            file -> {
              real(file).ifPresent(granted::add);
              mayMention(file);
            })
        .validate();
  }

  /** How a reply names a file. */
  String relative(Path file) {
    return RelativePaths.of(file, base);
  }

  /** A message, with the paths in it made relative. */
  String relativeIn(String message) {
    return message.contains(File.separator)
        ? String.valueOf(relativeIn(Map.of("message", message)).get("message"))
        : message;
  }

  /** A copy of plain data, with the paths in it made relative. */
  Map<String, Object> relativeIn(Map<String, Object> data) {
    return RelativePaths.in(data, base, fileByFolder.values());
  }

  /** The same for a run, whose ranks and timeline are large and name only operations. */
  Map<String, Object> relativeInRun(Map<String, Object> run) {
    var rest = new LinkedHashMap<>(run);
    rest.keySet().removeAll(Set.of("ranks", "timeline"));
    var all = new LinkedHashMap<>(run);
    all.putAll(relativeIn(rest));
    return all;
  }

  private void mayMention(Path file) {
    Path parent = file.getParent();
    if (parent != null && file.isAbsolute()) {
      fileByFolder.putIfAbsent(parent, file);
    }
  }

  @Override
  public void check(Path file) {
    Optional<String> refusal = refusal(file);
    if (refusal.isPresent()) {
      throw new InputException(refusal.get());
    }
  }

  private Optional<String> refusal(Path file) {
    Optional<Path> real = real(file);
    if (real.filter(granted::contains).isPresent()) {
      return Optional.empty();
    } else if (folder.isEmpty()) {
      return Optional.of(
          "this server reads only the files that its command line's scenario does. Use `acesim serve DIR` for others.");
    } else if (real.isEmpty() || !real.get().startsWith(folder.get())) {
      return Optional.of("the file is outside the folder being served.");
    } else if (hidden(real.get(), folder.get())
        || hidden(file.toAbsolutePath().normalize(), folder.get())) {
      return Optional.of(
          "the file is hidden, or in a hidden folder, and the server reads none such. Copy it to a name without a leading dot.");
    }
    return Optional.empty();
  }

  /** Only the names below the served folder count, so that may itself be hidden. */
  private static boolean hidden(Path file, Path folder) {
    return file.startsWith(folder)
        && IntStream.range(folder.getNameCount(), file.getNameCount())
            .anyMatch(i -> file.getName(i).toString().startsWith("."));
  }

  /** Of a missing file, where the last part that exists leads. Empty for a broken link. */
  private static Optional<Path> real(Path file) {
    Path existing = file.toAbsolutePath();
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    try {
      Path real = existing.toRealPath();
      for (int i = existing.getNameCount(); i < file.toAbsolutePath().getNameCount(); i++) {
        real = real.resolve(file.toAbsolutePath().getName(i));
      }
      return Optional.of(real.normalize());
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
