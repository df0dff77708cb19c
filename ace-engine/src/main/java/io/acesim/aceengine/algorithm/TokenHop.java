package io.acesim.aceengine.algorithm;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One hop of tokens on their way to experts, or of results on their way back, which are added where
 * they arrive. Each place sends at once to the others on its line.
 *
 * @param line the places on a line, which lie {@code stride} apart
 * @param shares of the buffer in one transfer, by the place on the experts' side; one if alike
 * @param expertShares of the buffer that other members exchange with each member's experts; one if
 *     alike
 * @param tokenShare of the buffer that a member's own tokens are, each taken once
 */
record TokenHop(
    int places,
    int line,
    int stride,
    boolean combines,
    List<Double> shares,
    List<Double> expertShares,
    double tokenShare)
    implements Exchange {

  /** The share of the buffer that a member reads from its memory, or else writes there. */
  double memoryShare(int member, boolean read) {
    return read == combines ? expertShares.get(member % expertShares.size()) : tokenShare;
  }

  @Override
  public int slices() {
    return places;
  }

  @Override
  public int steps() {
    return 1;
  }

  @Override
  public boolean symmetric() {
    return shares.size() == 1;
  }

  @Override
  public boolean looksAlikeOn(int axes) {
    return symmetric();
  }

  @Override
  public List<Transfer> sends(int place) {
    return IntStream.range(1, line).mapToObj(far -> transfer(place, along(place, far))).toList();
  }

  @Override
  public List<Transfer> receives(int place) {
    return IntStream.range(1, line).mapToObj(far -> transfer(along(place, -far), place)).toList();
  }

  @Override
  public Exchange reversed() {
    return this;
  }

  private int along(int place, int distance) {
    int position = place / stride % line;
    return place + (Math.floorMod(position + distance, line) - position) * stride;
  }

  private Transfer transfer(int from, int to) {
    double size = places * shares.get((combines ? from : to) % shares.size());
    return new Transfer(0, from, to, to, combines ? to : places + from, combines, size);
  }
}
