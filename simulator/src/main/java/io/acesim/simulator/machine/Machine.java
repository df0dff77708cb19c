package io.acesim.simulator.machine;

import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.aceengine.library.Library;
import io.acesim.noc.fabric.Fabric;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Classes of alike ranks, and the fabric that joins them.
 *
 * @param packetBytes the payload that a link carries in one go
 * @param switchEfficiency the share of its rate that the first dimension's switch keeps when it
 *     reduces; 0 if it cannot
 */
public record Machine(
    List<RankClass> classes, Fabric fabric, int packetBytes, double switchEfficiency) {
  /** The ranks that have one kind of chip. Every rank is in one class. */
  public record RankClass(Chip chip, BitSet ranks) {}

  public int ranks() {
    return fabric.topology().ranks();
  }

  /** The place in {@link #classes} of a rank's class. */
  public int classOf(int rank) {
    int index = 0;
    while (!classes.get(index).ranks().get(rank)) {
      index++;
    }
    return index;
  }

  /**
   * The library that runs collectives {@code via} an endpoint, if every rank has one: that of the
   * chips with the fewest channels.
   */
  public Optional<Library> library(Optional<String> via) {
    List<Library> all =
        classes.stream()
            .flatMap(each -> each.chip().endpoints().via(via).library().stream())
            .toList();
    return all.size() < classes.size()
        ? Optional.empty()
        : all.stream().min(Comparator.comparingInt(each -> each.channels().counts().most()));
  }

  /** The names that {@code via} may give on every rank. */
  public List<String> endpointNames() {
    return classes.get(0).chip().endpoints().byName().keySet().stream()
        .filter(
            name ->
                classes.stream()
                    .allMatch(each -> each.chip().endpoints().byName().containsKey(name)))
        .toList();
  }

  /** The first of an endpoint's names, or none if it is every chip's own. */
  public Optional<String> otherEndpoint(String name) {
    List<Endpoint> named = endpoints(Optional.of(name));
    return named.equals(endpoints(Optional.empty()))
        ? Optional.empty()
        : endpointNames().stream()
            .filter(each -> endpoints(Optional.of(each)).equals(named))
            .findFirst();
  }

  /** The same machine, whose chips also have these endpoints. */
  public Machine withEndpoints(Collection<String> names) {
    return names.isEmpty()
        ? this
        : new Machine(
            classes.stream()
                .map(
                    each ->
                        new RankClass(
                            each.chip().with(each.chip().endpoints().with(names)), each.ranks()))
                .toList(),
            fabric,
            packetBytes,
            switchEfficiency);
  }

  private List<Endpoint> endpoints(Optional<String> via) {
    return classes.stream().map(each -> each.chip().endpoints().via(via)).toList();
  }

  /** The same machine of {@linkplain Chip#nominal nominal} chips. */
  public Machine nominal() {
    return new Machine(
        classes.stream().map(each -> new RankClass(each.chip().nominal(), each.ranks())).toList(),
        fabric,
        packetBytes,
        switchEfficiency);
  }

  /** The same machine with these chips, one for each class. */
  public Machine with(List<Chip> chips) {
    return new Machine(
        IntStream.range(0, classes.size())
            .mapToObj(i -> new RankClass(chips.get(i), classes.get(i).ranks()))
            .toList(),
        fabric,
        packetBytes,
        switchEfficiency);
  }

  /** Of any rank in one of so many pipeline stages. */
  public long leastMemoryBytes(int stage, int stages) {
    int size = ranks() / stages;
    return classes.stream()
        .filter(each -> !each.ranks().get(stage * size, (stage + 1) * size).isEmpty())
        .mapToLong(each -> each.chip().hbm().capacityBytes())
        .min()
        .orElseThrow();
  }

  public Chip chipOf(int rank) {
    return classes.get(classOf(rank)).chip();
  }
}
