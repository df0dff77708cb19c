package io.acesim.core.output;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Names files from the folder that a document is saved in, so that it can be shared and moved. */
public final class RelativePaths {
  /** Under these keys is the user's own text, whatever it looks like. */
  private static final Set<String> LABELS = Set.of("description", "name", "id");

  private static final String PATH_START = "(?<![\\w./-])";

  private final Path folder;

  /** Deeper folders come first, since their names contain those of the folders above. */
  private final Map<String, String> relativeByFolder = new TreeMap<>(Comparator.reverseOrder());

  private RelativePaths(Path folder) {
    this.folder = folder;
  }

  /**
   * A copy of plain data for saving in {@code folder}. A value that is a file's absolute path
   * becomes relative, and so does its folder wherever a sentence mentions it.
   */
  public static Map<String, Object> in(Map<String, ?> data, Path folder) {
    return in(data, folder, Set.of());
  }

  /** The same where sentences may also mention {@code files}, which no value names. */
  public static Map<String, Object> in(Map<String, ?> data, Path folder, Collection<Path> files) {
    var paths = new RelativePaths(folder);
    files.forEach(file -> paths.collect(file.toString()));
    paths.collect(data);
    return paths.relativeByFolder.isEmpty() ? new LinkedHashMap<>(data) : paths.copy(data);
  }

  /** A note that may mention {@code files}, or others in their folders. */
  public static String inNote(String note, Path folder, Collection<Path> files) {
    var paths = new RelativePaths(folder);
    files.forEach(file -> paths.collect(file.toString()));
    return paths.shortened(note);
  }

  /** {@code text} with each of {@code files}, spelt as there, named from {@code folder}. */
  public static String inSentence(String text, Collection<Path> files, Path folder) {
    String names =
        files.stream()
            .filter(file -> text.contains(file.toString()) && Files.isRegularFile(file))
            .map(Path::toString)
            .sorted(Comparator.reverseOrder())
            .map(Pattern::quote)
            .collect(Collectors.joining("|"));
    return names.isEmpty()
        ? text
        : Pattern.compile(PATH_START + "(?:" + names + ")(?![\\w/-]|\\.\\w)")
            .matcher(text)
            .replaceAll(name -> Matcher.quoteReplacement(of(Path.of(name.group()), folder)));
  }

  /** The way from {@code folder} to {@code file}, with slashes on any system. */
  public static String of(Path file, Path folder) {
    Path from = folder.toAbsolutePath();
    Path to = absolute(file);
    Path way;
    try {
      way = from.normalize().relativize(to);
      // From a linked folder, ".." leads to the parent of the link's target.
      if (!real(from.resolve(way)).equals(real(to))) {
        way = real(from).relativize(real(to));
      }
    } catch (IllegalArgumentException e) {
      way = to; // It is on another drive.
    }
    return way.toString().replace(File.separatorChar, '/');
  }

  /** An absolute path without "..", which a link before it would make wrong to drop. */
  public static Path absolute(Path file) {
    Path whole = file.toAbsolutePath();
    Path plain = whole.normalize();
    return plain.equals(whole) || real(plain).equals(real(whole)) ? plain : real(whole);
  }

  /** Follows the links among the folders of a path that need not exist. */
  private static Path real(Path path) {
    try {
      if (Files.isDirectory(path)) {
        return path.toRealPath();
      }
    } catch (IOException e) {
      return path.normalize();
    }
    Path parent = path.getParent();
    return parent == null ? path : real(parent).resolve(path.getFileName()).normalize();
  }

  private void collect(Object data) {
    if (data instanceof Map<?, ?> map) {
      map.forEach(
          (key, value) -> {
            if (!LABELS.contains(key)) {
              collect(value);
            }
          });
    } else if (data instanceof Collection<?> items) {
      items.forEach(this::collect);
    } else if (data instanceof String text && new File(text).isAbsolute()) {
      try {
        Path parent = Path.of(text).getParent();
        if (parent != null && parent.getParent() != null && Files.isDirectory(parent)) {
          String way = of(parent, folder);
          // A path drops doubled separators, so the text's own spelling is kept too.
          String typed = text.substring(0, text.lastIndexOf(File.separatorChar) + 1);
          for (String spelling : List.of(parent + File.separator, typed)) {
            if (spelling.endsWith(File.separator) && Path.of(spelling).equals(parent)) {
              relativeByFolder.put(spelling, way.isEmpty() ? "" : way + "/");
            }
          }
        }
      } catch (InvalidPathException e) {
        // It is text that only starts like a path.
      }
    }
  }

  private <K> Map<K, Object> copy(Map<K, ?> map) {
    var copy = new LinkedHashMap<K, Object>();
    map.forEach((key, value) -> copy.put(key, LABELS.contains(key) ? value : rewritten(value)));
    return copy;
  }

  private Object rewritten(Object data) {
    if (data instanceof Map<?, ?> map) {
      return copy(map);
    } else if (data instanceof Collection<?> items) {
      return items.stream().map(this::rewritten).toList();
    } else if (data instanceof String text) {
      return shortened(text);
    }
    return data;
  }

  private String shortened(String text) {
    String result = text;
    for (Map.Entry<String, String> entry : relativeByFolder.entrySet()) {
      if (result.contains(entry.getKey())) {
        result =
            result.replaceAll(
                PATH_START + Pattern.quote(entry.getKey()),
                Matcher.quoteReplacement(entry.getValue()));
      }
    }
    return result;
  }
}
