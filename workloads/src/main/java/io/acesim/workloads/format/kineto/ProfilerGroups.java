package io.acesim.workloads.format.kineto;

import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.trace.RankPrograms;
import io.acesim.workloads.graph.Scope;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the ranks that one rank's collectives span. An empty group is the whole world. */
final class ProfilerGroups {
  static final Key<Integer> SIZE =
      new Key<>(
          "group_size",
          "auto",
          "how many consecutive ranks a collective spans where the trace does not say",
          "the kernel's template, or else a world that fits in one node",
          field -> field.text().equals("auto") ? 0 : field.integer(1, 1 << 20));

  /** A trace does not say how large its nodes are, so a world of this many is taken to be one. */
  private static final int USUAL_NODE = 8;

  private static final Pattern NUMBER = Pattern.compile("\\d{1,7}");

  private final ProfilerFile trace;
  private final int ranks;
  private final int nodeRanks;
  private final int worldSize;
  private final int givenSize;
  private final boolean alone;
  private final ReaderNotes readerNotes;
  private final Map<List<Integer>, List<Scope>> scopes = new HashMap<>();

  /** {@code alone} says that every rank of the machine runs this trace. */
  ProfilerGroups(
      ProfilerFile trace,
      Field workload,
      List<Integer> dimensionSizes,
      boolean alone,
      ReaderNotes readerNotes) {
    this.trace = trace;
    this.alone = alone;
    this.readerNotes = readerNotes;
    ranks = dimensionSizes.stream().reduce(1, Math::multiplyExact);
    nodeRanks = Math.max(USUAL_NODE, dimensionSizes.get(0));
    worldSize = trace.worldSize() > 0 ? trace.worldSize() : ranks;
    givenSize = SIZE.in(workload);
  }

  int recordedMembers(List<Integer> group) {
    return group.isEmpty() ? worldSize : group.size();
  }

  int simulatedMembers(List<Integer> group) {
    return group.isEmpty() ? ranks : group.size();
  }

  /** The group that the profiler's arguments name. */
  List<Integer> of(CollectiveArgs args, String id, Origin origin) {
    if (args.groupSize <= 0 || args.groupSize == worldSize) {
      return List.of();
    } else if (args.groupSize > worldSize) {
      throw origin.error(
          "collective \"%s\" has a group of %s in a world of %s."
              .formatted(id, args.groupSize, worldSize));
    }
    int size = (int) args.groupSize;
    return listed(trace.groupsByName.getOrDefault(args.groupName, ""), size)
        .or(() -> listed(args.ranks, size))
        .orElseGet(
            () -> {
              boolean strided = args.rankStride > 0 && args.rankStride <= worldSize / size;
              if (!strided) {
                readerNotes.count(
                    "Groups whose members are not recorded are taken to be consecutive ranks",
                    size + " ranks");
              }
              return around(size, strided ? (int) args.rankStride : 1);
            });
  }

  /**
   * The group of a kernel that PyTorch's process groups did not launch; none if it may be any part
   * of a world of several nodes.
   */
  Optional<List<Integer>> of(CommunicationKernel kernel) {
    int size = kernel.members() > 0 ? kernel.members() : givenSize;
    if (size == 0 && worldSize > nodeRanks) {
      return Optional.empty();
    }
    size = size == 0 ? worldSize : Math.min(size, worldSize);
    // A node's kernel stays within a node when the machine grows.
    boolean repeats =
        kernel.family() == CommunicationKernel.Family.PEER_MEMORY && ranks % size == 0;
    return Optional.of(
        size == worldSize && (size == ranks || !repeats) ? List.of() : around(size, 1));
  }

  /** The rank's own group or, if every rank runs this trace, its copies. */
  List<Scope> scopes(List<Integer> group, String id, Origin origin) {
    return scopes.computeIfAbsent(group, unused -> place(group, id, origin));
  }

  private List<Scope> place(List<Integer> group, String id, Origin origin) {
    if (group.isEmpty()) {
      return List.of(new Scope.All());
    } else if (alone) {
      List<Scope> copies =
          RankPrograms.tiled(group, ranks).map(List::of).orElseGet(() -> shifted(group));
      if (copies.isEmpty()) {
        throw origin.error(
            "collective \"%s\" has a group of %s of the trace's %s ranks, which does not fit a machine of %s. Set machine.ranks to %3$s."
                .formatted(id, group.size(), worldSize, ranks));
      }
      return copies;
    } else if (!group.contains(trace.rank) || Collections.max(group) >= ranks) {
      throw origin.error(
          "collective \"%s\" has the group %s, which is not one of rank %s among %s."
              .formatted(id, group, trace.rank, ranks));
    }
    return List.of(new Scope.Listed(group));
  }

  /** As many disjoint copies as fit, such as the pairs of a pipeline's first and last stages. */
  private List<Scope> shifted(List<Integer> group) {
    int lowest = Collections.min(group);
    int span = Collections.max(group) - lowest;
    var taken = new BitSet();
    var copies = new ArrayList<Scope>();
    for (int first = 0; first + span < ranks; first = taken.nextClearBit(first + 1)) {
      int shift = first - lowest;
      if (group.stream().noneMatch(member -> taken.get(member + shift))) {
        List<Integer> copy = group.stream().map(member -> member + shift).toList();
        copy.forEach(taken::set);
        copies.add(new Scope.Listed(copy));
      }
    }
    if (!copies.isEmpty() && taken.cardinality() < ranks) {
      readerNotes.count(
          "Groups that do not tile the machine are repeated as far as they fit, and other ranks skip their collectives",
          group.size() + " ranks");
    }
    return copies;
  }

  private List<Integer> around(int size, int stride) {
    int first = trace.rank - trace.rank / stride % size * stride;
    return IntStream.range(0, size).mapToObj(i -> first + i * stride).toList();
  }

  /** PyTorch abridges a long list with dots, after which newer versions give the last member. */
  private static Optional<List<Integer>> listed(String text, int size) {
    List<Integer> written =
        NUMBER
            .matcher(text)
            .results()
            .map(each -> Integer.valueOf(each.group()))
            .distinct()
            .toList();
    if (written.size() == size) {
      return Optional.of(written);
    } else if (!text.contains("...") || written.size() < 3 || written.size() > size) {
      return Optional.empty();
    }
    boolean endsInLast = NUMBER.matcher(text.substring(text.indexOf("..."))).find();
    List<Integer> head = written.subList(0, written.size() - (endsInLast ? 1 : 0));
    // A group is one or two axes of the ranks' mesh: runs of one stride, a period apart.
    int stride = head.get(1) - head.get(0);
    int run =
        IntStream.range(1, head.size())
            .filter(i -> head.get(i) - head.get(i - 1) != stride)
            .findFirst()
            .orElse(size);
    int period = run == size ? 0 : head.get(run) - head.get(0);
    List<Integer> members =
        IntStream.range(0, size)
            .mapToObj(i -> head.get(0) + i % run * stride + i / run * period)
            .toList();
    return Optional.of(members)
        .filter(all -> stride > 0 && all.subList(0, head.size()).equals(head))
        .filter(all -> Collections.min(all) >= 0 && all.stream().distinct().count() == size)
        .filter(all -> !endsInLast || all.get(size - 1).equals(written.get(written.size() - 1)));
  }
}
