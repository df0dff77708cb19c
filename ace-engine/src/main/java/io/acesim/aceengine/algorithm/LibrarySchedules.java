package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The schedules that NCCL and its like have for one group of two or more members. Safe to share
 * among threads.
 */
public final class LibrarySchedules {
  private record Request(String name, CollectiveKind kind, int root, int count) {}

  private final NodeLayout layout;
  private final int members;

  /** Equal requests get the same schedule, so that it is laid on the fabric only once. */
  private final Map<Request, Schedule> made = new ConcurrentHashMap<>();

  public LibrarySchedules(NodeLayout layout) {
    this.layout = layout;
    members = layout.members();
  }

  public NodeLayout layout() {
    return layout;
  }

  /** Anything but an all-to-all, on so many rings, which repeat once every link has its own. */
  public Schedule rings(CollectiveKind kind, int root, int count) {
    return made.computeIfAbsent(
        new Request("ring", kind, root, count),
        request -> single("ring", kind, root, new ChannelRings(layout, count, kind, root)));
  }

  /** An all-reduce on so many different pairs of trees. */
  public Schedule trees(int count) {
    return made.computeIfAbsent(
        new Request("tree", CollectiveKind.ALL_REDUCE, 0, count),
        request -> single("tree", request.kind(), 0, new ChannelTrees(layout, count)));
  }

  /**
   * An all-reduce in the switches of nodes that are alike, which trees on each rail join.
   *
   * @param efficiency the share of its rate that a switch keeps when it reduces
   * @param nics how many of a node's NICs carry those trees
   */
  public Schedule inSwitch(double efficiency, int nics) {
    int width = layout.width();
    var phases = new ArrayList<Phase>();
    phases.add(new Phase(DirectExchange.of(width, true, true), 1, 1));
    if (layout.nodes() > 1) {
      Exchange trees = TreeExchange.allReduce(layout.nodes());
      phases.add(new Phase(new NarrowedExchange(trees, (double) width / nics), width, width));
      phases.add(phases.get(0));
    }
    // Across nodes a member's own slice crosses its link once more, to and from the trees.
    return InSwitch.inSwitch(
        new Schedule("nvls", CollectiveKind.ALL_REDUCE, members, 0, phases),
        width,
        layout.nodes() == 1 ? efficiency : efficiency * (width + 1) / (width + 2));
  }

  /** Parallel aggregated trees: an all-gather or a reduce-scatter in log n steps. */
  public Schedule pat(CollectiveKind kind) {
    boolean scatters = kind == CollectiveKind.REDUCE_SCATTER;
    return single("pat", kind, 0, new HalvingExchange(members, scatters, !scatters, 1));
  }

  /** An all-reduce in which every member sends its whole buffer to all the others. */
  public Schedule oneShot() {
    return single(
        "one-shot",
        CollectiveKind.ALL_REDUCE,
        0,
        new DirectExchange(members, List.of(DirectExchange.Round.EXCHANGE)));
  }

  /** Each slice goes straight to its owner to be summed, straight from it to all, or both. */
  public Schedule direct(CollectiveKind kind) {
    return single(
        kind == CollectiveKind.ALL_REDUCE ? "two-shot" : "direct",
        kind,
        0,
        DirectExchange.of(
            members, kind != CollectiveKind.ALL_GATHER, kind != CollectiveKind.REDUCE_SCATTER));
  }

  private Schedule single(String name, CollectiveKind kind, int root, Exchange exchange) {
    return new Schedule(name, kind, members, root, List.of(new Phase(exchange, 1, 1)));
  }
}
