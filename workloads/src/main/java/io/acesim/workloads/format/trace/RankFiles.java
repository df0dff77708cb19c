package io.acesim.workloads.format.trace;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a trace that has one for each rank, named {@code <prefix>.<rank>.<ending>}. */
public final class RankFiles {
  /** Whether to leave the files beside the named one unread. */
  public static final Key<Boolean> ALONE =
      new Key<>(
          "alone",
          "false",
          "whether the named file's program runs on every rank, and the other ranks' files are left unread",
          "each rank runs its own file",
          Types.BOOLEAN);

  private static final Pattern NUMBERED =
      Pattern.compile("(.*\\.|)(0|[1-9]\\d{0,6})(\\.[A-Za-z]\\w*(?:\\.gz)?)");

  private RankFiles() {}

  /** The rank in a file's name. */
  static OptionalInt rankOf(Path file) {
    Matcher name = NUMBERED.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? OptionalInt.of(Integer.parseInt(name.group(2))) : OptionalInt.empty();
  }

  /** The name of one rank's file, for a user who asked for {@code path}. */
  public static Path numbered(Path path, int rank, String ending) {
    String name = String.valueOf(path.getFileName());
    int dot = name.lastIndexOf('.');
    boolean ended = dot > 0 && name.substring(dot).matches("\\.[A-Za-z]\\w*");
    String stem = ended ? name.substring(0, dot) : name;
    return path.resolveSibling(
        stem.replaceFirst("\\.0$", "") + "." + rank + (ended ? name.substring(dot) : ending));
  }

  /** The file that {@code path} means: itself, or rank 0's if it is only their prefix. */
  public static Path first(Path path) {
    if (Files.exists(path) || rankOf(path).isPresent() || path.getFileName() == null) {
      return path;
    }
    return Stream.of(Path.of(path + ".0.et"), Path.of(path + ".0.et.gz"), numbered(path, 0, ".pb"))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElse(path);
  }

  /** Every rank's file, in order; only {@code file} if it has no others beside it. */
  public static List<Path> all(Path file, Field workload) {
    Matcher own = NUMBERED.matcher(String.valueOf(file.getFileName()));
    if (ALONE.in(workload) || !own.matches()) {
      return List.of(file);
    }
    List<Integer> found;
    try (Stream<Path> folder = Files.list(requireNonNull(file.toAbsolutePath().getParent()))) {
      found =
          folder
              .map(each -> NUMBERED.matcher(String.valueOf(each.getFileName())))
              .filter(
                  name ->
                      name.matches()
                          && name.group(1).equals(own.group(1))
                          && name.group(3).equals(own.group(3)))
              .map(name -> Integer.valueOf(name.group(2)))
              .sorted()
              .toList();
    } catch (IOException e) {
      throw Origin.of(file).error("its folder cannot be listed: " + TextFiles.reason(e) + ".");
    }
    if (found.size() < 2) {
      return List.of(file);
    }
    var files = new ArrayList<Path>();
    for (int rank : found) {
      if (rank != files.size()) {
        throw Origin.of(sibling(file, files.size()))
            .error(
                "is missing: there is a file for rank %s, but none for rank %s."
                    .formatted(rank, files.size()));
      }
      files.add(sibling(file, rank));
    }
    return files;
  }

  /** A sentence that says which file would hold a rank that has none. */
  public static String missing(Path file, int rank) {
    return rankOf(file).isPresent()
        ? "Rank " + rank + "'s file, " + sibling(file, rank).getFileName() + ", is missing."
        : "Rank " + rank + " has no file: name them like trace.0.et, trace.1.et.";
  }

  /** Refuses a machine that has not one rank for each of several files. */
  public static void requireFit(List<Path> files, int ranks) {
    if (files.size() > 1 && files.size() != ranks) {
      throw Origin.of(files.get(0))
          .error(
              "the trace has files for %s ranks, but the machine has %s. %s"
                  .formatted(
                      files.size(),
                      ranks,
                      ranks > files.size() ? missing(files.get(0), files.size()) : ""));
    }
  }

  /**
   * Refuses to write beside a file of a higher rank, which would be read as part of the new trace.
   */
  public static void requireNoneBeyond(Path path, int ranks, String ending) {
    Path next = numbered(path, ranks, ending);
    if (Files.exists(next)) {
      throw Origin.of(next)
          .error(
              "would be taken for one more rank of the new files. Remove it, or choose another name.");
    }
  }

  private static Path sibling(Path file, int rank) {
    return file.resolveSibling(
        NUMBERED.matcher(String.valueOf(file.getFileName())).replaceFirst("$1" + rank + "$3"));
  }
}
