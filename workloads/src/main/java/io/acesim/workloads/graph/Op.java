package io.acesim.workloads.graph;

import io.acesim.core.input.Origin;
import java.util.List;

/**
 * One operation. Ids are unique among the operations of one list, and dependencies name operations
 * of that same list. On each rank, a dependency that the rank does not run is ignored.
 *
 * @param scope the ranks that run it and, for a collective, how they form groups
 * @param priority higher goes first, among a stream's ready kernels or a group's collectives
 * @param chunks the equal pieces it is launched as, one after another; 1 for a loop or a delay
 * @param lagPs how long after it ends it counts as finished; nothing is occupied meanwhile
 * @param launch whether its chunks are launched one by one
 */
public record Op(
    String id,
    Work work,
    Scope scope,
    List<Dependency> after,
    int priority,
    int chunks,
    long lagPs,
    Origin origin,
    List<RunDependency> afterRuns,
    Launch launch) {
  public Op {
    after = List.copyOf(after);
    afterRuns = List.copyOf(afterRuns);
  }

  public Op(
      String id,
      Work work,
      Scope scope,
      List<Dependency> after,
      int priority,
      int chunks,
      long lagPs,
      Origin origin) {
    this(id, work, scope, after, priority, chunks, lagPs, origin, List.of());
  }

  public Op(
      String id,
      Work work,
      Scope scope,
      List<Dependency> after,
      int priority,
      int chunks,
      long lagPs,
      Origin origin,
      List<RunDependency> afterRuns) {
    this(id, work, scope, after, priority, chunks, lagPs, origin, afterRuns, Launch.EACH);
  }

  /** One launch of no priority, which counts as finished when it ends. */
  public Op(String id, Work work, Scope scope, List<Dependency> after, Origin origin) {
    this(id, work, scope, after, 0, 1, 0, origin);
  }

  /** A copy that waits for these alone. */
  public Op waiting(List<Dependency> others, List<RunDependency> runs) {
    return new Op(id, work, scope, others, priority, chunks, lagPs, origin, runs, launch);
  }

  /** A copy whose chunks are launched this way. */
  public Op launched(Launch how) {
    return new Op(id, work, scope, after, priority, chunks, lagPs, origin, afterRuns, how);
  }

  /** A copy whose errors are reported there. */
  public Op at(Origin other) {
    return new Op(id, work, scope, after, priority, chunks, lagPs, other, afterRuns, launch);
  }

  /** A copy that does other work. */
  public Op with(Work other) {
    return new Op(id, other, scope, after, priority, chunks, lagPs, origin, afterRuns, launch);
  }
}
