package io.acesim.telemetry.server;

import io.acesim.core.InputException;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.simulator.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The files that a request may cause to be read: those inside the served folder that are not
 * hidden, and those that the command line's own scenarios read. Symbolic links count as where they
 * lead.
 */
final class FileAllowlist {
  private final Optional<Path> folder;
  private final Set<Path> granted = ConcurrentHashMap.newKeySet();

  FileAllowlist(Optional<Path> folder) {
    this.folder = folder.map(path -> real(path).orElseThrow());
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
    FileGuard.during(
        file -> real(file).ifPresent(granted::add),
        () -> {
          scenario.validate();
          return scenario;
        });
  }

  <T> T inside(Supplier<T> work) {
    return FileGuard.during(this::check, work);
  }

  private void check(Path file) {
    Optional<String> refusal = refusal(file);
    if (refusal.isPresent()) {
      throw new InputException(refusal.get());
    }
  }

  boolean allows(Path file) {
    return refusal(file).isEmpty();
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
