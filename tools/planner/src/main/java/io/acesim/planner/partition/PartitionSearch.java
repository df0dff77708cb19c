package io.acesim.planner.partition;

import io.acesim.planner.Candidate;
import io.acesim.planner.Search;
import io.acesim.planner.Trial;
import io.acesim.workloads.graph.Launch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Ranks the choices for one class by simulating just its surroundings, with earlier choices fixed.
 */
public final class PartitionSearch {
  /** The three ways in which Centauri cuts a collective. */
  public enum Dimension {
    PRIMITIVE,
    GROUP,
    WORKLOAD
  }

  /** A choice, and the times that its surroundings take without and with it. */
  public record Finding(
      TransferClass transfers,
      Choice choice,
      String description,
      List<String> kernels,
      double beforeSeconds,
      double afterSeconds) {}

  private static final List<Integer> LAUNCHED_PIECES = List.of(2, 4, 8);
  private static final List<Integer> SIGNALLED_PIECES = List.of(2, 4, 8, 16);

  /** Enough to reach from a product, over an activation and its casts, to the next one. */
  private static final int LONGEST_CHAIN = 4;

  private final Search search;
  private final PartitionSpace space;
  private final Set<Dimension> dimensions;
  private final Launch launch;
  private final Map<String, String> settings;

  /** {@code settings} are scenario keys for every trial. */
  PartitionSearch(
      Search search,
      PartitionSpace space,
      Set<Dimension> dimensions,
      Launch launch,
      Map<String, String> settings) {
    this.search = search;
    this.space = space;
    this.dimensions = dimensions;
    this.launch = launch;
    this.settings = settings;
  }

  /** Whether a class has anything to choose from. */
  boolean hasChoices(TransferClass transfers) {
    return !firstChoices(transfers).isEmpty();
  }

  /** The choices that beat leaving the class as it is, fastest first; of equals, the coarsest. */
  List<Finding> rank(TransferClass transfers, Map<TransferClass.Signature, Choice> earlier) {
    List<Choice> first = firstChoices(transfers);
    if (first.isEmpty()) {
      return List.of();
    }
    var trials =
        new LinkedHashMap<>(
            cost(
                transfers,
                earlier,
                Stream.concat(Stream.of(Choice.UNTOUCHED), first.stream()).toList()));
    Trial untouched = trials.get(Choice.UNTOUCHED);
    if (untouched == null) {
      return List.of();
    }
    // If the nearest kernel is too short to hide the transfer, the cut goes on along the chain.
    List<Choice> longer =
        trials.entrySet().stream()
            .filter(entry -> entry.getKey().cutsKernels())
            .collect(
                Collectors.toMap(
                    entry ->
                        List.of(
                            entry.getKey().before(),
                            entry.getKey().after(),
                            entry.getKey().launch()),
                    entry -> entry,
                    (one, other) -> other.getValue().beats(one.getValue()) ? other : one,
                    LinkedHashMap::new))
            .values()
            .stream()
            .flatMap(entry -> lengthened(transfers, entry.getKey()))
            .toList();
    trials.putAll(cost(transfers, earlier, longer));
    return trials.entrySet().stream()
        .filter(entry -> entry.getValue().beats(untouched))
        .sorted(Comparator.comparingDouble(entry -> entry.getValue().seconds()))
        .map(
            entry ->
                new Finding(
                    transfers,
                    entry.getKey(),
                    describe(entry.getKey()),
                    kernelNames(transfers, entry.getKey()),
                    untouched.seconds(),
                    entry.getValue().seconds()))
        .toList();
  }

  /** Whether its surroundings are a block that shows all that a choice does, bar other traffic. */
  boolean judgedInItsBlock(TransferClass transfers) {
    return space.hasChain(transfers) && !space.needsWholeGraph(transfers);
  }

