package io.acesim.planner.centauri;

import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Key;
import io.acesim.planner.Plan;
import io.acesim.planner.Planner;
import io.acesim.planner.Search;
import io.acesim.planner.partition.Level;
import io.acesim.planner.partition.PartialPlan;
import io.acesim.planner.partition.PartitionSearch;
import io.acesim.planner.partition.PartitionSpace;
import io.acesim.report.Report;
import io.acesim.workloads.graph.Graph;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Partitions collectives level by level, and chooses the order of gradients and of micro-batches.
 */
public final class Centauri implements Planner {
  private static final Key<Set<PartitionSearch.Dimension>> PARTITION =
      new Key<>(
          "partition",
          "all",
          "centauri: a list of the ways to cut a collective: primitive, group, workload",
          "default",
          field -> subset(field, PartitionSearch.Dimension.class));

  private static final Key<Set<Level>> LEVELS =
      new Key<>(
          "levels",
          "all",
          "centauri: a list of the levels to schedule: operation, layer, model",
          "default",
          field -> subset(field, Level.class));

  private static final Key<Optional<Long>> MEMORY_LIMIT =
      new Key<>(
          "memory_limit",
          "auto",
          "centauri: the most memory that a rank may need; auto is its HBM",
          "default",
          field -> field.text().equals("auto") ? Optional.empty() : Optional.of(field.bytes()));

  private static final Key<Boolean> ABLATION =
      new Key<>(
          "ablation",
          "false",
          "centauri: whether to plan again with fewer dimensions and levels, for a table",
          "default",
          Field::bool);

  @Override
  public String name() {
    return "centauri";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(PARTITION, LEVELS, MEMORY_LIMIT, ABLATION);
  }

  @Override
  public Plan plan(Search search) {
    PartialPlan input = PartialPlan.of(search);
    List<String> notes = new ArrayList<>(requireSomethingToCut(search, input));
    long capacity =
        search.machine().classes().stream()
            .mapToLong(ranks -> ranks.chip().hbm().capacityBytes())
            .min()
            .orElseThrow();
    double limit = (double) Math.min(capacity, search.setting(MEMORY_LIMIT).orElse(capacity));
    double needed =
        input.trial().candidate().graph().model().map(facts -> facts.memory().total()).orElse(0.0);
    if (needed > limit) {
      notes.add(
          "The input needs %s on a rank, which is over the limit of %s. The plan needs no more than the input."
              .formatted(Units.formatBytes(needed), Units.formatBytes(limit)));
    }
    var scheduler = new LevelScheduler(search, input, Math.max(limit, needed));
    PartialPlan planned = scheduler.schedule(search.setting(PARTITION), search.setting(LEVELS));
    Plan plan = planned.toPlan();
    notes.forEach(plan::note);
    planned
        .trial()
        .candidate()
        .graph()
        .model()
        .ifPresent(
            facts -> {
              plan.detail("memory_bytes", facts.memory().total());
              plan.section(
                  new Report.Section(
                      "Memory",
                      List.of(
                          "A rank needs at most %s of its %s; the input needed %s."
                              .formatted(
                                  Units.formatBytes(facts.memory().total()),
                                  Units.formatBytes(limit),
                                  Units.formatBytes(needed))),
                      List.of(),
                      List.of()));
            });
    if (search.setting(ABLATION)) {
      Ablation.addTo(plan, scheduler, search);
    }
    return plan;
  }

  /**
   * Returns what the user should know of a workload that leaves only some of the search possible.
   */
  private static List<String> requireSomethingToCut(Search search, PartialPlan input) {
    PartitionSpace space = input.space();
    Graph graph = input.trial().candidate().graph();
    if (space.hasChains() || graph.model().isPresent()) {
      return List.of();
    } else if (space.classes().isEmpty()) {
      throw search
          .workload()
          .error("has no whole collective or send, so centauri has nothing to partition.");
    }
    String lack =
        "no kernel beside a collective has a shape that matches it, as a product's or a program's would";
    if (space.classes().stream()
        .noneMatch(transfers -> space.decompositions(transfers, false, true).size() > 1)) {
      throw search
          .workload()
          .error(
              "centauri has nothing to cut: "
                  + lack
                  + ", and no group spans two levels of the fabric. A kernel known only by its duration has no shape.");
    }
    return List.of("Only collectives are partitioned, since " + lack + ".");
  }

  private static <E extends Enum<E>> Set<E> subset(Field field, Class<E> type) {
    if (field.node() instanceof Node.Sequence) {
      return field.items().stream().map(item -> item.choice(type)).collect(Collectors.toSet());
    }
    return field.text().equalsIgnoreCase("all")
        ? EnumSet.allOf(type)
        : EnumSet.of(field.choice(type));
  }
}
