package io.acesim.simulator.machine;

import io.acesim.aceengine.library.Library;
import io.acesim.noc.fabric.Fabric;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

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

  public Chip chipOf(int rank) {
    return classes.get(classOf(rank)).chip();
  }
}