  private Map<Choice, Trial> cost(
      TransferClass transfers, Map<TransferClass.Signature, Choice> earlier, List<Choice> choices) {
    return search.costAll(
        choices.stream().filter(choice -> deliverable(transfers, choice)).toList(),
        choice -> {
          var all = new HashMap<>(earlier);
          all.put(transfers.signature, choice);
          return new Candidate(space.surroundings(transfers, all), settings);
        });
  }

  private boolean deliverable(TransferClass transfers, Choice choice) {
    return choice.launch() == Launch.EACH
        || space.chain(transfers, choice).stream()
            .allMatch(kernel -> choice.pieces() <= search.waves().mostPieces(kernel));
  }

  private List<Choice> firstChoices(TransferClass transfers) {
    var choices = new ArrayList<Choice>();
    for (Decomposition decomposition :
        space.decompositions(
            transfers,
            dimensions.contains(Dimension.PRIMITIVE),
            dimensions.contains(Dimension.GROUP))) {
      if (!decomposition.equals(Decomposition.AS_GIVEN)) {
        choices.add(new Choice(decomposition, 1, 0, 0, 0, launch));
      }
      for (int pieces :
          !dimensions.contains(Dimension.WORKLOAD)
              ? List.<Integer>of()
              : launch == Launch.EACH ? LAUNCHED_PIECES : SIGNALLED_PIECES) {
        if (decomposition.inner() > 1) {
          choices.add(new Choice(decomposition, pieces, 0, 0, 0, launch));
        }
        for (int axis = space.axes().size() - 1; axis >= 0; axis--) {
          var cut = new Choice(decomposition, pieces, axis, 0, 0, launch);
          List<Choice> sides =
              Stream.of(cut.reaching(1, 0), cut.reaching(0, 1))
                  .filter(side -> !space.chain(transfers, side).isEmpty())
                  .toList();
          choices.addAll(sides);
          if (sides.size() == 2) {
            choices.add(cut.reaching(1, 1));
          }
        }
      }
    }
    if (launch == Launch.ONCE) {
      SIGNALLED_PIECES.forEach(
          pieces -> space.inRingOrder(transfers, pieces).ifPresent(choices::add));
    }
    return choices;
  }

  /** The same choice reaching further on the sides that it has, as long as that takes in more. */
  private Stream<Choice> lengthened(TransferClass transfers, Choice choice) {
    var byLength = new LinkedHashMap<Integer, Choice>();
    for (int depth = 1; depth <= LONGEST_CHAIN; depth++) {
      Choice longer = choice.reaching(choice.before() * depth, choice.after() * depth);
      byLength.putIfAbsent(space.chain(transfers, longer).size(), longer);
    }
    return byLength.values().stream().skip(1);
  }

  private List<String> kernelNames(TransferClass transfers, Choice choice) {
    return space.chain(transfers, choice).stream()
        .map(kernel -> withoutSharedStart(kernel.id(), transfers.example.id()))
        .toList();
  }

  private String describe(Choice choice) {
    var parts = new ArrayList<String>();
    Decomposition decomposition = choice.decomposition();
    if (decomposition.substitution() != Decomposition.Substitution.NONE) {
      parts.add(
          decomposition.substitution() == Decomposition.Substitution.SCATTER_AND_GATHER
              ? "as reduce-scatter and all-gather"
              : "as reduce and broadcast");
    }
    if (decomposition.inner() > 1) {
      parts.add("within and across groups of " + decomposition.inner());
    }
    if (choice.pieces() > 1) {
      parts.add(
          "in "
              + choice.pieces()
              + " pieces"
              + (choice.cutsKernels() ? " by " + space.axes().get(choice.axis()).name() : ""));
    }
    if (choice.launch() == Launch.RING) {
      parts.add("in ring order");
    }
    return String.join(", ", parts);
  }

  /** Keeps an id's last two dotted parts, and any before them that {@code other} lacks. */
  private static String withoutSharedStart(String id, String other) {
    int cut = id.lastIndexOf('.', id.lastIndexOf('.') - 1) + 1;
    return other.startsWith(id.substring(0, cut)) ? id.substring(cut) : id;
  }
}
