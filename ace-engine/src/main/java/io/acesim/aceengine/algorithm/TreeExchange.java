package io.acesim.aceengine.algorithm;

import java.util.ArrayList;
import java.util.List;

/**
 * The whole buffer climbs a tree, being reduced, or descends it, or does one and then the other.
 * Places are given positions, with the root at 0, and a position's level is its number of trailing
 * zero bits.
 *
 * @param root the place at the top, unless the buffer both climbs and descends
 * @param second whether this is the twin, in which a binary tree's leaves are the inner places
 */
record TreeExchange(
    int places, Form form, int root, boolean climbs, boolean descends, boolean second)
    implements Exchange {
  /** How the places hang together. */
  public enum Form {
    /**
     * In order, with odd positions as leaves; every second chunk takes the twin (Sanders et al.).
     */
    DOUBLE_BINARY,
    /** Those that have the buffer double in every step. */
    BINOMIAL,
    /** Every place hangs from the root. */
    STAR
  }

  /** An all-reduce on two binary trees, each of which carries half the chunks. */
  static TreeExchange allReduce(int places) {
    return new TreeExchange(places, Form.DOUBLE_BINARY, 0, true, true, false);
  }

  /** A reduce or a broadcast. */
  static TreeExchange rooted(int places, Form form, int root, boolean reduces) {
    return new TreeExchange(places, form, root, reduces, !reduces, false);
  }

  @Override
  public int slices() {
    return 1;
  }

  @Override
  public int steps() {
    return climbs && descends ? 2 * levels() : levels();
  }

  @Override
  public boolean symmetric() {
    return false;
  }

  @Override
  public List<Transfer> sends(int place) {
    return around(place, true);
  }

  @Override
  public List<Transfer> receives(int place) {
    return around(place, false);
  }

  @Override
  public Exchange reversed() {
    return form == Form.DOUBLE_BINARY
        ? new TreeExchange(places, form, root, climbs, descends, !second)
        : this;
  }

  private List<Transfer> around(int place, boolean sent) {
    int position = positionOf(place);
    var transfers = new ArrayList<Transfer>();
    if (position > 0) {
      addOnEdgeAbove(position, sent, transfers);
    }
    if (form == Form.STAR) {
      for (int child = 1; position == 0 && child < places; child++) {
        addOnEdgeAbove(child, !sent, transfers);
      }
    } else {
      for (int distance = 1; distance < places; distance *= 2) {
        for (int child = position - distance; child <= position + distance; child += 2 * distance) {
          if (child > 0 && child < places && parent(child) == position) {
            addOnEdgeAbove(child, !sent, transfers);
          }
        }
      }
    }
    transfers.sort(Transfer.BY_STEP);
    return transfers;
  }

  private void addOnEdgeAbove(int position, boolean upward, List<Transfer> transfers) {
    int child = placeAt(position);
    int parent = placeAt(parent(position));
    int level = form == Form.STAR ? 0 : Integer.numberOfTrailingZeros(position);
    if (upward && climbs) {
      transfers.add(new Transfer(level, child, parent, 0, 0, true));
    } else if (!upward && descends) {
      transfers.add(new Transfer(steps() - 1 - level, parent, child, 0, 0, false));
    }
  }

  private int levels() {
    return form == Form.STAR ? 1 : Integer.SIZE - Integer.numberOfLeadingZeros(places - 1);
  }

  private int parent(int position) {
    int bit = Integer.lowestOneBit(position);
    int above = (position ^ bit) | (bit << 1);
    return switch (form) {
      case DOUBLE_BINARY -> above < places ? above : position ^ bit;
      case BINOMIAL -> position ^ bit;
      case STAR -> 0;
    };
  }

  private int placeAt(int position) {
    return (root + (second ? twin(position, 1) : position)) % places;
  }

  private int positionOf(int place) {
    int position = Math.floorMod(place - root, places);
    return second ? twin(position, -1) : position;
  }

  /**
   * Swaps odd and even positions, around the root if that must stay. A {@code way} of -1 undoes it.
   */
  private int twin(int position, int way) {
    if (climbs != descends) {
      return position == 0 ? 0 : 1 + Math.floorMod(position - 1 + way, places - 1);
    }
    return places % 2 == 0 ? places - 1 - position : Math.floorMod(position + way, places);
  }
}
