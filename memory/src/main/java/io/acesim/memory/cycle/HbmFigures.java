package io.acesim.memory.cycle;

import io.acesim.core.Time;
import io.acesim.core.event.EventLoop;
import io.acesim.memory.Arbitration;
import io.acesim.memory.HbmConfig;
import io.acesim.memory.dram.DramConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * Measures the figures by which flow sums up HBM, on its queues and controllers alone. Stacks share
 * nothing, so one stands for all.
 */
public final class HbmFigures {
  /** What keeps HBM busy. */
  public enum Load {
    STREAM,
    /** Half reads and half writes. */
    MIXED,
    /** Reads of single bursts. */
    RANDOM
  }

  /** About ten refresh intervals at the peak rate. */
  private static final double STREAM_SECONDS = 40e-6;

  private static final double RANDOM_SECONDS = 10e-6;

  /** The requests in flight take this long at the peak rate, about as a chip's units' do. */
  private static final double IN_FLIGHT_SECONDS = 1.5e-6;

  /** Each stream moves a block at a time, with two in flight, as a streaming kernel's unit does. */
  private static final int BLOCK_BYTES = 8192;

  private static final long WRITE_ADDRESS = (1L << 27) + (1 << 16);
  private static final int LONE_READS = 1000;

  /** No multiple of a refresh interval, so that lone reads meet every part of one. */
  private static final long LONE_READ_GAP_PS = 1_234_567;

  private final class Streams {
    final Load load;
    final int bytes;
    final int count;
    final long[] sent;

    /** By stream, for its reads and for its writes. */
    final long[][] addresses;

    final long[] nextBlocks = {0, WRITE_ADDRESS};
    long requestsLeft;

    Streams(Load load, int bytes, int count, long requests) {
      this.load = load;
      this.bytes = bytes;
      this.count = count;
      requestsLeft = requests;
      sent = new long[count];
      addresses = new long[count][2];
    }

    void next(Access access) {
      if (requestsLeft-- <= 0) {
        return;
      }
      int stream = access.id % count;
      int way = load == Load.MIXED ? (int) (sent[stream]++ % 2) : 0;
      if (addresses[stream][way] % BLOCK_BYTES == 0) {
        addresses[stream][way] = nextBlocks[way];
        nextBlocks[way] += BLOCK_BYTES;
      }
      access.write = way == 1;
      send(
          access,
          load == Load.RANDOM ? random.nextLong(1L << 32) * bytes : addresses[stream][way],
          bytes);
      addresses[stream][way] += bytes;
    }
  }

  private final DramConfig stack;
  private final int lineBytes;
  private final EventLoop loop = new EventLoop();
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Access> accesses = new ArrayList<>();
  private final HbmQueues queues;
  private Consumer<Access> done = access -> {};

  private double latencyPs;

  private HbmFigures(DramConfig dram, int lineBytes) {
    this.lineBytes = lineBytes;
    stack = dram.withStacks(1);
    var shared =
        new HbmConfig(
            stack.peakBytesPerSecond(),
            0,
            new HbmConfig.Efficiency(1, 1, 1),
            new Arbitration.Shared(),
            stack.capacityBytes());
    queues =
        new HbmQueues(
            shared, stack, lineBytes, 0, loop, accesses::get, access -> done.accept(access));
  }

  /** The share of the peak that saturating traffic attains. */
  public static double efficiency(DramConfig dram, int lineBytes, Load load) {
    return new HbmFigures(dram, lineBytes).saturate(load);
  }

  /** The mean time of a lone read, refreshes included. */
  public static double latencyPs(DramConfig dram, int lineBytes) {
    return new HbmFigures(dram, lineBytes).readAlone();
  }

  private double saturate(Load load) {
    double peak = stack.peakBytesPerSecond();
    double seconds = load == Load.RANDOM ? RANDOM_SECONDS : STREAM_SECONDS;
    int bytes = load == Load.RANDOM ? stack.burstBytes() : lineBytes;
    long requests = (long) Math.ceil(peak * seconds / bytes);
    var streams =
        new Streams(
            load, bytes, (int) Math.ceil(peak * IN_FLIGHT_SECONDS / (2 * BLOCK_BYTES)), requests);
    int start = loop.register((nowPs, id) -> streams.next(accesses.get((int) id)));
    // A write can be done as it is sent, so its successor waits for an event.
    done = access -> loop.schedule(loop.nowPs(), start, access.id);
    while (accesses.size() < streams.count * 2 * BLOCK_BYTES / bytes) {
      streams.next(newAccess());
    }
    while (loop.runInstant()) {}
    return Math.min(1, requests * bytes / Time.seconds((double) loop.nowPs()) / peak);
  }

  private double readAlone() {
    done = access -> latencyPs += (double) (loop.nowPs() - access.queuedPs);
    int read =
        loop.register(
            (nowPs, unused) -> send(newAccess(), random.nextLong(1L << 24) * lineBytes, lineBytes));
    for (int i = 0; i < LONE_READS; i++) {
      loop.schedule(i * LONE_READ_GAP_PS, read, 0);
    }
    while (loop.runInstant()) {}
    return latencyPs / LONE_READS;
  }

  private Access newAccess() {
    var access = new Access(accesses.size());
    accesses.add(access);
    return access;
  }

  private void send(Access access, long address, int bytes) {
    access.address = address;
    access.bytes = bytes;
    access.channel = queues.channelOf(address);
    queues.add(access);
  }
}
