package io.acesim.core.event;

import java.util.Arrays;
import java.util.PriorityQueue;

/**
 * Runs events in order of time, then handler, then payload; never in order of insertion. One thread
 * only. Events cannot be cancelled: a handler ignores one that has gone stale. Nothing is allocated
 * once the loop has grown to hold the most events ever pending.
 */
public final class EventLoop {
  public static final int PAYLOAD_BITS = 43;
  public static final long NEVER = Long.MAX_VALUE;

  static final long PAYLOAD_MASK = (1L << PAYLOAD_BITS) - 1;
  private static final int MAX_HANDLERS = 1 << (Long.SIZE - 1 - PAYLOAD_BITS);

  private record PastEvent(long timePs, long key) implements Comparable<PastEvent> {
    @Override
    public int compareTo(PastEvent other) {
      return timePs == other.timePs
          ? Long.compare(key, other.key)
          : Long.compare(timePs, other.timePs);
    }
  }

  // An event's key is its handler above its payload, so keys order the events of one instant.
  private final TimingWheel later = new TimingWheel();
  private final DueKeys due = new DueKeys();
  private EventHandler[] handlers = new EventHandler[16];
  private int handlerCount;
  private long nowPs;
  private long handled;

  private Prefetcher[] prefetchers = {};
  private int[] prefetchedHandlers = {};
  private final int[] payloads = new int[Prefetcher.MOST_PAYLOADS];

  @SuppressWarnings("UnusedVariable") // Keeps the prefetchers' loads alive.
  private int prefetched;

  /** While it catches up, the time to do so to; otherwise before any time. */
  private long presentPs = Long.MIN_VALUE;

  private final PriorityQueue<PastEvent> past = new PriorityQueue<>();

  /** Returns the handler's number. At one instant, handlers run in the order they registered. */
  public int register(EventHandler handler) {
    if (handlerCount == MAX_HANDLERS) {
      throw new IllegalStateException("an event loop holds at most " + MAX_HANDLERS + " handlers");
    }
    if (handlerCount == handlers.length) {
      handlers = Arrays.copyOf(handlers, 2 * handlerCount);
    }
    handlers[handlerCount] = handler;
    return handlerCount++;
  }

  /** The same for a handler whose payloads are ints, shown up to 4 ns of them before they run. */
  public int register(EventHandler handler, Prefetcher prefetcher) {
    int count = prefetchers.length;
    prefetchers = Arrays.copyOf(prefetchers, count + 1);
    prefetchedHandlers = Arrays.copyOf(prefetchedHandlers, count + 1);
    prefetchers[count] = prefetcher;
    prefetchedHandlers[count] = register(handler);
    return prefetchedHandlers[count];
  }

  /** Schedules an event for now or later, with a non-negative payload of {@link #PAYLOAD_BITS}. */
  public void schedule(long timePs, int handler, long payload) {
    if (handler < 0 || handler >= handlerCount || payload >>> PAYLOAD_BITS != 0) {
      throw new IllegalArgumentException("bad event: handler " + handler + ", payload " + payload);
    }
    long key = (long) handler << PAYLOAD_BITS | payload;
    if (timePs < presentPs) {
      past.add(new PastEvent(timePs, key));
    } else if (timePs == presentPs) {
      due.add(key);
    } else if (timePs > nowPs && timePs != NEVER) {
      later.add(timePs, key);
    } else if (timePs == nowPs) {
      due.add(key);
    } else {
      throw new IllegalArgumentException(
          "cannot schedule for " + timePs + " ps at " + nowPs + " ps");
    }
  }

  public long nowPs() {
    return nowPs;
  }

  /** The time of the earliest pending event, or {@link #NEVER}. */
  public long nextPs() {
    return due.isEmpty() ? later.earliestPs() : nowPs;
  }

  /**
   * Runs every event of the earliest instant, those scheduled for it meanwhile included.
   *
   * @return false if nothing was pending
   */
  public boolean runInstant() {
    if (due.isEmpty()) {
      if (!later.isPrepared() && !refill()) {
        return false;
      }
      long key = later.removeEarliest(due);
      nowPs = later.cursorPs();
      dispatch(key);
    }
    while (!due.isEmpty()) {
      dispatch(due.removeFirst());
    }
    return true;
  }

  /**
   * Sets the clock back, and runs the events that are then scheduled for before the present. That
   * is for a part of a model that has been left behind, and that nothing else has touched
   * meanwhile.
   *
   * @param settle called at {@code fromPs}, and after the events of each instant
   */
  public void catchUp(long fromPs, Runnable settle) {
    presentPs = nowPs;
    nowPs = fromPs;
    settle.run();
    while (!past.isEmpty()) {
      nowPs = past.element().timePs();
      while (!past.isEmpty() && past.element().timePs() == nowPs) {
        dispatch(past.remove().key());
      }
      settle.run();
    }
    nowPs = presentPs;
    presentPs = Long.MIN_VALUE;
  }

  /** How many events have run. */
  public long handled() {
    return handled;
  }

  private boolean refill() {
    if (!later.refill()) {
      return false;
    }
    for (int i = 0; i < prefetchers.length; i++) {
      int count = later.listLowestLevel(prefetchedHandlers[i], payloads);
      prefetched += count > 1 ? prefetchers[i].prefetch(payloads, count) : 0;
    }
    return true;
  }

  private void dispatch(long key) {
    handled++;
    handlers[(int) (key >>> PAYLOAD_BITS)].handle(nowPs, key & PAYLOAD_MASK);
  }
}
