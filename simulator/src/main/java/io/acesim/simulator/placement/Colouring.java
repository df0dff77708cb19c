package io.acesim.simulator.placement;

import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.aceengine.library.Tuning;
import io.acesim.core.rate.Demands;
import io.acesim.simulator.machine.Machine;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Sorts ranks, groups and links into classes whose members cannot be told apart, by colour
 * refinement: each takes on the colours of what it touches, until no class splits. Two ranks of one
 * colour run the same steps, in groups of the same colours, and load links of the same colours
 * alike, so their histories are the same. A colour is a 64-bit hash.
 */
final class Colouring {
  /** One rank's part in one kind of collective of one group. */
  private record Part(int group, int rank, long role, Demands links, int linkShift) {}

  private final List<Group> groups;

  /** Only while it is refined. */
  private List<Part> parts = new ArrayList<>();

  private final int programs;
  private long[] rankColours;
  private long[] groupColours;
  private long[] linkColours;

  private Colouring(Machine machine, Membership membership) {
    groups = List.copyOf(membership.groups());
    rankColours = new long[machine.ranks()];
    groupColours = new long[groups.size()];
    linkColours = new long[machine.ranks() * machine.fabric().ports()];
    Arrays.setAll(rankColours, machine::classOf);
    for (int scope = 0; scope < membership.ranksByScope().size(); scope++) {
      BitSet ranks = membership.ranksByScope().get(scope);
      for (int rank = ranks.nextSetBit(0); rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
        rankColours[rank] = mix(rankColours[rank], scope);
      }
    }
    programs = count(rankColours);
  }

  /** Gives everything a colour of its own. */
  static Colouring distinct(Machine machine, Membership membership) {
    var colouring = new Colouring(machine, membership);
    Arrays.setAll(colouring.rankColours, rank -> rank);
    Arrays.setAll(colouring.groupColours, group -> group);
    Arrays.setAll(colouring.linkColours, link -> link);
    return colouring;
  }

  static Colouring refined(Machine machine, Membership membership) {
    var colouring = new Colouring(machine, membership);
    colouring.start(machine);
    int classes = 0;
    for (int before = -1; classes != before; classes = count(colouring.rankColours)) {
      before = classes;
      colouring.refine();
    }
    colouring.parts = List.of();
    return colouring;
  }

  /** The classes that there were before any refinement. */
  int programs() {
    return programs;
  }

  long ofRank(int rank) {
    return rankColours[rank];
  }

  long ofLink(int link) {
    return linkColours[link];
  }

  Map<Group, Long> ofGroups() {
    var colours = new HashMap<Group, Long>();
    for (int group = 0; group < groups.size(); group++) {
      colours.put(groups.get(group), groupColours[group]);
    }
    return colours;
  }

  private void start(Machine machine) {
    var workNumbers = new HashMap<MemberWork, Integer>();
    // Groups that are shifted copies of each other share their works, which are slow to compare.
    var numbersByIdentity = new IdentityHashMap<MemberWork, Integer>();
    var routeNumbers = new HashMap<List<Footprint.Timing>, Integer>();
    var routesByWorks = new IdentityHashMap<MemberWork, Integer>();
    // Like groups share these too.
    var useSignatures = new IdentityHashMap<Group.Use, Long>();
    var tuningSignatures = new IdentityHashMap<Tuning, Long>();
    for (int index = 0; index < groups.size(); index++) {
      Group group = groups.get(index);
      groupColours[index] = group.scopes().stream().asLongStream().reduce(0, Colouring::mix);
      var uses = new LinkedHashMap<Footprint, Long>();
      group
          .executions()
          .forEach(
              (use, execution) ->
                  uses.merge(
                      execution.footprint(),
                      mix(
                          useSignatures.computeIfAbsent(use, Group.Use::signature),
                          execution
                              .tuning()
                              .map(
                                  tuning ->
                                      tuningSignatures.computeIfAbsent(
                                          tuning, Colouring::signature))
                              .orElse(0L)),
                      Long::sum));
      for (Map.Entry<Footprint, Long> entry : uses.entrySet()) {
        Footprint footprint = entry.getKey();
        // A group of all ranks has no other to be told from.
        int routes =
            group.ranks().size() == machine.ranks()
                ? 0
                : routesByWorks.computeIfAbsent(
                    footprint.work(0),
                    unused ->
                        routeNumbers.computeIfAbsent(
                            footprint.timings(), met -> routeNumbers.size()));
        long use = mix(mix(groupColours[index], entry.getValue()), routes);
        int work = 0;
        for (int member = 0; member < group.ranks().size(); member++) {
          if (member < footprint.works().size()) {
            work =
                numbersByIdentity.computeIfAbsent(
                    footprint.work(member),
                    met -> workNumbers.computeIfAbsent(met, unused -> workNumbers.size()));
          }
          parts.add(
              new Part(
                  index,
                  group.ranks().get(member),
                  mix(use, work),
                  footprint.links(member),
                  footprint.linkShift(member)));
        }
      }
    }
  }

  /** Colours are summed over neighbours, so that their order does not matter. */
  private void refine() {
    long[] nextGroups = kept(groupColours);
    long[] nextLinks = new long[linkColours.length];
    for (Part part : parts) {
      long colour = mix(rankColours[part.rank()], part.role());
      nextGroups[part.group()] += colour;
      for (int i = 0; i < part.links().size(); i++) {
        nextLinks[part.links().resource(i) + part.linkShift()] += mix(colour, load(part, i));
      }
    }
    long[] nextRanks = kept(rankColours);
    for (Part part : parts) {
      long colour = nextGroups[part.group()];
      for (int i = 0; i < part.links().size(); i++) {
        colour += mix(nextLinks[part.links().resource(i) + part.linkShift()], load(part, i));
      }
      nextRanks[part.rank()] += mix(colour, part.role());
    }
    groupColours = nextGroups;
    linkColours = nextLinks;
    rankColours = nextRanks;
  }

  /** A hash of what a library chose, which is the same in every run. */
  private static long signature(Tuning tuning) {
    return mix(mix(tuning.name().hashCode(), tuning.channels()), tuning.chunks());
  }

  /** Single precision, so that the order in which a load was summed does not split a class. */
  private static long load(Part part, int index) {
    return Float.floatToIntBits((float) part.links().amount(index));
  }

  private static long[] kept(long[] colours) {
    long[] next = new long[colours.length];
    Arrays.setAll(next, index -> mix(colours[index], -1));
    return next;
  }

  private static int count(long[] colours) {
    var seen = new LongOpenHashSet();
    for (long colour : colours) {
      seen.add(colour);
    }
    return seen.size();
  }

  private static long mix(long colour, long value) {
    return scramble(scramble(colour) + value);
  }

  /** The output function of SplitMix64 (Steele, Lea and Flood, 2014). */
  private static long scramble(long value) {
    long bits = value + 0x9e3779b97f4a7c15L;
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
