package io.acesim.memory.dram;

import io.acesim.memory.dram.CommandLog.Command;

/**
 * One channel's banks: which rows are open, and the earliest cycle at which each command may start.
 * Those cycles only ever grow, so a scheduler may keep an old one as a lower bound. A set of banks
 * is a bit mask, and a direction is {@link #READ} or {@link #WRITE}.
 */
final class Banks {
  static final int READ = 0;
  static final int WRITE = 1;

  // A bank's fields. The first two are when it may be read and written, by direction.
  private static final int ACTIVATE_AT = 2;
  private static final int PRECHARGE_AT = 3;
  private static final int OPEN_ROW = 4;
  private static final int ACCESSES = 5;
  private static final int FIELDS = 6;

  private final int channel;
  private final CommandLog log;
  private final CommandSpacing gaps;
  private final boolean closesAfterAccess;
  private final int groupShift;
  private final int stackIdShift;
  private final int pseudoShift;
  private final int stackIds;
  private final long firstPseudoChannel;

  private long open;

  /** Each bank's fields, together so that they share a line of the host's cache. */
  private final long[] fields;

  private final long[] groupActivateAt;
  private final long[] pseudoActivateAt;
  private final long[] pseudoPrechargeAt;
  private final long[] pseudoColumnAt;
  // These two are indexed by 2 * unit + direction.
  private final long[] groupColumnAt;
  private final long[] stackIdColumnAt;
  // For each pseudo-channel, when its last four activates leave the tFAW window, oldest first.
  private final long[] windowEnds;
  private long busActivateAt;
  private long busPrechargeAt;
  private long busRefreshAt;

  Banks(DramConfig config, CommandSpacing gaps, int channel, CommandLog log) {
    Organisation shape = config.device().organisation();
    this.channel = channel;
    this.log = log;
    this.gaps = gaps;
    closesAfterAccess = config.page() == PagePolicy.CLOSED;
    stackIds = shape.stackIds();
    groupShift = Integer.numberOfTrailingZeros(shape.banksPerGroup());
    stackIdShift = groupShift + Integer.numberOfTrailingZeros(shape.bankGroups());
    pseudoShift = stackIdShift + Integer.numberOfTrailingZeros(stackIds);
    firstPseudoChannel = firstBanks(1 << pseudoShift);
    int banks = shape.banksPerChannel();
    fields = new long[FIELDS * banks];
    groupActivateAt = new long[banks >> groupShift];
    pseudoActivateAt = new long[shape.pseudoChannels()];
    pseudoPrechargeAt = new long[shape.pseudoChannels()];
    pseudoColumnAt = new long[shape.pseudoChannels()];

    groupColumnAt = new long[2 * (banks >> groupShift)];
    stackIdColumnAt = new long[2 * (banks >> stackIdShift)];
    windowEnds = new long[4 * shape.pseudoChannels()];
  }

  static long firstBanks(int count) {
    return -1L >>> (Long.SIZE - count);
  }

  static int lowest(long banks) {
    return Long.numberOfTrailingZeros(banks);
  }

  /** Reads what these banks' commands will, for {@link Controller#prefetch}. */
  long prefetch(long banks) {
    long sum =
        pseudoActivateAt[0]
            + pseudoPrechargeAt[0]
            + pseudoColumnAt[0]
            + stackIdColumnAt[0]
            + windowEnds[0];
    for (long rest = banks; rest != 0; rest &= rest - 1) {
      int bank = lowest(rest);
      sum +=
          fields[FIELDS * bank]
              + accesses(bank)
              + groupActivateAt[bank >> groupShift]
              + groupColumnAt[2 * (bank >> groupShift)];
    }
    return sum;
  }

  long open() {
    return open;
  }

  boolean isOpen(int bank) {
    return (open & (1L << bank)) != 0;
  }

  int openRow(int bank) {
    return (int) fields[FIELDS * bank + OPEN_ROW];
  }

  /** Reads and writes since the bank's last activate. */
  long accesses(int bank) {
    return fields[FIELDS * bank + ACCESSES];
  }

  /** The banks that share a pseudo-channel with this one. */
  long pseudoChannelOf(int bank) {
    return firstPseudoChannel << (bank >> pseudoShift << pseudoShift);
  }

  /** No bank of this one's pseudo-channel may be activated earlier. */
  long anyActivateAt(int bank) {
    return Math.max(busActivateAt, pseudoActivateAt[bank >> pseudoShift]);
  }

  /** No bank of this one's pseudo-channel may be read or written earlier. */
  long anyColumnAt(int bank) {
    return pseudoColumnAt[bank >> pseudoShift];
  }

  long activateAt(int bank) {
    return Math.max(
        anyActivateAt(bank),
        Math.max(fields[FIELDS * bank + ACTIVATE_AT], groupActivateAt[bank >> groupShift]));
  }

  long prechargeAt(int bank) {
    return Math.max(
        fields[FIELDS * bank + PRECHARGE_AT],
        Math.max(busPrechargeAt, pseudoPrechargeAt[bank >> pseudoShift]));
  }

  /** When the bank may be precharged if it is open, or else activated. */
  long rowCommandAt(int bank) {
    return isOpen(bank) ? prechargeAt(bank) : activateAt(bank);
  }

  long columnAt(int bank, int direction) {
    return Math.max(
        fields[FIELDS * bank + direction],
        Math.max(
            groupColumnAt[2 * (bank >> groupShift) + direction],
            stackIdColumnAt[2 * (bank >> stackIdShift) + direction]));
  }

