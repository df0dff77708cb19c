package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Hashes;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.simulator.PluginJars;
import io.acesim.workloads.format.trace.RankFiles;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestInputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Hashes of all that a point's figures depend on: its scenario, its input files and our code. */
final class Fingerprints {
  private static final List<String> MODEL_PACKAGES =
      List.of("core", "memory", "noc", "aceengine", "workloads", "simulator", "planner", "sweep");

  /** Two builds of one version number may differ, so this covers the classes themselves. */
  static final String MODEL = Hashes.ofClasses(MODEL_PACKAGES);

  private final Map<List<Object>, String> hashByState = new ConcurrentHashMap<>();
  private final Map<Path, List<Path>> families = new ConcurrentHashMap<>();

  /**
   * A key for plain data, in which the path of an input file stands for its content.
   *
   * @param found is told of those files
   */
  long key(Object data, Consumer<Path> found) {
    var text = new StringBuilder(MODEL);
    PluginJars.loaded().forEach(found.andThen(jar -> text.append(ofFile(jar))));
    describe(data, text, found.andThen(file -> text.append(ofFile(file))));
    return ByteBuffer.wrap(Hashes.sha256().digest(text.toString().getBytes(StandardCharsets.UTF_8)))
        .getLong();
  }

  /** The SHA-256 of a file, which is read again only if it has changed. */
  String ofFile(Path file) {
    try {
      BasicFileAttributes state = Files.readAttributes(file, BasicFileAttributes.class);
      List<Object> identity =
          List.of(file.toAbsolutePath(), state.size(), state.lastModifiedTime());
      String hash = hashByState.get(identity);
      if (hash == null) {
        try (var in = new DigestInputStream(Files.newInputStream(file), Hashes.sha256())) {
          in.transferTo(OutputStream.nullOutputStream());
          hash = HexFormat.of().formatHex(in.getMessageDigest().digest());
        }
        hashByState.put(identity, hash);
      }
      return hash;
    } catch (IOException e) {
      throw Origin.of(file).error("cannot be read: " + TextFiles.reason(e) + ".");
    }
  }

  private void describe(Object data, StringBuilder text, Consumer<Path> files) {
    if (data instanceof Map<?, ?> map) {
      text.append('{');
      map.forEach(
          (key, value) -> {
            if (!key.equals("description")) {
              describe(value, text.append(key).append('='), files);
            }
          });
      text.append('}');
    } else if (data instanceof List<?> list) {
      text.append('[');
      list.forEach(item -> describe(item, text, files));
      text.append(']');
    } else if (data instanceof String name && isInput(name)) {
      families.computeIfAbsent(RankFiles.first(Path.of(name)), Fingerprints::family).forEach(files);
    } else {
      text.append(data).append('\0');
    }
  }

  /** A resolved scenario gives its files by absolute paths, and rank files perhaps by a prefix. */
  private static boolean isInput(String name) {
    var file = new File(name);
    return file.isAbsolute() && name.indexOf(0) < 0 && Files.exists(RankFiles.first(file.toPath()));
  }

  /** A folder's files; or a file and those numbered like it, which may be a trace's other ranks. */
  private static List<Path> family(Path path) {
    if (Files.isDirectory(path)) {
      return Folders.filesEndingIn(path, "");
    }
    Stream<Path> others =
        Folders.filesEndingIn(requireNonNull(path.getParent()), "").stream()
            .filter(entry -> unnumbered(entry).equals(unnumbered(path)));
    return Stream.concat(Stream.of(path), others).distinct().toList();
  }

  private static String unnumbered(Path file) {
    return String.valueOf(file.getFileName()).replaceAll("\\d+", "0");
  }
}
