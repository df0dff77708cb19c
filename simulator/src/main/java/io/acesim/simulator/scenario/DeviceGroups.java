package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.noc.fabric.LinkGraph;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Reads {@code machine.groups} and {@code machine.group_links}: a machine as groups of like
 * devices, numbered in the order listed. Each pair of devices in a group has a link of its own, and
 * each pair of groups shares one.
 */
public final class DeviceGroups {
  private static final int GROUP_LIMIT = 64;
  private static final int DEVICE_LIMIT = 512;
  private static final List<String> OWN_KEYS =
      List.of("name", "count", "memory", "bandwidth", "latency");

  private static final Section LINK = new Section("");
  private static final Key<List<Field>> AMONG =
      LINK.key(
          "among", Types.of("a list", Field::items), "the groups that it joins; without it, all");
  private static final Key<Double> BANDWIDTH =
      LINK.key("bandwidth", Types.BYTES_PER_SECOND, "between two of them, each way");
  private static final Key<Long> LATENCY =
      LINK.key("latency", Types.LATENCY_PS, "between two of them", "0 ns", "default");

  static final Section KEYS = new Section("machine");
  private static final Key<List<Field>> GROUPS =
      KEYS.key(
          "groups",
          Types.of("a list", Field::items),
          "a machine as groups of like devices: each has a name, a count, the bandwidth and latency between two of them, and may have memory, a preset or chip keys");
  private static final Key<List<Field>> GROUP_LINKS =
      KEYS.key(
          "group_links",
          Types.list(LINK),
          "what joins each pair of groups: bandwidth, latency, and among to name the groups; a later entry wins");

  private DeviceGroups() {}

  /** The name of each of the machine's classes of rank; empty if it is not made of groups. */
  public static List<String> names(Field machine) {
    return entries(machine).stream().map(entry -> entry.get("name").text()).toList();
  }

  /** Refuses unknown keys, and writes out each group's preset. */
  static Node.Mapping resolved(Field machine, Keys known, UnaryOperator<Node.Mapping> onPreset) {
    if (machine.find("groups").isEmpty() && machine.find("group_links").isPresent()) {
      throw machine.get("group_links").error("needs machine.groups.");
    }
    return UnlikeRanks.resolved(machine, "groups", OWN_KEYS, known, onPreset);
  }

  /** One class for each group. */
  static List<UnlikeRanks.ChipKeys> classes(Field machine) {
    var classes = new ArrayList<UnlikeRanks.ChipKeys>();
    int first = 0;
    for (Field entry : entries(machine)) {
      Node.Mapping keys = Presets.chipKeys(machine, entry);
      if (entry.find("memory").isPresent()) {
        entry.get("memory").bytes(1, Long.MAX_VALUE);
        keys = Trees.with(keys, List.of("hbm", "capacity"), entry.get("memory").node());
      }
      var ranks = new BitSet();
      ranks.set(first, first + count(entry));
      first = ranks.length();
      classes.add(
          new UnlikeRanks.ChipKeys(UnlikeRanks.slowed(new Field(entry.path(), keys)), ranks));
    }
    return classes;
  }

  /** A device reaches other groups through its group's gateway, at its group's bandwidth. */
  static LinkGraph graph(Field machine) {
    Optional<Field> clash = machine.find("unlike").or(() -> machine.get("fabric").find("graph"));
    if (clash.isPresent()) {
      throw clash
          .get()
          .error("cannot stand beside machine.groups, which gives every rank its chip and links.");
    }
    List<Field> groups = entries(machine);
    int ranks = groups.stream().mapToInt(DeviceGroups::count).sum();
    if (ranks > DEVICE_LIMIT) {
      throw machine
          .get("groups")
          .error("has %s devices; the limit is %s.".formatted(ranks, DEVICE_LIMIT));
    }
    var edges = new ArrayList<LinkGraph.Edge>();
    int first = 0;
    for (int group = 0; group < groups.size(); group++) {
      Field entry = groups.get(group);
      int end = first + count(entry);
      double rate = BANDWIDTH.in(entry);
      for (int device = first; device < end; device++) {
        for (int peer = first; peer < device; peer++) {
          join(edges, device, peer, rate, LATENCY.in(entry));
        }
        if (groups.size() > 1) {
          join(edges, device, ranks + group, rate, 0);
        }
      }
      first = end;
    }
    List<String> names = names(machine);
    Map<List<Integer>, Field> links = linksByPair(machine, names);
    for (int one = 0; one < names.size(); one++) {
      for (int other = one + 1; other < names.size(); other++) {
        Field link = links.get(List.of(one, other));
        if (link == null) {
          throw machine
              .find("group_links")
              .orElse(machine.get("groups"))
              .error(
                  "nothing joins \"%s\" and \"%s\". Add an entry such as {bandwidth: 25 Gb/s} to machine.group_links."
                      .formatted(names.get(one), names.get(other)));
        }
        join(edges, ranks + one, ranks + other, BANDWIDTH.in(link), LATENCY.in(link));
      }
    }
    return new LinkGraph(ranks, names.size() > 1 ? names : List.of(), edges);
  }

  /** A later entry replaces an earlier one. */
  private static Map<List<Integer>, Field> linksByPair(Field machine, List<String> names) {
    var links = new HashMap<List<Integer>, Field>();
    for (Field link : GROUP_LINKS.find(machine).orElse(List.of())) {
      BANDWIDTH.in(link);
      LATENCY.in(link);
      List<Integer> members =
          AMONG
              .find(link)
              .map(
                  among ->
                      among.stream()
                          .map(name -> names.indexOf(name.choice(names)))
                          .distinct()
                          .toList())
              .orElseGet(() -> IntStream.range(0, names.size()).boxed().toList());
      if (members.size() < 2 && link.find("among").isPresent()) {
        throw link.get("among").error("needs at least two different groups.");
      }
      members.forEach(one -> members.forEach(other -> links.put(List.of(one, other), link)));
    }
    return links;
  }

  private static List<Field> entries(Field machine) {
    Optional<Field> listed = GROUPS.given(machine);
    List<Field> entries = listed.map(Field::items).orElse(List.of());
    if (listed.isPresent() && (entries.isEmpty() || entries.size() > GROUP_LIMIT)) {
      throw listed.get().error("needs at least 1 group; the limit is " + GROUP_LIMIT + ".");
    }
    var seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Field entry : entries) {
      if (!seen.add(entry.get("name").text())) {
        throw entry.get("name").error("an earlier group has this name too.");
      }
    }
    return entries;
  }

  private static int count(Field entry) {
    return entry.get("count").integer(1, DEVICE_LIMIT);
  }

  private static void join(
      List<LinkGraph.Edge> edges, int one, int other, double rate, long latencyPs) {
    edges.add(new LinkGraph.Edge(one, other, rate, latencyPs));
    edges.add(new LinkGraph.Edge(other, one, rate, latencyPs));
  }
}
