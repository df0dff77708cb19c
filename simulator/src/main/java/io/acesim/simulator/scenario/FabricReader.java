package io.acesim.simulator.scenario;

import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.Topology;
import io.acesim.noc.fabric.Fabric;
import io.acesim.noc.fabric.LinkGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads {@code machine.fabric}, resized by {@code shape}, {@code ranks_per_node} and {@code ranks}.
 */
final class FabricReader {
  private static final int RANK_LIMIT = 1 << 18;
  private static final int LINK_LIMIT = 1 << 23;
  private static final int DIMENSION_LIMIT = 16;
  private static final int TIER_LIMIT = 8;

  private enum Growth {
    OUTERMOST,
    EVEN
  }

  private static final Type<Integer> RANK_COUNT = Types.integer(1, RANK_LIMIT);

  private static final Section TIER = new Section("");
  private static final Key<Integer> TIER_SIZE =
      TIER.key("size", RANK_COUNT, "how many of the tier below are joined");
  private static final Key<Double> TAPER =
      TIER.key(
          "taper", Types.number(0.01, 1e6), "bandwidth down over bandwidth up", "1", "default");
  private static final Key<Long> TIER_LATENCY =
      TIER.key("latency", Types.LATENCY_PS, "what leaving it adds", "0 ns", "default");

  private static final Section DIMENSION = new Section("");
  private static final Key<String> TOPOLOGY =
      DIMENSION.key(
          "topology",
          Types.choice(List.of("ring", "switch", "full", "mesh")),
          "how its ranks are joined");
  private static final Key<Integer> SIZE = DIMENSION.key("size", RANK_COUNT, "ranks along it");
  private static final Key<Double> BANDWIDTH =
      DIMENSION.key("bandwidth", Types.BYTES_PER_SECOND, "of one link, each way");
  private static final Key<Long> LATENCY =
      DIMENSION.key("latency", Types.LATENCY_PS, "of one link");
  private static final Key<Integer> RANKS_PER_LINK =
      DIMENSION.key(
          "ranks_per_link", RANK_COUNT, "ranks that share a link to a switch", "1", "default");
  private static final Key<List<Field>> TIERS =
      DIMENSION.key("tiers", Types.list(TIER), "a switch's levels, lowest first", "[]", "default");
  private static final Key<Integer> CLOSES_AT =
      DIMENSION.key("closes_at", RANK_COUNT, "a ring closes only at multiples of this size");

  private static final Section LINK = new Section("");
  private static final Key<Integer> FROM =
      LINK.key("from", Types.integer(0, RANK_LIMIT), "the sending rank");
  private static final Key<Integer> TO =
      LINK.key("to", Types.integer(0, RANK_LIMIT), "the receiving rank");
  private static final Key<Double> LINK_BANDWIDTH =
      LINK.key("bandwidth", Types.BYTES_PER_SECOND, "in that direction");

  static final Section KEYS = new Section("machine");

