package io.acesim.core.output;

import io.acesim.core.Hashes;
import io.acesim.core.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Short texts that one build of the model keeps for its later processes. One that cannot be read or
 * written is only worked out again.
 */
public final class DiskCache {
  private static final List<String> MODEL_PACKAGES = List.of("core", "memory", "noc", "simulator");

  private final Path folder;
  private final String build = Hashes.ofClasses(MODEL_PACKAGES);

  public DiskCache(Path folder) {
    this.folder = folder;
  }

  /** In the folder that the launcher names, if it names one. */
  public static Optional<DiskCache> named(String name) {
    return Optional.ofNullable(System.getProperty("acesim.cache"))
        .map(home -> new DiskCache(Path.of(home, name)));
  }

  public Optional<String> find(String key) {
    try {
      // A line of its own vouches for the text, since a damaged one would pass for a result.
      List<String> parts = List.of(Files.readString(file(key)).split("\n", 2));
      return parts.stream()
          .skip(1)
          .filter(text -> parts.get(0).equals(Hashes.of(key + text)))
          .findFirst();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public void put(String key, String text) {
    try {
      OutputFiles.replace(file(key), Hashes.of(key + text) + "\n" + text);
    } catch (InputException e) {
      // A full or read-only disk must not end a run.
    }
  }

  private Path file(String key) {
    return folder.resolve(Hashes.of(build + key));
  }
}
