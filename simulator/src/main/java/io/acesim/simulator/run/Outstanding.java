package io.acesim.simulator.run;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps that a rank may be waiting for. A wait is charged to the newest, since older ones were
 * begun ahead of need.
 */
final class Outstanding {
  /** The place of a step whose time goes to no total. */
  static final int NOWHERE = -1;

  /** The place of a collective that is running, whose bound is known only once it ends. */
  static final int PENDING = -2;

  static final class Entry {
    private final int step;
    private final long beganPs;

    /** Where in a {@link Ledger} its time goes. */
    int place;

    /** The team whose queue it has joined. */
    int team = -1;

    double pendingPs;

    private Entry(int step, long beganPs, int place) {
      this.step = step;
      this.beganPs = beganPs;
      this.place = place;
    }
  }

  /** Oldest first, and by step among those of one instant, as folding keeps. */
  private final List<Entry> entries = new ArrayList<>();

  void add(int step, long nowPs, int place) {
    int at = entries.size();
    while (at > 0 && entries.get(at - 1).beganPs == nowPs && entries.get(at - 1).step > step) {
      at--;
    }
    entries.add(at, new Entry(step, nowPs, place));
  }

  Entry get(int step) {
    return entries.get(indexOf(step));
  }

  /** Takes the pending time of a collective that has ended, and of newer ones queued behind it. */
  double takePendingPs(int step) {
    int at = indexOf(step);
    double ps = 0;
    for (Entry entry : entries.subList(at, entries.size())) {
      if (entry.team == entries.get(at).team) {
        ps += entry.pendingPs;
        entry.pendingPs = 0;
      }
    }
    return ps;
  }

  void remove(int step) {
    entries.remove(indexOf(step));
  }

  @Nullable Entry newest() {
    return entries.isEmpty() ? null : entries.get(entries.size() - 1);
  }

  private int indexOf(int step) {
    int at = entries.size() - 1;
    while (entries.get(at).step != step) {
      at--;
    }
    return at;
  }
}