  private static final Section GRID =
      KEYS.only(
          where(
              "where neither machine.fabric.graph nor machine.groups is given",
              FabricReader::isGrid));
  private static final Section SWITCHED =
      KEYS.only(
          where(
              "where the first of machine.fabric.dimensions is a switch",
              FabricReader::reducesIfAsked));
  private static final Section LAYERED =
      KEYS.only(
          where(
              "where the fabric has several dimensions",
              machine -> isGrid(machine) && dimensionCount(machine) > 1));
  private static final Section PACKETS = KEYS.only(Condition.is("fidelity", "cycle", "sampled"));
  private static final Key<Integer> RANKS =
      KEYS.key(
          "ranks",
          RANK_COUNT,
          "how many ranks; they resize the dimensions as machine.fabric.growth says");
  private static final Key<Integer> RANKS_PER_NODE =
      KEYS.key("ranks_per_node", RANK_COUNT, "resizes the innermost dimension");
  private static final Key<Growth> GROWTH =
      GRID.key(
          "fabric.growth",
          Types.choice(Growth.class),
          "how machine.ranks resizes the dimensions: the outermost alone, or all, keeping them alike in size",
          "outermost",
          "default");
  private static final Key<List<Integer>> SHAPE =
      KEYS.key(
          "fabric.shape",
          Types.of("as in 4x8x4", field -> sizes(field, RANK_LIMIT)),
          "resizes the dimensions; fewer sizes drop the outer ones");
  private static final Key<List<Field>> DIMENSIONS =
      GRID.key(
          "fabric.dimensions",
          Types.list(DIMENSION),
          "innermost first: topology (ring, switch, full, mesh), size, one link's bandwidth, latency; a switch may add ranks_per_link and tiers, a ring closes_at");
  private static final Key<LinkGraph> GRAPH =
      KEYS.key(
          "fabric.graph",
          Types.of("a list", LinkGraphReader::read),
          "in place of dimensions, any links among ranks and named switches: between, among, or from and to; bandwidth, latency");
  private static final Key<Double> EFFICIENCY =
      KEYS.key("fabric.efficiency", Types.SHARE, "the share of a link's rate that is payload");
  private static final Key<Double> NETWORK_EFFICIENCY =
      LAYERED.key(
          "fabric.network_efficiency",
          Types.SHARE,
          "the same for the dimensions beyond the first, where it differs");
  static final Key<Double> SWITCH_REDUCTION =
      SWITCHED.key(
          "fabric.switch_reduction",
          Types.number(0, 1),
          "the share of its rate that the first dimension's switch keeps when it adds and multicasts; 0 if it cannot",
          "0",
          "a switch only forwards");
  static final Key<Long> PACKET =
      PACKETS.key(
          "fabric.packet",
          Types.bytes(16, 1 << 20),
          "the payload that a link carries in one go",
          "256 B",
          "assumed: as in the ACE paper");
  private static final Key<List<Field>> LINKS =
      KEYS.key(
          "fabric.links", Types.list(LINK), "exceptions, one direction each: from, to, bandwidth");

  private FabricReader() {}

  private static Condition where(String text, Predicate<Field> ofMachine) {
    List<String> deciders =
        List.of(
            "machine.fabric.dimensions",
            "machine.fabric.shape",
            "machine.fabric.graph",
            "machine.groups");
    return new Condition(text, deciders, scenario -> ofMachine.test(scenario.get("machine")));
  }

  private static boolean isGrid(Field machine) {
    return GRAPH.given(machine).isEmpty() && machine.find("groups").isEmpty();
  }

  private static boolean reducesIfAsked(Field machine) {
    return SWITCH_REDUCTION.in(machine) == 0
        || (isGrid(machine)
            && DIMENSIONS.in(machine).stream()
                .limit(1)
                .allMatch(first -> TOPOLOGY.in(first).equals("switch")));
  }

  private static int dimensionCount(Field machine) {
    return SHAPE.find(machine).map(List::size).orElse(DIMENSIONS.in(machine).size());
  }

  static Fabric read(Field machine) {
    double efficiency = EFFICIENCY.in(machine);
    Fabric even =
        isGrid(machine)
            ? new Fabric(grid(machine), efficiency, List.of())
                .withOuterEfficiency(NETWORK_EFFICIENCY.find(machine).orElse(efficiency))
            : new Fabric(graph(machine), efficiency);
    return LINKS
        .find(machine)
        .map(links -> even.with(links.stream().map(link -> exception(link, even)).toList()))
        .orElse(even);
  }

  private static LinkGraph graph(Field machine) {

    boolean grouped = machine.find("groups").isPresent();
    LinkGraph graph = grouped ? DeviceGroups.graph(machine) : GRAPH.in(machine);
    String given = grouped ? "machine.groups" : "machine.fabric.graph";
    Optional<Field> resizing = SHAPE.given(machine).or(() -> RANKS_PER_NODE.given(machine));
    if (resizing.isPresent()) {
      throw resizing.get().error("cannot resize a fabric that is given as " + given + ".");
    } else if (RANKS.find(machine).orElse(graph.ranks()) != graph.ranks()) {
      throw RANKS
          .field(machine)
          .error("disagrees with " + given + ", which joins " + graph.ranks() + " ranks.");
    }
    return graph;
  }

