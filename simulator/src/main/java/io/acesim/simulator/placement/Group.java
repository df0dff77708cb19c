package io.acesim.simulator.placement;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.NodeLayout;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.library.Tuning;
import io.acesim.core.CollectiveKind;
import io.acesim.core.Skew;
import io.acesim.core.TokenRouting;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.topology.GroupShape;
import io.acesim.core.topology.Topology;
import io.acesim.simulator.machine.Machine;
import io.acesim.workloads.graph.TracedAlgorithm;
import io.acesim.workloads.graph.Work;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ranks that communicate together, in ascending order. Its collectives share one queue. */
public final class Group {
  /**
   * What decides a collective's schedule; {@code bytes} are those of one of its step's chunks.
   *
   * @param stretches the chunks that together go once round a ring
   * @param piece names one phase going one way, or is {@link #WHOLE}
   */
  public record Use(
      CollectiveKind kind,
      int root,
      Optional<Skew> skew,
      long bytes,
      int stretches,
      int piece,
      Optional<TracedAlgorithm> traced,
      Optional<TokenRouting> routing) {
    public static final int WHOLE = -1;

    public static int piece(int phase, boolean down) {
      return 2 * phase + (down ? 1 : 0);
    }

    public Use inPiece(int other) {
      return new Use(kind, root, skew, bytes, stretches, other, traced, routing);
    }

    public static Use of(Step step) {
      var collective = (Work.Collective) step.work();
      return new Use(
          collective.kind(),
          collective.root(),
          collective.skew(),
          step.pieceOf(collective.bytes(), 0),
          step.ringParts(),
          WHOLE,
          collective.traced(),
          collective.routing());
    }

    /** A hash that is the same in every run. */
    long signature() {
      return ((long) Objects.hash(root, skew, bytes, stretches, piece) << Byte.SIZE)
          + kind.ordinal()
          + routing.map(each -> (long) each.signature() << Integer.SIZE).orElse(0L)
          + traced.map(each -> (each.ordinal() + 1L) << (Byte.SIZE / 2)).orElse(0L);
    }
  }

  /** What decides a footprint. */
  private record Layout(Schedule schedule, double nodeLinkShare, boolean pooled) {}

  private final List<Integer> ranks;
  private final Machine machine;
  private final GroupShape shape;
  private final NodeLayout nodes;
  private final Optional<String> via;
  private final Map<Use, Execution> executions = new LinkedHashMap<>();
  private final Map<Layout, Footprint> tried = new HashMap<>();
  private final Set<Footprint> adopted = new LinkedHashSet<>();

  private final @Nullable Group original;
  private int lanes;
  private final BitSet scopes = new BitSet();

  /** {@code original} is a group of which this one is a shifted copy, in like surroundings. */
  Group(List<Integer> ranks, Optional<String> via, Machine machine, @Nullable Group original) {
    Topology topology = machine.fabric().topology();
    this.ranks = ranks;
    this.via = via;
    this.machine = machine;
    this.original = original;
    shape = original == null ? topology.shapeOf(ranks) : original.shape;
    nodes = original == null ? NodeLayout.of(ranks, topology.dimensions().get(0)) : original.nodes;
  }

  public List<Integer> ranks() {
    return ranks;
  }

  public GroupShape shape() {
    return shape;
  }

  NodeLayout nodes() {
    return nodes;
  }

  /** The endpoint that runs its collectives in place of the chips' own. */
  public Optional<String> via() {
    return via;
  }

  public Execution execution(Use use) {
    return requireNonNull(executions.get(use));
  }

  public Footprint footprint(Use use) {
    return execution(use).footprint();
  }

  /** One for each different schedule. */
  public Collection<Footprint> footprints() {
    return adopted;
  }

  public Map<Use, Execution> executions() {
    return executions;
  }

  Execution trial(Choices.Choice choice, Use use) {
    EndpointDesign design =
        choice
            .tuning()
            .map(Tuning::design)
            .orElseGet(() -> machine.chipOf(ranks.get(0)).endpoints().via(via).design());
    // A library deals the parts of its rings and trees out evenly, so that no member stands out.
    boolean pooled =
        choice.tuning().isPresent()
            && !use.kind().rooted()
            && use.kind() != CollectiveKind.ALL_TO_ALL;
    Footprint footprint =
        laidOut(new Layout(choice.schedule(), design.control().wire().nodeLinkShare(), pooled));
    return new Execution(
        footprint, choice.tuning(), via, choice.tuning().isPresent() ? use.stretches() : 1);
  }

  private Footprint laidOut(Layout layout) {
    return tried.computeIfAbsent(
        layout,
        unused ->
            original == null
                ? new Footprint(
                    machine.fabric().withNodeLinkShare(layout.nodeLinkShare()),
                    this,
                    layout.schedule(),
                    layout.pooled())
                : new Footprint(original.laidOut(layout), this));
  }

  /** How many splits it can serve at once. */
  int lanes() {
    return lanes;
  }

  /**
   * Readies each phase of an adopted use to run by itself, {@code active} at once in each direction
   * of each axis.
   */
  void split(Use use, int active) {
    Schedule schedule = footprint(use).schedule();
    lanes = 2 * shape.axes().size() * active;
    for (int phase = 0; phase < schedule.phases().size(); phase++) {
      for (boolean odd : new boolean[] {false, true}) {
        boolean down = schedule.phases().get(phase).splitGoesDown(odd);
        adopt(
            use.inPiece(Use.piece(phase, down)),
            new Choices.Choice(schedule.piece(phase, down), Optional.empty()));
      }
    }
  }

  void adopt(Use use, Choices.Choice choice) {
    Execution execution = trial(choice, use);
    executions.put(use, execution);
    adopted.add(execution.footprint());
  }

  /** The numbers of the scopes that form this group. */
  BitSet scopes() {
    return scopes;
  }
}
