package io.acesim.workloads.format.chakra;

import io.acesim.core.input.Field;
import io.acesim.core.input.JsonReader;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.format.trace.RankPrograms;
import io.acesim.workloads.graph.Scope;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The members of each process group, from a JSON file beside the trace or from its metadata nodes.
 */
final class ProcessGroups {
  static final Key<Optional<Path>> FILE =
      new Key<>(
          "groups",
          "auto",
          "a JSON file that lists each process group's ranks; auto takes <prefix>.json or comm_groups.json beside the trace",
          "where generators write it",
          field -> field.text().equals("auto") ? Optional.empty() : Optional.of(field.file()));

  private static final Scope ALL = new Scope.All();
  private static final int RANK_LIMIT = 1 << 20;

  /** An empty list stands for every rank. */
  private final Map<String, List<Integer>> members = new HashMap<>();

  private final Map<Object, Scope> scopes = new HashMap<>();
  private final List<Path> files;
  private int worldSize;

  ProcessGroups(List<Path> files, List<TraceFile> traces, Field workload) {
    this.files = files;
    traces.forEach(trace -> trace.groupDefinitions.forEach(text -> define(text, trace.origin)));
    boolean needed =
        traces.stream()
            .flatMap(trace -> trace.nodes.stream())
            .anyMatch(
                node ->
                    !node.group.isEmpty()
                        && !node.group.equals("0")
                        && !members.containsKey(node.group));
    FILE.in(workload)
        .or(() -> needed ? beside(files.get(0)) : Optional.empty())
        .ifPresent(
            path ->
                YamlReader.read(path, workload.guard())
                    .entries()
                    .forEach((name, ranks) -> members.put(name, ranks(ranks))));
    members
        .values()
        .forEach(ranks -> ranks.forEach(rank -> worldSize = Math.max(worldSize, rank + 1)));
  }

  /** Where our writer puts the groups of the trace whose first file this is. */
  static Path fileFor(Path first) {
    return first.resolveSibling(
        String.valueOf(first.getFileName()).replaceFirst("(\\.\\d+)?\\.\\w+(\\.gz)?$", "")
            + ".json");
  }

  /** The ranks that the groups imply, if they do. */
  OptionalInt worldSize() {
    return worldSize > 0 ? OptionalInt.of(worldSize) : OptionalInt.empty();
  }

  /**
   * The group in which {@code rank} runs a collective; for a lone file, that group's like all over
   * the machine.
   */
  Scope of(TraceFile trace, TraceNode node, int rank, List<Integer> dimensionSizes) {
    int ranks = dimensionSizes.stream().reduce(1, Math::multiplyExact);
    boolean byDimensions = node.group.isEmpty() && node.dimensions.contains(false);
    Scope scope =
        scopes.computeIfAbsent(
            byDimensions ? List.of(node.dimensions, rank) : node.group,
            unused ->
                scope(
                    trace,
                    node,
                    byDimensions
                        ? along(node.dimensions, rank, dimensionSizes)
                        : listed(trace, node),
                    ranks));
    if (!scope.includes(rank)) {
      throw trace.error(
          node,
          "is in process group %s, of which rank %s is not a member.".formatted(node.group, rank));
    }
    return scope;
  }

  private List<Integer> listed(TraceFile trace, TraceNode node) {
    List<Integer> group = members.get(node.group);
    if (group == null && !node.group.isEmpty() && !node.group.equals("0")) {
      throw trace.error(
          node,
          "is in process group %s, which nothing defines. Name the JSON file of groups with workload.groups."
              .formatted(node.group));
    }
    // A lone file's whole world is the whole machine, whatever its size.
    return group == null || (files.size() == 1 && group.size() == worldSize) ? List.of() : group;
  }

  private Scope scope(TraceFile trace, TraceNode node, List<Integer> group, int ranks) {
    if (group.isEmpty()) {
      return ALL;
    } else if (files.size() == 1) {
      return RankPrograms.tiled(group, ranks)
          .orElseThrow(
              () ->
                  trace.error(
                      node,
                      "is in a group of %s ranks that cannot be repeated over a machine of %s. Give every rank's file."
                          .formatted(group.size(), ranks)));
    } else if (Collections.max(group) >= ranks) {
      throw trace.error(
          node,
          "is in process group %s with rank %s. %s"
              .formatted(
                  node.group, Collections.max(group), RankFiles.missing(files.get(0), ranks)));
    }
    return group.size() == ranks ? ALL : new Scope.Listed(group);
  }

  /** The ranks that differ from this one only along the involved dimensions. */
  private static List<Integer> along(
      List<Boolean> involved, int rank, List<Integer> dimensionSizes) {
    List<Integer> group = List.of(rank);
    int stride = 1;
    for (int dimension = 0; dimension < dimensionSizes.size(); dimension++) {
      int size = dimensionSizes.get(dimension);
      int step = stride;
      if (dimension < involved.size() && involved.get(dimension)) {
        group =
            group.stream()
                .flatMap(
                    member ->
                        IntStream.range(0, size)
                            .mapToObj(i -> member + (i - member / step % size) * step))
                .toList();
      }
      stride *= size;
    }
    return group;
  }

  /** The text is a Python list that holds a JSON list in a string. */
  private void define(String text, Origin origin) {
    int start = text.indexOf("[{");
    int end = text.lastIndexOf("}]");
    if (start < 0 || end < start) {
      return;
    }
    for (Field group :
        new Field("process groups", JsonReader.parse(text.substring(start, end + 2), origin))
            .items()) {
      List<Integer> ranks = ranks(group.get("ranks"));
      if (ranks.isEmpty()) {
        worldSize =
            Math.max(
                worldSize,
                group.find("group_size").map(size -> size.integer(0, RANK_LIMIT)).orElse(0));
      }
      group.find("pg_name").ifPresent(name -> members.put(name.text(), ranks));
    }
  }

  private static List<Integer> ranks(Field list) {
    List<Integer> ranks = list.items().stream().map(rank -> rank.integer(0, RANK_LIMIT)).toList();
    if (Set.copyOf(ranks).size() < ranks.size()) {
      throw list.error("names a rank twice.");
    }
    return ranks;
  }

  private static Optional<Path> beside(Path first) {
    return Stream.of(
            fileFor(first),
            first.resolveSibling("comm_groups.json"),
            first.resolveSibling("comm_group.json"))
        .filter(Files::isRegularFile)
        .findFirst();
  }
}
