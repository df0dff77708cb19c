package io.acesim.workloads.format.kineto;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.TextFiles;
import io.acesim.workloads.format.WorkloadFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the other ranks' traces beside one rank's. */
final class ProfilerFiles {
  private static final Pattern RANKED = Pattern.compile("(?i)(.*rank[-_]?)(\\d{1,7})(\\D.*)");
  private static final Pattern STATED_RANK =
      Pattern.compile("\"distributedInfo\"\\s*+:\\s*+\\{[^{}\\[]*?\"rank\"\\s*+:\\s*+(\\d{1,7})");

  private ProfilerFiles() {}

  /**
   * By rank, the named one among them. Names may differ in the number after "rank" and, failing
   * that, in any numbers, as those with a host, a process and a time do; the files then say their
   * ranks. Two files for one rank are two recordings, so none but the named one is taken.
   */
  static SortedMap<Integer, Path> beside(WorkloadFile file, int rank) {
    List<Path> folder;
    try (Stream<Path> listed =
        Files.list(requireNonNull(file.path().toAbsolutePath().getParent()))) {
      folder =
          listed
              .filter(Files::isRegularFile)
              .map(each -> file.path().resolveSibling(name(each)))
              .toList();
    } catch (IOException e) {
      throw file.origin().error("its folder cannot be listed: " + TextFiles.reason(e) + ".");
    }
    SortedMap<Integer, Path> found =
        byRank(
            file.path(),
            folder,
            name -> RANKED.matcher(name).replaceFirst("$1#$3"),
            path -> number(RANKED.matcher(name(path)), 2));
    if (found.size() < 2) {
      found =
          byRank(
              file.path(),
              folder,
              name -> name.replaceAll("\\d+", "#"),
              path -> number(STATED_RANK.matcher(file.beside(path).headText()), 1));
    }
    if (found.size() < 2 || !found.containsValue(file.path())) {
      found.clear();
      found.put(rank, file.path());
    }
    return found;
  }

  private static SortedMap<Integer, Path> byRank(
      Path own, List<Path> folder, UnaryOperator<String> form, Function<Path, OptionalInt> rankOf) {
    var found = new TreeMap<Integer, Path>();
    String ownForm = form.apply(name(own));
    for (Path path : folder) {
      OptionalInt rank =
          form.apply(name(path)).equals(ownForm) ? rankOf.apply(path) : OptionalInt.empty();
      if (rank.isPresent() && found.put(rank.getAsInt(), path) != null) {
        return new TreeMap<>();
      }
    }
    return found;
  }

  private static OptionalInt number(Matcher matcher, int group) {
    return matcher.find()
        ? OptionalInt.of(Integer.parseInt(matcher.group(group)))
        : OptionalInt.empty();
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
