package io.acesim.aceengine.algorithm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** The transfers among the places along one axis of a group, given as a rule instead of a list. */
public interface Exchange {
  /** All that one place sends to another in one step, in slices. */
  record Bundle(int step, int to, double slices) {}

  int places();

  /** The equal parts its buffer is cut into: usually one for each place. */
  int slices();

  int steps();

  /** Whether every place sends, receives and adds as much as place 0 does, in every step. */
  boolean symmetric();

  /** A place, no later than this one, whose endpoint does the same in the same steps. */
  default int firstAlike(int place) {
    return place;
  }

  /** Whether every place has the peers that place 0 has, shifted round by its own number. */
  default boolean shifted() {
    return symmetric();
  }

  /** Whether it is shifted, and every step loads the same links alike. */
  default boolean regular() {
    return shifted();
  }

  /** Whether every step has the first one's {@link #bundles}, so that only those are given. */
  default boolean periodic() {
    return false;
  }

  /** Whether every place sees the same when they are laid on so many axes of a torus. */
  default boolean looksAlikeOn(int axes) {
    return shifted() && axes == 1;
  }

  /** Whether each place sends every other the same in every step. */
  default boolean allPairs() {
    return false;
  }

  /** The time that the links give its transfers, as a multiple of what their sizes ask. */
  default double linkLoad() {
    return 1;
  }

  /** Whether a chunk crosses it once, and the next does so from the other end. */
  default boolean endToEnd() {
    return false;
  }

  /** What a place sends, in order of step. */
  List<Transfer> sends(int place);

  /** What a place receives, in order of step. */
  List<Transfer> receives(int place);

  /** A place's sends, in order of step, without their slices' numbers: all that the links need. */
  default List<Bundle> bundles(int place) {
    var bundles = new ArrayList<Bundle>();
    var latestByPeer = new HashMap<Integer, Integer>();
    for (Transfer send : sends(place)) {
      Integer latest = latestByPeer.get(send.to());
      if (latest != null && bundles.get(latest).step() == send.step()) {
        bundles.set(
            latest, new Bundle(send.step(), send.to(), bundles.get(latest).slices() + send.size()));
      } else {
        latestByPeer.put(send.to(), bundles.size());
        bundles.add(new Bundle(send.step(), send.to(), send.size()));
      }
    }
    return bundles;
  }

  /** The same exchange going the other way round, which every second chunk takes. */
  Exchange reversed();
}
