package io.acesim.memory.dram;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Drives a {@link Dram} alone with synthetic traffic. */
public final class HbmProbe {
  /**
   * What was measured in the window.
   *
   * @param rowHitRate the share of bursts that needed no activate of their own
   */
  public record Result(
      double peakBytesPerSecond, double rowHitRate, Served main, Optional<Served> side) {
    public double bytesPerSecond() {
      return main.bytesPerSecond() + side.map(Served::bytesPerSecond).orElse(0.0);
    }

    /** As a fraction of the peak. */
    public double efficiency() {
      return bytesPerSecond() / peakBytesPerSecond;
    }
  }

  /**
   * One owner's share.
   *
   * @param bytesPerSecond reads served and writes admitted
   * @param saturated whether that is under 99.5% of what was offered
   * @param readLatency empty if nothing was read
   */
  public record Served(double bytesPerSecond, boolean saturated, Optional<Latency> readLatency) {}

  /**
   * Times from admission to the last data beat.
   *
   * @param meanFromDuePs adds the wait at the source, which grows without bound when saturated
   */
  public record Latency(double meanPs, long p50Ps, long p99Ps, long p999Ps, double meanFromDuePs) {}

  private static final int NONE = -1;

  private final DramConfig config;
  private final HbmTraffic traffic;
  private final EventLoop loop = new EventLoop();
  private final DramClock clock;
  private final Dram dram;
  private final int handler;
  private final ProbeStream[] streams;

  private int lastServed;
  private long wakeupPs = -1;

  // The streams that no channel has refused, and the others in a linked list for each channel.
  private final long[] unblocked;
  private int unblockedCount;
  private final int[] firstBlocked;
  private final int[] nextBlocked;

  // By owner, in bursts.
  private final long[] writesAdmitted = new long[Traffic.values().length];
  private final long[] readsAdmitted = new long[Traffic.values().length];
  private final long[] readCyclesAtSource = new long[Traffic.values().length];

  private HbmProbe(DramConfig config, HbmTraffic traffic, CommandLog log) {
    this.config = config;
    this.traffic = traffic;
    clock = new DramClock(config.device().clockPs());
    var all = new ArrayList<>(open(config, traffic.main(), Traffic.COMPUTE));
    traffic.side().ifPresent(side -> all.addAll(open(config, side, Traffic.COMMUNICATION)));
    streams = all.toArray(ProbeStream[]::new);
    lastServed = streams.length - 1;
    var everyStream = new BitSet();
    everyStream.set(0, streams.length);
    unblocked = everyStream.toLongArray();
    unblockedCount = streams.length;
    firstBlocked = new int[config.channels()];
    Arrays.fill(firstBlocked, NONE);
    nextBlocked = new int[streams.length];
    dram = new Dram(config, loop, new Client(), log);
    handler = loop.register((nowPs, payload) -> offerAllDue(nowPs));
  }

  public static Result run(DramConfig config, HbmTraffic traffic) {
    return run(config, traffic, CommandLog.NONE);
  }

  static Result run(DramConfig config, HbmTraffic traffic, CommandLog log) {
    return new HbmProbe(config, traffic, log).measure();
  }

  private static List<ProbeStream> open(
      DramConfig config, HbmTraffic.Streams streams, Traffic owner) {
    SplittableRandom random =
        streams.addresses() instanceof HbmTraffic.Uniform uniform
            ? new SplittableRandom(uniform.seed())
            : null;
    return IntStream.range(0, streams.count())
        .mapToObj(number -> new ProbeStream(config, streams, number, owner, random))
        .toList();
  }

  private Result measure() {
    loop.schedule(0, handler, 0);
    runUntil(traffic.warmUpPs());
    dram.counters().reset();
    dram.counters().keepHistograms();
    Stream.of(writesAdmitted, readsAdmitted, readCyclesAtSource)
        .forEach(sums -> Arrays.fill(sums, 0));
    runUntil(traffic.warmUpPs() + traffic.windowPs());
    return new Result(
        config.peakBytesPerSecond(),
        (double) dram.counters().rowHits() / Math.max(1, dram.counters().bursts()),
        served(traffic.main(), Traffic.COMPUTE),
        traffic.side().map(side -> served(side, Traffic.COMMUNICATION)));
  }

