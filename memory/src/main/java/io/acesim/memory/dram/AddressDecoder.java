package io.acesim.memory.dram;

import java.util.List;

/**
 * Applies an {@link AddressMapping}. An address has a channel and a place, its burst's number
 * within that channel; the place gives bank and row. Addresses beyond the capacity wrap round.
 */
final class AddressDecoder {
  /** The bytes that {@link AddressMapping#HASHED} keeps together in one row. */
  private static final int RUN_BYTES = 256;

  private enum Part {
    COLUMN,
    BANK,
    GROUP,
    STACK_ID,
    PSEUDO_CHANNEL
  }

  private record Bits(Part part, int count) {}

  private final boolean hashed;
  private final int channels;
  private final long reciprocal;
  private final int burstShift;
  private final int blockShift;
  private final int rowShift;
  private final int rowMask;
  private final int bankMask;
  private final byte[] bankByPlace;
  private final int runBursts;

  AddressDecoder(DramConfig config) {
    Organisation shape = config.device().organisation();
    hashed = config.mapping() == AddressMapping.HASHED;
    channels = config.channels();
    reciprocal = (1L << 62) / channels + 1;
    burstShift = log2(shape.burstBytes());
    blockShift = log2(config.interleaveBytes());
    rowShift = log2(shape.banksPerChannel() * shape.rowBytes() / shape.burstBytes());
    rowMask = shape.rows() - 1;
    bankMask = shape.banksPerChannel() - 1;
    bankByPlace = new byte[1 << rowShift];
    List<Bits> layout = layout(config);
    for (int place = 0; place < bankByPlace.length; place++) {
      bankByPlace[place] = (byte) bankAt(place, layout, config);
    }
    int changes = bankByPlace.length | 1 << (blockShift - burstShift);
    for (int place = 1; place < bankByPlace.length; place++) {
      changes |= bankByPlace[place] == bankByPlace[place - 1] ? 0 : place;
    }
    runBursts = Integer.lowestOneBit(changes);
  }

  int channel(long address) {
    long round = round(address);
    int channel = (int) ((address >>> blockShift) - round * channels);
    if (hashed) {
      channel += (int) ((scramble(round) * channels) >>> 32);
    }
    return channel < channels ? channel : channel - channels;
  }

  long place(long address) {
    return ((round(address) << blockShift) | (address & ((1L << blockShift) - 1))) >>> burstShift;
  }

  /** Numbered by pseudo-channel, then stack ID, bank group and bank. */
  int bank(long place) {
    int bank = bankByPlace[(int) place & (bankByPlace.length - 1)];
    return hashed ? bank ^ ((int) scramble(row(place)) & bankMask) : bank;
  }

  /** How many bursts from this one on are sure to share its channel, bank and row. */
  int runFrom(long place) {
    return runBursts - ((int) place & (runBursts - 1));
  }

  int row(long place) {
    return (int) (place >>> rowShift) & rowMask;
  }

  /** Block / channels, without a division; exact for addresses below {@link Dram#ADDRESS_LIMIT}. */
  private long round(long address) {
    return Math.multiplyHigh((address >>> blockShift) << 2, reciprocal);
  }

  /** 32 bits that each depend on all of {@code value}. */
  private static long scramble(long value) {
    long mixed = value * 0x9E3779B97F4A7C15L;
    return ((mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32;
  }

  /** The parts of a place below the row, lowest first. */
  private static List<Bits> layout(DramConfig config) {
    DramDevice device = config.device();
    Organisation shape = device.organisation();
    var column = new Bits(Part.COLUMN, log2(shape.rowBytes() / shape.burstBytes()));
    var bank = new Bits(Part.BANK, log2(shape.banksPerGroup()));
    var group = new Bits(Part.GROUP, log2(shape.bankGroups()));
    var stackId = new Bits(Part.STACK_ID, log2(shape.stackIds()));
    var pseudo = new Bits(Part.PSEUDO_CHANNEL, log2(shape.pseudoChannels()));
    return switch (config.mapping()) {
      case RORABGBACHCO -> List.of(column, bank, group, stackId, pseudo);
      case RORABACOBGCH -> List.of(group, column, bank, stackId, pseudo);
      case ROBARACOCH -> List.of(column, pseudo, stackId, group, bank);
      case MOP4CLXOR ->
          List.of(
              new Bits(Part.COLUMN, 2),
              pseudo,
              stackId,
              group,
              bank,
              new Bits(Part.COLUMN, column.count() - 2));
      case HASHED -> {
        // Neighbouring runs go to both pseudo-channels, and to two bank groups where one cannot
        // fill the bus.
        int paired =
            device.cycles(Timing.CCDL) > device.cycles(Timing.BURST)
                ? Math.min(1, group.count())
                : 0;
        int run = log2(RUN_BYTES / shape.burstBytes());
        yield List.of(
            new Bits(Part.COLUMN, run),
            pseudo,
            new Bits(Part.GROUP, paired),
            new Bits(Part.COLUMN, column.count() - run),
            new Bits(Part.GROUP, group.count() - paired),
            bank,
            stackId);
      }
    };
  }

  private static int bankAt(int place, List<Bits> layout, DramConfig config) {
    int[] value = new int[Part.values().length];
    int[] width = new int[value.length];
    int rest = place;
    for (Bits bits : layout) {
      int part = bits.part().ordinal();
      value[part] |= (rest & ((1 << bits.count()) - 1)) << width[part];
      width[part] += bits.count();
      rest >>>= bits.count();
    }
    int xor = config.mapping() == AddressMapping.MOP4CLXOR ? value[Part.COLUMN.ordinal()] : 0;
    int bank = 0;
    for (int part = Part.PSEUDO_CHANNEL.ordinal(); part >= Part.BANK.ordinal(); part--) {
      bank = (bank << width[part]) | (value[part] ^ (xor & ((1 << width[part]) - 1)));
      xor >>>= width[part];
    }
    return bank;
  }

  private static int log2(int powerOfTwo) {
    return Integer.numberOfTrailingZeros(powerOfTwo);
  }
}
