package io.acesim.workloads.format;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * Builds one list of operations from a program whose names may repeat, and many of whose
 * instructions cost nothing but pass dependencies on.
 */
public final class OpListBuilder {
  /** Longer lists are not handed on, or a chain of free instructions would cost its square. */
  private static final int MOST_HANDED_ON = 4;

  private static final Work NOTHING = new Work.Delay(0);

  private final List<Op> ops = new ArrayList<>();
  private final Map<String, Integer> usesOfId = new HashMap<>();

  public List<Op> ops() {
    return ops;
  }

  /** Adds an operation and returns its id: the name, numbered if it is taken. */
  public String add(String name, Work work, Scope scope, Collection<String> after, Origin origin) {
    return put(reserve(name), work, scope, after, origin);
  }

  /** An id for an operation that others may wait for before it is {@link #put}. */
  public String reserve(String name) {
    String stem = name.isBlank() ? "unnamed" : name;
    String id = stem;
    while (usesOfId.putIfAbsent(id, 1) != null) {
      id = stem + "#" + usesOfId.merge(stem, 1, Integer::sum);
    }
    return id;
  }

  String put(String id, Work work, Scope scope, Collection<String> after, Origin origin) {
    List<Dependency> dependencies = after.stream().distinct().map(Dependency::whole).toList();
    ops.add(new Op(id, work, scope, dependencies, 0, 1, 0, origin));
    return id;
  }

  /** Adds an operation that only waits. */
  public String gate(String name, Scope scope, Collection<String> after, Origin origin) {
    return add(name, NOTHING, scope, after, origin);
  }

  /** A short list of operations that have all finished just when these have. */
  public List<String> join(String name, Scope scope, Collection<String> after, Origin origin) {
    List<String> distinct =
        after.size() < 2 ? List.copyOf(after) : after.stream().distinct().toList();
    return distinct.size() <= MOST_HANDED_ON
        ? distinct
        : List.of(gate(name, scope, distinct, origin));
  }

  /**
   * Keeps the iterations of this loop body apart.
   *
   * @param start a reserved id that the body's first operations wait for
   * @param ends what finishes an iteration
   */
  public void separateIterations(
      String start, Scope scope, Collection<String> ends, Origin origin) {
    String end = gate("end of iteration", scope, ends, origin);
    var previous = new Dependency(end, Dependency.Kind.PREVIOUS_ITERATION);
    // First, so that the runner sees iterations that follow each other, and can reuse one.
    ops.add(0, new Op(start, NOTHING, scope, List.of(previous), 0, 1, 0, origin));
  }

  /** The fewest scopes that hold these disjoint groups: one if they tile the ranks evenly. */
  public static List<Scope> scopes(List<List<Integer>> groups, int ranks) {
    List<Scope.Listed> listed = groups.stream().map(Scope.Listed::new).toList();
    List<Integer> first = listed.get(0).members();
    if (first.size() == ranks) {
      return List.of(new Scope.All());
    }
    int stride = first.size() < 2 ? 1 : first.get(1) - first.get(0);
    if ((long) first.size() * groups.size() == ranks
        && ranks % ((long) first.size() * stride) == 0) {
      var tiling = new Scope.Strided(first.size(), stride);
      var tiles = new HashSet<>(tiling.groups(ranks));
      if (listed.stream().allMatch(group -> tiles.contains(group.members()))) {
        return List.of(tiling);
      }
    }
    return List.copyOf(listed);
  }
}