  private static Topology grid(Field machine) {

    Field listed = DIMENSIONS.field(machine);
    var dimensions =
        new ArrayList<>(DIMENSIONS.in(machine).stream().map(FabricReader::dimension).toList());
    if (dimensions.isEmpty() || dimensions.size() > DIMENSION_LIMIT) {
      throw listed.error("needs at least 1 dimension; the limit is " + DIMENSION_LIMIT + ".");
    }
    Optional<Field> shape = SHAPE.given(machine);
    shape.ifPresent(field -> reshape(dimensions, field));
    machine
        .find("ranks_per_node")
        .ifPresent(field -> resize(dimensions, 0, field.integer(1, RANK_LIMIT), field, shape));
    boolean nodeIsFixed = RANKS_PER_NODE.given(machine).isPresent();
    Optional<Field> ranks = RANKS.given(machine);
    if (GROWTH.in(machine) == Growth.EVEN && shape.isEmpty() && !nodeIsFixed) {
      ranks.ifPresent(field -> spread(dimensions, field, listed.items()));
    } else {
      ranks.ifPresent(field -> fill(dimensions, field, nodeIsFixed, shape));
    }
    requireSizesKept(dimensions, listed.items());
    openPartialRings(dimensions, listed.items());
    if (ranks(dimensions) > RANK_LIMIT) {
      throw shape
          .orElse(listed)
          .error("the machine is over the limit of " + RANK_LIMIT + " ranks.");
    } else if (ranks(dimensions) * dimensions.stream().mapToInt(Fabric::ports).sum() > LINK_LIMIT) {
      throw shape.orElse(listed).error("the fabric is over the limit of " + LINK_LIMIT + " links.");
    }
    for (int index = 0; index < dimensions.size(); index++) {
      Dimension dimension = dimensions.get(index);
      double inner = ranks(dimensions.subList(0, index));
      if (dimension.size() > 1 && inner % dimension.ranksPerLink() != 0) {
        throw listed
            .items()
            .get(index)
            .get("ranks_per_link")
            .error(
                "must divide the %s ranks of the inner dimensions, which are what shares a link."
                    .formatted((long) inner));
      }
    }
    return new Topology(dimensions);
  }

  /**
   * A size that was set by itself, as a sweep does, would otherwise be overruled without a word.
   */
  private static void requireSizesKept(List<Dimension> dimensions, List<Field> listed) {
    for (int index = 0; index < listed.size(); index++) {
      Field size = listed.get(index).get("size");
      String listSource = listed.get(index).get("topology").node().origin().source();
      int kept = index < dimensions.size() ? dimensions.get(index).size() : 1;
      if (!size.node().origin().source().equals(listSource)
          && size.integer(1, RANK_LIMIT) != kept) {
        throw size.error(
            "has no effect, since machine.ranks, machine.ranks_per_node or machine.fabric.shape makes it %s. Change that key instead."
                .formatted(kept));
      }
    }
  }

  private static void spread(List<Dimension> dimensions, Field ranks, List<Field> listed) {
    int block =
        listed.stream()
            .flatMap(each -> CLOSES_AT.find(each).stream())
            .reduce(1, (a, b) -> (int) Math.min(RANK_LIMIT, (long) a * b));
    int[] sizes = EvenSizes.of(ranks, RANK_COUNT.read(ranks), dimensions.size(), block);
    for (int index = 0; index < sizes.length; index++) {
      dimensions.set(index, dimensions.get(index).withSize(sizes[index]));
    }
  }

  /** A slice of a torus has the links that close its rings only if it is made of whole blocks. */
  private static void openPartialRings(List<Dimension> dimensions, List<Field> listed) {
    var closing = new ArrayList<Integer>();
    boolean whole = true;
    for (int index = 0; index < listed.size(); index++) {
      Optional<Integer> block = CLOSES_AT.find(listed.get(index));
      if (block.isPresent()) {
        int size = index < dimensions.size() ? dimensions.get(index).size() : 1;
        whole &= size % block.get() == 0;
        closing.add(index);
      }
    }
    for (int index : closing) {
      if (!whole
          && index < dimensions.size()
          && dimensions.get(index).wiring() == Dimension.Wiring.RING) {
        Dimension ring = dimensions.get(index);
        dimensions.set(
            index,
            new Dimension(
                Dimension.Wiring.MESH, ring.size(), ring.bytesPerSecond(), ring.latencyPs()));
      }
    }
  }

