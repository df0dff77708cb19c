package io.acesim.aceengine.algorithm;

import io.acesim.core.CollectiveKind;
import io.acesim.core.topology.Dimension;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Several rings through all members, each with an equal part of the buffer, as NCCL lays its
 * channels. Each leaves a node by one NIC. A broadcast or a reduce follows them as chains.
 */
final class ChannelRings implements Exchange {
  private final NodeLayout layout;
  private final CollectiveKind kind;
  private final int root;
  private final int places;
  private final int[][] orders;
  private final int[][] positions;

  ChannelRings(NodeLayout layout, int rings, CollectiveKind kind, int root) {
    this.layout = layout;
    this.kind = kind;
    this.root = root;
    places = layout.members();
    orders =
        IntStream.range(0, rings)
            .mapToObj(r -> layout.order(r % layout.mostRings(), true))
            .toArray(int[][]::new);
    positions = Arrays.stream(orders).map(NodeLayout::inverse).toArray(int[][]::new);
  }

  @Override
  public int places() {
    return places;
  }

  @Override
  public int slices() {
    return kind.rooted() ? orders.length : orders.length * places;
  }

  @Override
  public int steps() {
    return (kind == CollectiveKind.ALL_REDUCE ? 2 : 1) * (places - 1);
  }

  @Override
  public boolean symmetric() {
    return !kind.rooted();
  }

  @Override
  public boolean shifted() {
    return false;
  }

  @Override
  public boolean periodic() {
    return symmetric();
  }

  /** An odd number of nodes has one hop that changes rail, and an odd mesh unlike links. */
  @Override
  public boolean looksAlikeOn(int axes) {
    int width = layout.width();
    boolean mesh = layout.wiring() == Dimension.Wiring.FULL;
    boolean alikeAcrossNodes =
        width == 1
            ? axes == 1
            : axes == 2
                && layout.nodes() % 2 == 0
                && (mesh ? width % 2 == 0 : layout.wiring() == Dimension.Wiring.SWITCH);
    return symmetric()
        && orders.length == layout.mostRings()
        && (layout.nodes() == 1 || alikeAcrossNodes);
  }

  @Override
  public List<Transfer> sends(int place) {
    return transfers(place, 0);
  }

  @Override
  public List<Transfer> receives(int place) {
    return transfers(place, -1);
  }

  @Override
  public List<Bundle> bundles(int place) {
    if (!periodic()) {
      return Exchange.super.bundles(place);
    }
    return IntStream.range(0, orders.length)
        .mapToObj(ring -> new Bundle(0, at(ring, positions[ring][place] + 1), 1))
        .toList();
  }

  @Override
  public Exchange reversed() {
    return this;
  }

  /** What the member {@code offset} places along each ring from {@code place} sends. */
  private List<Transfer> transfers(int place, int offset) {
    var transfers = new ArrayList<Transfer>();
    // A slice sets out one place past its owner when reducing, and from its owner otherwise.
    int lead = kind == CollectiveKind.ALL_GATHER || kind == CollectiveKind.BROADCAST ? 0 : 1;
    for (int turn = 0; turn < (kind.rooted() ? 1 : steps()); turn++) {
      for (int ring = 0; ring < orders.length; ring++) {
        int position = positions[ring][place] + offset;
        int step =
            kind.rooted() ? Math.floorMod(position - positions[ring][root] - lead, places) : turn;
        if (step >= steps()) {
          continue;
        }
        int slice = kind.rooted() ? ring : ring * places + at(ring, position - step - lead);
        boolean reduces = lead == 1 && step < places - 1;
        transfers.add(
            new Transfer(step, at(ring, position), at(ring, position + 1), slice, slice, reduces));
      }
    }
    transfers.sort(Transfer.BY_STEP);
    return transfers;
  }

  private int at(int ring, int position) {
    return orders[ring][Math.floorMod(position, places)];
  }
}
