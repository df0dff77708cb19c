package io.acesim.memory.dram;

/**
 * {@link Scheduling.FrFcfs}. Each bank nominates at most one request for each command bus, so a
 * choice costs a look at the banks with nominees, however deep the queues.
 */
final class FrFcfsController extends Controller {
  private final Scheduling.Turns turns;
  private final boolean holdsActivated;
  private final boolean closedPage;

  private int direction = Banks.READ;
  private int drainTo;

  /** By direction, the requests served since the last of the other direction. */
  private final long[] served = new long[2];

  private final int[] favouredQueued = new int[2];

  // Sets of banks, each with the keys of their nominees.
  private long hitting;
  private final long[] hitKeys;
  private long missing;
  private final long[] missKeys;
  private long held;
  private final long[] heldKeys;

  /** The banks that are hitting, by their keys, so that the first which is ready wins. */
  private final byte[] hitOrder;

  /** Whether the next step begins by turning the bus round. */
  private boolean turnDue;

  // Lower bounds on the next command of each bus.
  private long columnAt = NEVER;
  private long rowAt = NEVER;

  FrFcfsController(DramConfig config, Scheduling.FrFcfs policy, Banks banks, Listener listener) {
    super(config, banks, listener, 1, false);
    turns = policy.turns();
    holdsActivated = policy.holdsActivated();
    closedPage = config.page() == PagePolicy.CLOSED;
    hitKeys = new long[bankCount];
    hitOrder = new byte[bankCount];
    missKeys = new long[bankCount];
    heldKeys = new long[bankCount];
  }

  @Override
  long admitted(int slot, int bank) {
    boolean favoured = requests.favoured(slot);
    if (favoured) {
      favouredQueued[requests.direction(slot)] += requests.bursts(slot);
    }
    // A protected row's nominee stands whatever ordinary request joins behind it.
    boolean settled =
        !favoured && (hitting & (1L << bank)) != 0 && banks.accesses(bank) < protectedHits;
    if (!settled && requests.direction(slot) == direction) {
      nominate(bank);
    }
    return nextCycle();
  }

  @Override
  long schedule(long cycle) {
    if (turnDue) {
      turn();
    }
    if (cycle >= columnAt) {
      issueColumn(cycle);
    }
    if (cycle >= rowAt) {
      issueRow(cycle);
    }
    return nextCycle();
  }

  @Override
  void refreshed(long closed) {
    nominateAll(closed);
    columnAt = 0;
    rowAt = 0;
  }

  @Override
  boolean keepsRuns() {
    return !holdsActivated;
  }

  @Override
  long readNominees(int bank) {
    return hitKeys[bank] + missKeys[bank] + hitOrder[0] + served[0];
  }

  @Override
  long held() {
    return held;
  }

  @Override
  boolean busy() {
    return (queuedBanks[Banks.READ] | queuedBanks[Banks.WRITE] | held) != 0;
  }

  private long nextCycle() {
    turnDue = turnIsOver();
    return turnDue ? 0 : Math.min(columnAt, rowAt);
  }

  private boolean turnIsOver() {
    int other = 1 - direction;
    if (queued[other] == 0 || queued[direction] == 0) {
      return queued[other] > 0;
    }
    if ((favouredQueued[direction] > 0) != (favouredQueued[other] > 0)) {
      // Shorter turns for favoured requests would spend both sides' bandwidth on turnarounds.
      if (favouredQueued[direction] > 0 || served[direction] >= turns.leastReads()) {
        return favouredQueued[other] > 0;
      }
    }
    int writes = queued[Banks.WRITE];
    return direction == Banks.WRITE
        ? writes <= drainTo || served[Banks.WRITE] >= turns.mostWrites()
        : served[Banks.READ]
            >= (writes >= turns.drainFrom() ? turns.leastReads() : turns.mostReads());
  }

  private void turn() {
    direction = 1 - direction;
    // A turn given to a few overdue writes must not end because they are few.
    boolean overdue = queued[Banks.READ] > 0 && queued[Banks.WRITE] < turns.drainFrom();
    drainTo = overdue ? 0 : turns.drainTo();
    hitting = 0;
    missing = 0;
    nominateAll(queuedBanks[direction]);
  }

  private void issueColumn(long cycle) {
    columnAt = NEVER;
    int bank = held == 0 ? Requests.NONE : oldestReadyHeld(cycle);
    int slot;
    if (bank != Requests.NONE) {
      slot = Requests.slotOf(heldKeys[bank]);
      held &= ~(1L << bank);
    } else {
      bank = oldestReadyHit(cycle);
      if (bank == Requests.NONE) {
        return;
      }
      slot = Requests.slotOf(hitKeys[bank]);
      leaveQueue(slot, bank);
    }
    boolean runGoesOn = requests.bursts(slot) > 1 && !closedPage;
    serve(slot, bank, cycle);
    if (runGoesOn && banks.accesses(bank) != protectedHits) {
      // The bank's nominees stand.
      columnAt = Math.min(columnAt, banks.columnAt(bank, direction));
    } else {
      nominate(bank);
    }
    // Those passed over in this cycle have not been counted in columnAt.
    long waiting = (hitting | held) & ~(1L << bank);
    if ((waiting & ~banks.pseudoChannelOf(bank)) != 0) {
      columnAt =
          Math.min(
              columnAt, banks.anyColumnAt(Banks.lowest(waiting & ~banks.pseudoChannelOf(bank))));
    }
    if (waiting != 0) {
      columnAt = Math.min(columnAt, banks.anyColumnAt(bank));
    }
  }

