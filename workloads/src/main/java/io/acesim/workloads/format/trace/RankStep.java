package io.acesim.workloads.format.trace;

import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.Arrays;
import java.util.List;

/**
 * One step of a rank's own program. A list of them is in an order in which they could start.
 *
 * @param id unique in its list
 * @param after the places of earlier steps in the list that must finish first
 * @param lagPs how long after it ends it counts as finished
 */
public record RankStep(String id, Action action, List<Integer> after, long lagPs, Origin origin) {
  /** A step that only waits. */
  public static final Action GATE = new Local(new Work.Delay(0));

  private static final int NAME_LIMIT = 80;

  /** What a step does. */
  public sealed interface Action {}

  /** A kernel or a delay. */
  public record Local(Work work) implements Action {}

  /** A collective, with the rank's own group or, in a program for every rank, all its groups. */
  public record Collective(Work.Collective work, List<Scope> scopes) implements Action {}

  /** A message that leaves without waiting for its receiver. The step ends when it has arrived. */
  public record Send(int peer, long tag, long bytes) implements Action {}

  /**
   * A wait for the next message of this tag.
   *
   * @param posted whether the message cannot leave before this step has begun, as in NCCL
   */
  public record Receive(int peer, long tag, long bytes, boolean posted) implements Action {
    public Receive(int peer, long tag, long bytes) {
      this(peer, tag, bytes, false);
    }
  }

  /**
   * A body whose iterations do not overlap. Ranks know it for the same loop by its name and count.
   */
  public record Loop(String name, long count, List<RankStep> body) implements Action {}

  public RankStep {
    after = List.copyOf(after);
  }

  /** A name fit to stand in an id. Those of C++ templates run to kilobytes. */
  public static String shortened(String name) {
    String bare = name.startsWith("void ") ? name.substring("void ".length()) : name;
    return bare.length() <= NAME_LIMIT
        ? bare
        : bare.substring(
            0,
            bare.offsetByCodePoints(
                0, Math.min(NAME_LIMIT, bare.codePointCount(0, bare.length()))));
  }

  /** What it follows, given how each earlier step ends: {@code start}, if none of them. */
  List<Dependency> waits(List<Dependency> start, List<Dependency> ends) {
    var own = new Dependency[after.size()];
    Arrays.setAll(own, place -> ends.get(after.get(place)));
    return own.length == 0 ? start : List.of(own);
  }

  InputException error(String cause) {
    return origin.error("\"" + id + "\" " + cause);
  }
}