  private void runUntil(long endPs) {
    if (endPs > loop.nowPs()) {
      // The counters are read at the loop's time, which only an event moves.
      loop.schedule(endPs - 1, loop.register((nowPs, unused) -> {}), 0);
    }
    while (loop.nextPs() < endPs) {
      loop.runInstant();
    }
  }

  /** Visits the streams in a circle, a request a visit, until a whole circle admits nothing. */
  private void offerAllDue(long nowPs) {
    long cycle = clock.cycleAfter(nowPs) - 1;
    long nextDue = Controller.NEVER;
    int index = lastServed;
    int notDue = 0;
    while (notDue < unblockedCount) {
      index = nextUnblocked(index);
      if (streams[index].dueCycle() > cycle) {
        nextDue = Math.min(nextDue, streams[index].dueCycle());
        notDue++;
      } else {
        offer(index, cycle);
        notDue = 0;
      }
    }
    if (nextDue != Controller.NEVER) {
      offerAgainAt(Math.min(Time.LIMIT_PS, clock.edgePs(nextDue)));
    }
  }

  /** Round the circle, of which at least one stream is unblocked. */
  private int nextUnblocked(int index) {
    int word = index >> 6;
    long bits = unblocked[word] & (-2L << index);
    while (bits == 0) {
      word = word + 1 == unblocked.length ? 0 : word + 1;
      bits = unblocked[word];
    }
    return word << 6 | Long.numberOfTrailingZeros(bits);
  }

  private void offerAgainAt(long timePs) {
    if (timePs != wakeupPs) {
      wakeupPs = timePs;
      loop.schedule(timePs, handler, 0);
    }
  }

  private void offer(int index, long cycle) {
    ProbeStream stream = streams[index];
    int owner = stream.owner.ordinal();
    int taken;
    do {
      taken =
          dram.offer(
              stream.address(), stream.burstsLeft(), stream.writes(), stream.owner, Dram.UNTOLD);
      if (taken == 0) {
        int channel = dram.channelOf(stream.address());
        nextBlocked[index] = firstBlocked[channel];
        firstBlocked[channel] = index;
        unblocked[index >> 6] &= ~(1L << index);
        unblockedCount--;
        return;
      }
      lastServed = index;
      if (stream.writes()) {
        writesAdmitted[owner] += taken;
      } else {
        readsAdmitted[owner] += taken;
        readCyclesAtSource[owner] += taken * (cycle - stream.dueCycle());
      }
    } while (!stream.advance(taken));
  }

  private Served served(HbmTraffic.Streams offered, Traffic owner) {
    DramCounters counters = dram.counters();
    long bytes = counters.bytesRead(owner) + writesAdmitted[owner.ordinal()] * config.burstBytes();
    double rate = bytes / Time.seconds((double) traffic.windowPs());
    boolean saturated = rate < 0.995 * offered.load() * config.peakBytesPerSecond();
    if (counters.bytesRead(owner) == 0) {
      return new Served(rate, saturated, Optional.empty());
    }
    Histogram times = counters.readLatencyPs(owner);
    double meanPs = counters.meanReadLatencyPs(owner);
    double atSourcePs =
        readCyclesAtSource[owner.ordinal()]
            * config.device().clockPs()
            / Math.max(1, readsAdmitted[owner.ordinal()]);
    return new Served(
        rate,
        saturated,
        Optional.of(
            new Latency(
                meanPs,
                times.getValueAtPercentile(50),
                times.getValueAtPercentile(99),
                times.getValueAtPercentile(99.9),
                meanPs + atSourcePs)));
  }

  private final class Client implements DramClient {
    @Override
    public void completed(int token, long atPs) {}

    @Override
    public void roomFreed(int channel) {
      for (int index = firstBlocked[channel]; index != NONE; index = nextBlocked[index]) {
        unblocked[index >> 6] |= 1L << index;
        unblockedCount++;
      }
      firstBlocked[channel] = NONE;
      offerAgainAt(loop.nowPs());
    }
  }
}
