package io.acesim.simulator.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.Dimension.Wiring;
import io.acesim.core.topology.GroupShape;
import io.acesim.core.topology.Topology;
import io.acesim.noc.fabric.Fabric;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class AllPairsTest {
  /** A dimension, and the coordinates that the group has in it. */
  record Axis(Dimension dimension, Set<Integer> coordinates) {}

  @Provide
  Arbitrary<List<Axis>> axes() {
    return Combinators.combine(
            Arbitraries.of(Wiring.RING, Wiring.MESH, Wiring.FULL, Wiring.SWITCH),
            Arbitraries.integers().between(2, 6),
            Arbitraries.integers().between(0, 5).set().ofMinSize(1),
            Arbitraries.of(true, false))
        .as(
            (wiring, size, places, whole) -> {
              List<Dimension.Tier> tiers =
                  wiring == Wiring.SWITCH && !whole
                      ? List.of(new Dimension.Tier(2, 2, 11))
                      : List.of();
              return new Axis(
                  new Dimension(wiring, size, 1e9, 100L + size, 1, tiers),
                  (whole ? IntStream.range(0, size).boxed() : places.stream().map(at -> at % size))
                      .collect(Collectors.toSet()));
            })
        .list()
        .ofMinSize(1)
        .ofMaxSize(3);
  }

  @Property(tries = 300, seed = "20")
  void linesCarryWhatRoutingEachPairWouldPutOnThem(
      @ForAll("axes") List<Axis> axes, @ForAll boolean downward) {
    var topology = new Topology(axes.stream().map(Axis::dimension).toList());
    var fabric = new Fabric(topology, 1, List.of());
    List<Integer> ranks =
        IntStream.range(0, topology.ranks())
            .filter(
                rank ->
                    IntStream.range(0, axes.size())
                        .allMatch(
                            d ->
                                axes.get(d)
                                    .coordinates()
                                    .contains(
                                        rank
                                            / topology.stride(d)
                                            % axes.get(d).dimension().size())))
            .boxed()
            .toList();
    GroupShape shape = topology.shapeOf(ranks);
    var expected = new LinkLoads(fabric);
    long longestPs = 0;
    for (int member = 0; member < (shape.uniform() ? 1 : ranks.size()); member++) {
      expected.carry(member, 0, 1);
      for (int to : ranks) {
        longestPs =
            Math.max(
                longestPs,
                fabric.route(
                    ranks.get(member),
                    to,
                    downward,
                    link ->
                        expected.accept(
                            shape.uniform()
                                ? ranks.get(0) * fabric.ports() + link % fabric.ports()
                                : link)));
      }
    }

    var pairs = new AllPairs(fabric, ranks, shape, shape.uniform());
    var actual = new LinkLoads(fabric);

    assertThat(pairs.applies()).isTrue();
    assertThat(pairs.route(1, 0, downward, actual)).isEqualTo(longestPs);
    assertThat(described(actual)).isEqualTo(described(expected));
  }

  private static List<String> described(LinkLoads loads) {
    var lines = new ArrayList<String>();
    loads.all().forEach(load -> lines.add(load.link + " from " + load.sender + ": " + load.upward));
    lines.sort(null);
    return lines;
  }
}