  /** Fewer ranks than the inner dimensions hold use part of them, such as half a node. */
  private static void fill(
      List<Dimension> dimensions, Field ranks, boolean nodeIsFixed, Optional<Field> shape) {
    int left = ranks.integer(1, RANK_LIMIT);
    for (int index = 0; index < dimensions.size(); index++) {
      int size = dimensions.get(index).size();
      if (index == dimensions.size() - 1 || (left < size && !(index == 0 && nodeIsFixed))) {
        size = left;
      } else if (left % size != 0) {
        throw ranks.error(
            "%s is not a multiple of the %s ranks in the inner dimensions. Give machine.ranks_per_node too, or machine.fabric.shape instead."
                .formatted(ranks.text(), (long) ranks(dimensions.subList(0, index + 1))));
      }
      resize(dimensions, index, size, ranks, shape);
      left /= size;
    }
  }

  /** Reads sizes joined by {@code x}, such as {@code 4x8x4}. */
  static List<Integer> sizes(Field field, int limit) {
    if (!field.text().matches("\\d+(\\s*[xX×]\\s*\\d+)*")) {
      throw field.error("expected sizes joined by x, such as 4x4; found \"" + field.text() + "\".");
    }
    return Arrays.stream(field.text().split("[xX×]", -1))
        .map(size -> field.part(size).integer(1, limit))
        .toList();
  }

  private static Dimension dimension(Field field) {
    Dimension.Wiring wiring = Names.find(Dimension.Wiring.class, TOPOLOGY.in(field)).orElseThrow();
    Optional<Field> ofSwitch = RANKS_PER_LINK.given(field).or(() -> TIERS.given(field));
    if (wiring != Dimension.Wiring.SWITCH && ofSwitch.isPresent()) {
      throw ofSwitch.get().error("applies only to a switch.");
    } else if (TIERS.in(field).size() > TIER_LIMIT) {
      throw TIERS.field(field).error("is over the limit of " + TIER_LIMIT + " tiers.");
    }
    return new Dimension(
        wiring,
        SIZE.in(field),
        BANDWIDTH.in(field),
        LATENCY.in(field),
        RANKS_PER_LINK.in(field),
        TIERS.in(field).stream()
            .map(
                tier ->
                    new Dimension.Tier(TIER_SIZE.in(tier), TAPER.in(tier), TIER_LATENCY.in(tier)))
            .toList());
  }

  private static void reshape(List<Dimension> dimensions, Field shape) {
    List<Integer> sizes = sizes(shape, RANK_LIMIT);
    if (sizes.size() > dimensions.size()) {
      throw shape.error(
          "has %s sizes, but the fabric has %s dimensions. List them under machine.fabric.dimensions."
              .formatted(sizes.size(), dimensions.size()));
    }
    dimensions.subList(sizes.size(), dimensions.size()).clear();
    for (int index = 0; index < sizes.size(); index++) {
      resize(dimensions, index, sizes.get(index), shape, Optional.empty());
    }
  }

  private static void resize(
      List<Dimension> dimensions, int index, int size, Field by, Optional<Field> shape) {
    Dimension old = dimensions.get(index);
    if (shape.isPresent() && old.size() != size) {
      throw by.error("disagrees with machine.fabric.shape, which is " + shape.get().text() + ".");
    }
    dimensions.set(index, old.withSize(size));
  }

  private static double ranks(List<Dimension> dimensions) {
    return dimensions.stream().mapToDouble(Dimension::size).reduce(1, (a, b) -> a * b);
  }

  private static Fabric.LinkRate exception(Field link, Fabric fabric) {

    int last = fabric.topology().ranks() - 1;
    int from = FROM.field(link).integer(0, last);
    int to = TO.field(link).integer(0, last);
    if (!fabric.adjacent(from, to)) {
      throw link.error("there is no link from rank " + from + " to rank " + to + ".");
    }
    return new Fabric.LinkRate(from, to, LINK_BANDWIDTH.in(link));
  }
}
