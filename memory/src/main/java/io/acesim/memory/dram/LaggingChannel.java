package io.acesim.memory.dram;

import java.util.Arrays;

/**
 * A channel whose controller is behind the clock, and then runs many cycles in one go. Offers that
 * are sure of room wait here meanwhile, and are admitted in the cycles in which they came.
 */
final class LaggingChannel {
  // An offer's fields.
  private static final int CYCLE = 0;
  private static final int ROW = 1;
  private static final int OFFERED_PS = 2;
  private static final int BURSTS = 3;
  private static final int DIRECTION = 4;
  private static final int OWNER = 5;
  private static final int TOKEN = 6;
  private static final int BANK = 7;
  private static final int FIELDS = 8;

  /** After so long, the rest of a large chip has pushed a controller out of the host's caches. */
  private static final int COLD_CYCLES = 32;

  /** The writes whose end it has yet to tell of. */
  int writesLeft;

  private final Controller controller;
  private final AddressDecoder decoder;
  private final int favouredOwner;
  private long[] offers = new long[4 * FIELDS];
  private int offersEnd;
  private long offeredBanks;
  private long ranUntil = -1;

  @SuppressWarnings("UnusedVariable") // Keeps the loads of a prefetch alive.
  private long prefetched;

  private long stepAt = Controller.NEVER;

  /** The earlier of its next step and its first waiting offer. */
  private long busyAt = Controller.NEVER;

  // What the controller said when it last ran, less the room that offers have taken since.
  private int readRoom;
  private int writeRoom;
  private int stepsBeforeRoom = Integer.MAX_VALUE;

  LaggingChannel(Controller controller, AddressDecoder decoder, int favouredOwner) {
    this.controller = controller;
    this.decoder = decoder;
    this.favouredOwner = favouredOwner;
  }

  /**
   * Takes as many bursts of a run as have room, to be first seen in {@code cycle}, and counts them.
   */
  int offer(long cycle, long nowPs, long place, int bursts, int direction, int owner, int token) {
    if (room(direction) < bursts) {
      if (ranUntil < cycle) {
        runUntil(cycle);
      }
      if (room(direction) == 0) {
        controller.refuse(direction);
        stepsBeforeRoom = controller.stepsBeforeRoom();
        return 0;
      }
    }
    int taken = Math.min(bursts, room(direction));
    readRoom -= direction == Banks.READ ? taken : 0;
    writeRoom -= direction == Banks.WRITE ? taken : 0;
    int bank = decoder.bank(place);
    if (ranUntil == cycle) {
      admit(cycle, nowPs, bank, decoder.row(place), taken, direction, owner, token);
      busyAt = stepAt;
      return taken;
    }
    if (offersEnd == offers.length) {
      offers = Arrays.copyOf(offers, 2 * offersEnd);
    }
    offers[offersEnd + CYCLE] = cycle;
    offeredBanks |= 1L << bank;
    offers[offersEnd + BANK] = bank;
    offers[offersEnd + ROW] = decoder.row(place);
    offers[offersEnd + OFFERED_PS] = nowPs;
    offers[offersEnd + BURSTS] = taken;
    offers[offersEnd + DIRECTION] = direction;
    offers[offersEnd + OWNER] = owner;
    offers[offersEnd + TOKEN] = token;
    offersEnd += FIELDS;
    busyAt = Math.min(busyAt, cycle);
    return taken;
  }

  /** Runs all cycles before {@code end}. */
  void runUntil(long end) {
    if (end - ranUntil >= COLD_CYCLES) {
      prefetched += controller.prefetch(offeredBanks);
    }
    ranUntil = end;
    offeredBanks = 0;
    for (int offer = 0; offer < offersEnd; offer += FIELDS) {
      stepUntil(offers[offer + CYCLE]);
      admit(
          offers[offer + CYCLE],
          offers[offer + OFFERED_PS],
          (int) offers[offer + BANK],
          (int) offers[offer + ROW],
          (int) offers[offer + BURSTS],
          (int) offers[offer + DIRECTION],
          (int) offers[offer + OWNER],
          (int) offers[offer + TOKEN]);
    }
    offersEnd = 0;
    stepUntil(end);
    busyAt = stepAt;
    readRoom = controller.room(Banks.READ);
    writeRoom = controller.room(Banks.WRITE);
    stepsBeforeRoom = controller.stepsBeforeRoom();
  }

  /** Whether a queue that refused an offer has room, once it has run. True once per refusal. */
  boolean takeFreedRoom() {
    if (stepsBeforeRoom >= 0) {
      return false;
    }
    controller.forgetRefusalsWithRoom();
    stepsBeforeRoom = controller.stepsBeforeRoom();
    return true;
  }

  /**
   * The last cycle that it can run to without the client noticing, or {@link Controller#NEVER}.
   *
   * @param lagCycles how late it may tell of a burst: a power of two less one
   */
  long deadline(int lagCycles) {
    return busyAt + Math.min(lagCycles & ~busyAt, Math.max(0, stepsBeforeRoom));
  }

  private int room(int direction) {
    return direction == Banks.READ ? readRoom : writeRoom;
  }

  private void stepUntil(long end) {
    long cycle = stepAt;
    while (cycle < end) {
      cycle = Math.max(cycle + 1, controller.step(cycle));
    }
    stepAt = cycle;
  }

  private void admit(
      long cycle,
      long offeredPs,
      int bank,
      int row,
      int bursts,
      int direction,
      int owner,
      int token) {
    int slot =
        controller.requests.create(
            row, bursts, direction, owner, owner == favouredOwner, token, offeredPs);
    stepAt = Math.max(cycle, Math.min(stepAt, controller.admit(slot, bank)));
  }
}
