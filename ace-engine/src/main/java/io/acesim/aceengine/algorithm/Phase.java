package io.acesim.aceengine.algorithm;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One exchange, run at once on every line of members along an axis.
 *
 * @param stride the difference between the numbers of neighbouring members on that axis
 * @param scatteredOn the axes over which the buffer has been scattered already
 */
public record Phase(Exchange exchange, int stride, List<Axis> scatteredOn, Heading heading) {
  /** A line of members, so many apart. */
  public record Axis(int stride, int places) {
    int placeOf(int member) {
      return member / stride % places;
    }
  }

  /** The way that chunks go round a ring. */
  public enum Heading {
    /** Every second chunk goes down. */
    BOTH,
    UP,
    DOWN
  }

  /** One after the innermost axes, of so many members together, have scattered the buffer. */
  public Phase(Exchange exchange, int stride, int scattered) {
    this(
        exchange,
        stride,
        scattered == 1 ? List.of() : List.of(new Axis(1, scattered)),
        Heading.BOTH);
  }

  /** The members over which the buffer is scattered, so that it works on one such part. */
  public int scattered() {
    int members = 1;
    for (int i = 0; i < scatteredOn.size(); i++) {
      members *= scatteredOn.get(i).places();
    }
    return members;
  }

  /**
   * This phase with all its chunks going one way, unless that is settled. Twin trees are not two
   * ways.
   */
  Phase oneWay(boolean down) {
    if (heading != Heading.BOTH || exchange instanceof TreeExchange) {
      return this;
    }
    return new Phase(
        down ? exchange.reversed() : exchange,
        stride,
        scatteredOn,
        down ? Heading.DOWN : Heading.UP);
  }

  /** Whether a split, which takes one way as a whole, goes down. */
  public boolean splitGoesDown(boolean oddSplit) {
    return oneWay(oddSplit).heading == Heading.DOWN;
  }

  /** Whether a chunk goes down where both ways round are equally long. */
  public boolean downward(boolean oddChunk) {
    return heading == Heading.BOTH ? oddChunk : heading == Heading.DOWN;
  }

  /** The share of the whole buffer that this phase works on. */
  public double share() {
    return 1.0 / scattered();
  }

  /** The share of the whole buffer in one transfer. */
  public double sliceShare() {
    return share() / exchange.slices();
  }

  public int placeOf(int member) {
    return member / stride % exchange.places();
  }

  /** The member at {@code place} on the line through {@code member}. */
  public int memberAt(int member, int place) {
    return member + (place - placeOf(member)) * stride;
  }

  /**
   * The parts of a slice of {@code member}'s, when the whole buffer is cut into so many {@code
   * blocks}. A reduce-scatter deals the blocks out to the members in turn.
   */
  public int[] blocksIn(int member, int slice, int blocks) {
    int slices = exchange.slices();
    int[] own =
        IntStream.range(0, blocks)
            .filter(
                block ->
                    scatteredOn.stream()
                        .allMatch(axis -> axis.placeOf(block) == axis.placeOf(member)))
            .toArray();
    return IntStream.range(0, own.length)
        .filter(i -> slice % slices == (slices == exchange.places() ? placeOf(own[i]) : i % slices))
        .map(i -> own[i])
        .toArray();
  }

  public Phase reversed() {
    return heading == Heading.BOTH
        ? new Phase(exchange.reversed(), stride, scatteredOn, heading)
        : this;
  }
}
