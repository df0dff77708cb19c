package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Skew;
import io.acesim.core.TokenRouting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * DeepSeek-V3's exchange of tokens with experts (arXiv 2412.19437, section 3.2.2). A token crosses
 * the network once for each node that needs it, to the rank on its own rail, which forwards it once
 * to each rank there that does. Results retrace the path, and are added at both hops.
 */
public final class BulkDispatch {
  private static final String NAME = "bulk";

  private final TokenRouting routing;
  private final int members;
  private final int width;
  private final int nodes;

  /** The chance that a token needs each member, and each member's node; one of each if alike. */
  private final List<Double> rankChances;

  private final List<Double> nodeChances;

  private BulkDispatch(TokenRouting routing, NodeLayout layout, Optional<Skew> skew) {
    this.routing = routing;
    members = layout.members();
    // Nodes with unlike shares of the group have no rails, so tokens go straight to each rank.
    width = layout.even() ? layout.width() : members;
    nodes = members / width;
    Fanout fanout = Fanout.of(routing, nodes, width);
    rankChances = chances(fanout.ranks() / members, skew, 1);
    nodeChances = chances(fanout.nodes() / nodes, skew, width);
  }

  /** For two or more members. {@code skew} has the load on each member's experts. */
  public static Schedule schedule(TokenRouting routing, NodeLayout layout, Optional<Skew> skew) {
    return new BulkDispatch(routing, layout, skew).schedule();
  }

  public static boolean isUsedBy(Schedule schedule) {
    return schedule.algorithm().equals(NAME);
  }

  private Schedule schedule() {
    var phases = new ArrayList<Phase>();
    if (nodes > 1) {
      phases.add(hop(nodes, width, shares(nodeChances, 1)));
    }
    if (width > 1) {
      // A rank forwards for one rank of every node.
      phases.add(hop(width, 1, shares(rankChances, nodes)));
    }
    if (routing.combines()) {
      Collections.reverse(phases);
    }
    return new Schedule(NAME, CollectiveKind.ALL_TO_ALL, members, 0, phases);
  }

  /** Where lines differ, one exchange has to span them all. */
  private Phase hop(int line, int stride, List<Double> shares) {
    boolean alike = shares.size() == 1;
    var hop =
        new TokenHop(
            alike ? line : members,
            line,
            alike ? 1 : stride,
            routing.combines(),
            shares,
            shares(rankChances, members - 1),
            1.0 / routing.perToken());
    return new Phase(hop, alike ? stride : 1, 1);
  }

  /** The buffer has each token once for each of its experts. */
  private List<Double> shares(List<Double> chances, int sources) {
    return chances.stream().map(chance -> sources * chance / routing.perToken()).toList();
  }

  /** A run of members with twice the mean load is missed as often as two mean runs both are. */
  private List<Double> chances(double ofMean, Optional<Skew> skew, int run) {
    if (skew.isEmpty()) {
      return List.of(ofMean);
    }
    return IntStream.range(0, members)
        .mapToObj(
            member -> {
              int first = member / run * run;
              double load =
                  IntStream.range(first, first + run)
                          .mapToDouble(each -> skew.get().factor(each, each))
                          .sum()
                      / run;
              return 1 - StrictMath.pow(Math.max(0, 1 - ofMean), load);
            })
        .toList();
  }
}
