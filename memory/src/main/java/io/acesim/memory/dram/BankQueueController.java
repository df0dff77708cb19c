package io.acesim.memory.dram;

import java.util.Arrays;

/** {@link Scheduling.BankQueues}. */
final class BankQueueController extends Controller {
  private final int depth;
  private final int lingeringWrites;

  // Like hits, indexed by 2 * bank + direction.
  private final int[] lengths;
  private long occupied;
  private long filled;
  private int writesToMove;
  private int lastBank;

  // By bank: the first read and write that hit its row, and whether the head may open or close one.
  private final int[] hits;
  private long missing;

  /** A lower bound on the next command. */
  private long soonest;

  BankQueueController(
      DramConfig config, Scheduling.BankQueues policy, Banks banks, Listener listener) {
    super(config, banks, listener, policy.bankQueue(), true);
    depth = policy.bankQueue();
    lingeringWrites = policy.lingeringWrites();
    lengths = new int[2 * bankCount];
    hits = new int[2 * bankCount];
    Arrays.fill(hits, Requests.NONE);
  }

  @Override
  long admitted(int slot, int bank) {
    return canMove() ? 0 : NEVER;
  }

  @Override
  long schedule(long cycle) {
    if (canMove()) {
      move();
    }
    if (cycle >= soonest) {
      issue(cycle);
    }
    return canMove() ? 0 : soonest;
  }

  @Override
  void refreshed(long closed) {
    for (long rest = closed & occupied; rest != 0; rest &= rest - 1) {
      nominate(Banks.lowest(rest));
    }
    soonest = 0;
  }

  @Override
  boolean keepsRuns() {
    return false;
  }

  @Override
  long held() {
    return 0;
  }

  @Override
  boolean busy() {
    return occupied != 0 || canMove();
  }

  private boolean drainIsDue() {
    return writesToMove == 0
        && (full(Banks.WRITE) || (occupied == 0 && queued[Banks.WRITE] > lingeringWrites));
  }

  private boolean canMove() {
    return movable() != 0 || drainIsDue();
  }

  private long movable() {
    return queuedBanks[writesToMove > 0 ? Banks.WRITE : Banks.READ] & ~filled;
  }

  /** Moves the oldest request whose bank's queue has room. */
  private void move() {
    if (drainIsDue()) {
      writesToMove = queued[Banks.WRITE];
    }
    int direction = writesToMove > 0 ? Banks.WRITE : Banks.READ;
    int oldest = Requests.NONE;
    long oldestKey = Requests.NO_KEY;
    for (long rest = movable(); rest != 0; rest &= rest - 1) {
      long key = requests.key(requests.head(queueList(direction, Banks.lowest(rest))));
      if (key < oldestKey) {
        oldest = Banks.lowest(rest);
        oldestKey = key;
      }
    }
    if (oldest != Requests.NONE) {
      int slot = Requests.slotOf(oldestKey);
      dequeue(slot, oldest);
      requests.append(bankList(oldest), slot);
      resize(oldest, direction, 1);
      // Joining behind a hit in the same direction changes nothing.
      if (hits[2 * oldest + direction] == Requests.NONE || requests.favoured(slot)) {
        nominate(oldest);
        soonest = Math.min(soonest, commandAt(oldest));
      }
      writesToMove = Math.max(0, writesToMove - 1);
    }
  }

  /** Gives two banks a turn. The second loses it if it wants the same command bus as the first. */
  private void issue(long cycle) {
    if (!passTurn(cycle)) {
      return;
    }
    boolean rowFirst = wantsRowBus(lastBank, cycle);
    issueFor(lastBank, rowFirst, cycle);
    if (occupied == 0) {
      soonest = NEVER;
    } else if (passTurn(cycle)) {
      soonest = cycle + 1;
      if (wantsRowBus(lastBank, cycle) != rowFirst) {
        issueFor(lastBank, !rowFirst, cycle);
      }
    }
  }

