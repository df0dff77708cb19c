package io.acesim.memory.dram;

import io.acesim.core.event.Prefetcher;

/** What every channel's controller does, whichever way it chooses commands. Times are cycles. */
abstract sealed class Controller permits FrFcfsController, BankQueueController {
  static final long NEVER = Long.MAX_VALUE;

  /** Told of each burst as its column command issues. */
  interface Listener {
    void served(Requests requests, int slot, long dataEndCycle, boolean rowHit);
  }

  final Banks banks;
  final Requests requests;
  final Refresher refresher;
  final int bankCount;
  final int protectedHits;

  /** By direction, the bursts in the read and write queues. Their lists come first. */
  final int[] queued = new int[2];

  /** By direction, the banks that those are for. */
  final long[] queuedBanks = new long[2];

  private final int[] queueSizes;
  private final int creditBatch;
  private final Listener listener;
  private long refreshAt;
  private int refusedDirections;

  /** {@code beyondQueues} is how many requests may wait for each bank outside the two queues. */
  Controller(
      DramConfig config,
      Banks banks,
      Listener listener,
      int beyondQueues,
      boolean prechargesSingly) {
    Scheduling scheduling = config.scheduling();
    this.banks = banks;
    this.listener = listener;
    bankCount = config.device().organisation().banksPerChannel();
    protectedHits = scheduling.protectedHits();
    creditBatch = scheduling.creditBatch();
    queueSizes = new int[] {scheduling.readQueue(), scheduling.writeQueue()};
    requests =
        new Requests(
            scheduling.readQueue() + scheduling.writeQueue() + beyondQueues * bankCount,
            3 * bankCount);
    refresher = new Refresher(config, banks, prechargesSingly);
  }

  static Controller of(DramConfig config, Banks banks, Listener listener) {
    return config.scheduling() instanceof Scheduling.FrFcfs policy
        ? new FrFcfsController(config, policy, banks, listener)
        : new BankQueueController(
            config, (Scheduling.BankQueues) config.scheduling(), banks, listener);
  }

  /** Notes a new request, and returns a cycle before which nothing need be done about it. */
  abstract long admitted(int slot, int bank);

  /** Issues this cycle's commands, and returns a cycle before which no more can be. */
  abstract long schedule(long cycle);

  /** Notes that refresh may have closed these banks, and blocked or freed any. */
  abstract void refreshed(long closed);

  /** The banks whose rows refresh must not close yet. */
  abstract long held();

  /** Whether anything is left that will be served without a further request. */
  abstract boolean busy();

  /** Whether it can keep a run of bursts as one request, which otherwise has only one. */
  abstract boolean keepsRuns();

  /**
   * Reads what it will need to serve its queues and these further banks, as a {@link Prefetcher}
   * does.
   */
  final long prefetch(long coming) {
    long wanted = coming | queuedBanks[Banks.READ] | queuedBanks[Banks.WRITE];
    long sum =
        room(Banks.READ) + refresher.pending() + requests.prefetch() + banks.prefetch(wanted);
    for (long rest = wanted; rest != 0; rest &= rest - 1) {
      int bank = Banks.lowest(rest);
      sum +=
          requests.head(queueList(Banks.READ, bank))
              + requests.head(queueList(Banks.WRITE, bank))
              + readNominees(bank);
    }
    return sum;
  }

  /** Reads whatever else it keeps for a bank. */
  long readNominees(int bank) {
    return 0;
  }

  final int room(int direction) {
    return queueSizes[direction] - queued[direction];
  }

  final boolean full(int direction) {
    return room(direction) == 0;
  }

  /** Notes that a full queue has refused a request, and owes word of room. */
  final void refuse(int direction) {
    refusedDirections |= 1 << direction;
  }

  /**
   * How many steps at least come before one that frees room that is owed. Negative if there is such
   * room already.
   */
  final int stepsBeforeRoom() {
    if (refusedDirections == 0) {
      return Integer.MAX_VALUE;
    }
    int lacking = Math.min(lacking(Banks.READ), lacking(Banks.WRITE));
    // Without runs, a row command too can take a burst out of a queue.
    return (lacking - 1) >> (keepsRuns() ? 0 : 1);
  }

  final void forgetRefusalsWithRoom() {
    refusedDirections &= (lacking(Banks.READ) > 0 ? 1 : 0) | (lacking(Banks.WRITE) > 0 ? 2 : 0);
  }

  /**
   * Queues a request made in {@link #requests}, and returns when to {@link #step} at the latest.
   */
  final long admit(int slot, int bank) {
    int direction = requests.direction(slot);
    requests.append(queueList(direction, bank), slot);
    queued[direction] += requests.bursts(slot);
    queuedBanks[direction] |= 1L << bank;
    return wakeAt(admitted(slot, bank));
  }

  /** Runs one cycle, and returns when to run the next at the latest. */
  final long step(long cycle) {
    if (cycle >= refreshAt) {
      long wasOpen = banks.open();
      refreshAt = refresher.advance(cycle, held());
      refreshed(wasOpen & ~banks.open());
    }
    return wakeAt(schedule(cycle));
  }

  final int queueList(int direction, int bank) {
    return direction * bankCount + bank;
  }

  /** Takes a burst out of its queue, and with the last one its request. */
  final void dequeue(int slot, int bank) {
    int direction = requests.direction(slot);
    queued[direction]--;
    if (requests.bursts(slot) > 1) {
      return;
    }
    int list = queueList(direction, bank);
    requests.remove(list, slot);
    if (requests.head(list) == Requests.NONE) {
      queuedBanks[direction] &= ~(1L << bank);
    }
  }

  /** Issues the column command of a burst that has left its queue. */
  final void serve(int slot, int bank, long cycle) {
    boolean rowHit = banks.accesses(bank) > 0;
    listener.served(requests, slot, banks.access(bank, requests.direction(slot), cycle), rowHit);
    requests.served(slot);
  }

  /** The places that must yet be freed before a queue that has refused tells of room. */
  private int lacking(int direction) {
    return (refusedDirections & (1 << direction)) == 0
        ? Integer.MAX_VALUE
        : creditBatch - room(direction);
  }

  private long wakeAt(long cycle) {
    return busy() ? Math.min(cycle, refreshAt) : NEVER;
  }
}