  private int oldestReadyHeld(long cycle) {
    int oldest = Requests.NONE;
    for (long rest = held; rest != 0; rest &= rest - 1) {
      int bank = Banks.lowest(rest);
      long at = heldColumnAt(bank);
      if (at > cycle) {
        columnAt = Math.min(columnAt, at);
      } else if (oldest == Requests.NONE || heldKeys[bank] < heldKeys[oldest]) {
        oldest = bank;
      }
    }
    return oldest;
  }

  private long heldColumnAt(int bank) {
    return banks.columnAt(bank, requests.direction(Requests.slotOf(heldKeys[bank])));
  }

  private int oldestReadyHit(long cycle) {
    long barred = refresher.pending() | (closedPage ? held : 0);
    long soonest = columnAt;
    int count = Long.bitCount(hitting);
    for (int i = 0; i < count; i++) {
      int bank = hitOrder[i];
      if ((barred & (1L << bank)) == 0) {
        long at = banks.columnAt(bank, direction);
        if (at <= cycle) {
          return bank;
        }
        soonest = Math.min(soonest, at);
      }
    }
    columnAt = soonest;
    return Requests.NONE;
  }

  private void issueRow(long cycle) {
    int oldest = Requests.NONE;
    int ready = 0;
    rowAt = NEVER;
    long rest = missing & ~refresher.pending() & ~held;
    while (rest != 0) {
      int bank = Banks.lowest(rest);
      rest &= rest - 1;
      long at = banks.rowCommandAt(bank);
      if (at <= cycle) {
        ready++;
        oldest = oldest == Requests.NONE || missKeys[bank] < missKeys[oldest] ? bank : oldest;
      } else if (!banks.isOpen(bank) && banks.anyActivateAt(bank) > cycle) {
        rowAt = Math.min(rowAt, banks.anyActivateAt(bank));
        rest &= banks.open() | ~banks.pseudoChannelOf(bank);
      } else {
        rowAt = Math.min(rowAt, at);
      }
    }
    if (ready > 0) {
      rowAt = ready > 1 ? cycle + 1 : rowAt;
      openOrClose(oldest, cycle);
    }
  }

  private void openOrClose(int bank, long cycle) {
    if (banks.isOpen(bank)) {
      banks.precharge(1L << bank, cycle);
    } else {
      int slot = Requests.slotOf(missKeys[bank]);
      banks.activate(bank, requests.row(slot), cycle);
      if (holdsActivated) {
        leaveQueue(slot, bank);
        held |= 1L << bank;
        heldKeys[bank] = missKeys[bank];
      }
    }
    nominate(bank);
  }

  private void leaveQueue(int slot, int bank) {
    dequeue(slot, bank);
    served[direction]++;
    served[1 - direction] = 0;
    if (requests.favoured(slot)) {
      favouredQueued[direction]--;
    }
  }

  private void nominateAll(long changed) {
    for (long rest = changed; rest != 0; rest &= rest - 1) {
      nominate(Banks.lowest(rest));
    }
  }

  /** Finds the bank's oldest row hit, and its oldest request that may open or close a row. */
  private void nominate(int bank) {
    long bit = 1L << bank;
    int head = requests.head(queueList(direction, bank));
    int hit = Requests.NONE;
    int miss = head;
    if (head != Requests.NONE && banks.isOpen(bank)) {
      hit = first(head, banks.openRow(bank), true);
      if (hit != Requests.NONE && requests.favoured(head) && !requests.favoured(hit)) {
        hit = Requests.NONE;
      }
      if (hit != Requests.NONE) {
        miss =
            banks.accesses(bank) < protectedHits
                ? Requests.NONE
                : first(head, banks.openRow(bank), false);
      }
    }
    if ((hitting & bit) != 0) {
      removeHit(bank);
    }
    missing &= ~bit;
    if (hit != Requests.NONE) {
      addHit(bank, requests.key(hit));
      columnAt = Math.min(columnAt, banks.columnAt(bank, direction));
    }
    if (miss != Requests.NONE) {
      missing |= bit;
      missKeys[bank] = requests.key(miss);
      rowAt = Math.min(rowAt, banks.rowCommandAt(bank));
    }
    if ((held & bit) != 0) {
      columnAt = Math.min(columnAt, heldColumnAt(bank));
    }
  }

  private void addHit(int bank, long key) {
    int place = Long.bitCount(hitting);
    while (place > 0 && hitKeys[hitOrder[place - 1]] > key) {
      hitOrder[place] = hitOrder[--place];
    }
    hitOrder[place] = (byte) bank;
    hitKeys[bank] = key;
    hitting |= 1L << bank;
  }

  private void removeHit(int bank) {
    hitting &= ~(1L << bank);
    int place = Long.bitCount(hitting);
    byte moved = hitOrder[place];
    while (moved != bank) {
      byte earlier = hitOrder[--place];
      hitOrder[place] = moved;
      moved = earlier;
    }
  }

  private int first(int head, int row, boolean inRow) {
    int slot = head;
    while (slot != Requests.NONE && (requests.row(slot) == row) != inRow) {
      slot = requests.next(slot);
    }
    return slot;
  }
}