  /** Passes the turn to the next bank with a legal command; if none has, sets {@link #soonest}. */
  private boolean passTurn(long cycle) {
    long earliest = NEVER;
    int start = lastBank + 1;
    long rest = Long.rotateRight(occupied & ~refresher.pending(), start);
    while (rest != 0) {
      int bank = (start + Banks.lowest(rest)) & (Long.SIZE - 1);
      rest &= rest - 1;
      long at = banks.isOpen(bank) ? 0 : banks.anyActivateAt(bank);
      if (at > cycle) {
        // The pseudo-channel's other closed banks must wait as long.
        rest &= Long.rotateRight(banks.open() | ~banks.pseudoChannelOf(bank), start);
      } else {
        at = commandAt(bank);
      }
      if (at <= cycle) {
        lastBank = bank;
        return true;
      }
      earliest = Math.min(earliest, at);
    }
    soonest = earliest;
    return false;
  }

  private long commandAt(int bank) {
    return Math.min(
        rowCommandAt(bank), Math.min(hitAt(bank, Banks.READ), hitAt(bank, Banks.WRITE)));
  }

  private long rowCommandAt(int bank) {
    return (missing & (1L << bank)) == 0 ? NEVER : banks.rowCommandAt(bank);
  }

  private long hitAt(int bank, int direction) {
    return hits[2 * bank + direction] == Requests.NONE ? NEVER : banks.columnAt(bank, direction);
  }

  private boolean wantsRowBus(int bank, long cycle) {
    return rowCommandAt(bank) <= cycle;
  }

  private void issueFor(int bank, boolean onRowBus, long cycle) {
    int slot = requests.head(bankList(bank));
    if (!onRowBus) {
      int read = hitAt(bank, Banks.READ) <= cycle ? hits[2 * bank + Banks.READ] : Requests.NONE;
      int write = hitAt(bank, Banks.WRITE) <= cycle ? hits[2 * bank + Banks.WRITE] : Requests.NONE;
      while (slot != read && slot != write) {
        slot = requests.next(slot);
      }
      requests.remove(bankList(bank), slot);
      resize(bank, requests.direction(slot), -1);
      serve(slot, bank, cycle);
    } else if (banks.isOpen(bank)) {
      banks.precharge(1L << bank, cycle);
    } else {
      banks.activate(bank, requests.row(slot), cycle);
    }
    nominate(bank);
  }

  private void resize(int bank, int direction, int change) {
    long bit = 1L << bank;
    lengths[2 * bank + direction] += change;
    int length = lengths[2 * bank + Banks.READ] + lengths[2 * bank + Banks.WRITE];
    occupied = length > 0 ? occupied | bit : occupied & ~bit;
    filled = length == depth ? filled | bit : filled & ~bit;
  }

  /** Only the head of a bank's queue may close the row. */
  private void nominate(int bank) {
    int head = requests.head(bankList(bank));
    int read = firstHit(bank, head, Banks.READ);
    int write = firstHit(bank, head, Banks.WRITE);
    hits[2 * bank + Banks.READ] = read;
    hits[2 * bank + Banks.WRITE] = write;
    boolean noHits = read == Requests.NONE && write == Requests.NONE;
    boolean mayClose = head != read && head != write && banks.accesses(bank) >= protectedHits;
    missing =
        head != Requests.NONE && (noHits || mayClose)
            ? missing | (1L << bank)
            : missing & ~(1L << bank);
  }

  private int firstHit(int bank, int head, int direction) {
    if (lengths[2 * bank + direction] == 0 || !banks.isOpen(bank)) {
      return Requests.NONE;
    }
    int row = banks.openRow(bank);
    int slot = head;
    while (slot != Requests.NONE
        && (requests.row(slot) != row || requests.direction(slot) != direction)) {
      slot = requests.next(slot);
    }
    return slot;
  }

  private int bankList(int bank) {
    return 2 * bankCount + bank;
  }
}