  /** When a closed bank has itself recovered enough to be refreshed. */
  long recoveredAt(int bank) {
    return fields[FIELDS * bank + ACTIVATE_AT] + gaps.activateLead;
  }

  /** When the bus and the other banks let a recovered bank be refreshed. */
  long refreshAt(int bank) {
    return Math.max(busRefreshAt, pseudoActivateAt[bank >> pseudoShift] + gaps.activateLead);
  }

  /** Keeps activates from pushing a refresh back for ever. */
  void stopActivatesUntil(long cycle) {
    busActivateAt = Math.max(busActivateAt, cycle);
  }

  void activate(int bank, int row, long cycle) {
    log.issued(channel, cycle, Command.ACTIVATE, bank, row);
    open |= 1L << bank;
    fields[FIELDS * bank + OPEN_ROW] = row;
    fields[FIELDS * bank + ACCESSES] = 0;
    fields[FIELDS * bank + ACTIVATE_AT] = cycle + gaps.activateInBank;
    fields[FIELDS * bank + PRECHARGE_AT] = cycle + gaps.activateToPrecharge;
    fields[FIELDS * bank + READ] = cycle + gaps.activateToRead;
    fields[FIELDS * bank + WRITE] = cycle + gaps.activateToWrite;
    groupActivateAt[bank >> groupShift] = cycle + gaps.activateInGroup;
    int window = 4 * (bank >> pseudoShift);
    for (int i = window; i < window + 3; i++) {
      windowEnds[i] = windowEnds[i + 1];
    }
    windowEnds[window + 3] = cycle + gaps.fourActivates;
    pseudoActivateAt[bank >> pseudoShift] =
        Math.max(cycle + gaps.activateElsewhere, windowEnds[window]);
    occupyRowBus(cycle + gaps.activateLead + 1, cycle + gaps.activateToPrechargeOnBus);
  }

  /** Returns the cycle in which the burst's data ends. */
  long access(int bank, int direction, long cycle) {
    boolean read = direction == READ;
    log.issued(channel, cycle, read ? Command.READ : Command.WRITE, bank, openRow(bank));
    fields[FIELDS * bank + ACCESSES]++;
    int group = 2 * (bank >> groupShift);
    groupColumnAt[group + direction] = cycle + gaps.columnInGroup;
    if (!read) {
      raise(groupColumnAt, group + READ, cycle + gaps.writeToReadInGroup);
    }
    long turnedAt = cycle + (read ? gaps.readToWrite : gaps.writeToReadElsewhere);
    int first = (bank >> pseudoShift) * stackIds;
    for (int stackId = first; stackId < first + stackIds; stackId++) {
      boolean across = read && stackId != bank >> stackIdShift;
      raise(
          stackIdColumnAt,
          2 * stackId + direction,
          cycle + (across ? gaps.readAcrossStackIds : gaps.columnElsewhere));
      stackIdColumnAt[2 * stackId + 1 - direction] = turnedAt;
    }
    pseudoColumnAt[bank >> pseudoShift] = Math.min(turnedAt, cycle + gaps.columnElsewhere);
    raise(
        fields,
        FIELDS * bank + PRECHARGE_AT,
        cycle + (read ? gaps.readToPrecharge : gaps.writeToPrecharge));
    if (closesAfterAccess) {
      close(bank, fields[FIELDS * bank + PRECHARGE_AT]);
    }
    return cycle + (read ? gaps.readToDataEnd : gaps.writeToDataEnd);
  }

  /** Closes one bank, or with one command all that are open in a pseudo-channel. */
  void precharge(long banks, long cycle) {
    log.issued(
        channel,
        cycle,
        Long.bitCount(banks) == 1 ? Command.PRECHARGE : Command.PRECHARGE_ALL,
        lowest(banks),
        0);
    for (long rest = banks; rest != 0; rest &= rest - 1) {
      close(lowest(rest), cycle);
    }
    pseudoPrechargeAt[lowest(banks) >> pseudoShift] = cycle + gaps.prechargeToPrecharge;
    occupyRowBus(cycle + 1, cycle + 1);
  }

  void refreshBank(int bank, long cycle) {
    log.issued(channel, cycle, Command.REFRESH_BANK, bank, 0);
    fields[FIELDS * bank + ACTIVATE_AT] = cycle + gaps.refreshBankToActivate;
    raise(pseudoActivateAt, bank >> pseudoShift, cycle + gaps.refreshBankToActivateElsewhere);
    occupyRowBus(cycle + 1, cycle + 1);
  }

  void refreshPseudoChannelOf(int bank, long cycle) {
    log.issued(channel, cycle, Command.REFRESH_ALL, bank, 0);
    raise(pseudoActivateAt, bank >> pseudoShift, cycle + gaps.refreshAllToActivate);
    occupyRowBus(cycle + 1, cycle + 1);
  }

  private void close(int bank, long cycle) {
    open &= ~(1L << bank);
    raise(fields, FIELDS * bank + ACTIVATE_AT, cycle + gaps.prechargeToActivate);
  }

  private void occupyRowBus(long freeAt, long freeForPrechargeAt) {
    busActivateAt = Math.max(busActivateAt, freeAt);
    busRefreshAt = Math.max(busRefreshAt, freeAt);
    busPrechargeAt = freeForPrechargeAt;
  }

  private static void raise(long[] cycles, int index, long cycle) {
    cycles[index] = Math.max(cycles[index], cycle);
  }
}
