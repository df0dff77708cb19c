package io.acesim.memory.dram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DramTest {
  private static final DramConfig LEGACY =
      DramConfig.of("HBM2-2000-legacy", 1).withMapping(AddressMapping.RORABGBACHCO);
  private static final long NEXT_ROW = 1 << 18;

  /** A Dram whose client remembers what it is told. */
  private static final class Rig implements DramClient {
    final EventLoop loop = new EventLoop();
    final int early = loop.register(this::act);
    final Dram dram;
    final int late;
    final List<Runnable> actions = new ArrayList<>();
    final Map<Integer, Long> endsPs = new TreeMap<>();
    final List<Integer> freed = new ArrayList<>();

    Rig(DramConfig config) {
      dram = new Dram(config, loop, this, CommandLog.NONE);
      late = loop.register(this::act);
    }

    void offerAt(long timePs, int handler, long address, boolean write) {
      int token = actions.size();
      actions.add(() -> dram.offer(address, 1, write, Traffic.COMPUTE, token));
      loop.schedule(timePs, handler, token);
    }

    /** Runs until no event is left. */
    void finish() {
      while (loop.nextPs() != EventLoop.NEVER) {
        loop.runInstant();
      }
    }

    long latencyPs(long timePs, long address, boolean write) {
      offerAt(timePs, early, address, write);
      finish();
      return endsPs.get(actions.size() - 1) - timePs;
    }

    private void act(long nowPs, long action) {
      actions.get((int) action).run();
    }

    @Override
    public void completed(int token, long atPs) {
      assertThat(atPs).isGreaterThan(loop.nowPs());
      assertThat(endsPs.put(token, atPs)).isNull();
    }

    @Override
    public void roomFreed(int channel) {
      freed.add(channel);
    }
  }

  @Test
  void unloadedReadsTakeWhatTheTableAddsUpTo() {
    for (Scheduling scheduling :
        List.of(Scheduling.forChip(1), Scheduling.DRAMSIM3, Scheduling.RAMULATOR)) {
      var rig = new Rig(LEGACY.withScheduling(scheduling));
      // One cycle to be seen, then CL + burst; a closed bank adds tRCD, and a conflict tRP too.
      assertThat(rig.latencyPs(0, 0, false)).isEqualTo(31_000);
      assertThat(rig.latencyPs(100_000, 64, false)).isEqualTo(17_000);
      assertThat(rig.latencyPs(200_000, NEXT_ROW, false)).isEqualTo(45_000);
      assertThat(rig.dram.counters().rowHits()).isEqualTo(1);
      assertThat(rig.dram.counters().meanReadLatencyPs(Traffic.COMPUTE)).isEqualTo(31_000);
    }
  }

  @Test
  void aLoneWriteFinishesAndIsCounted() {
    var rig = new Rig(DramConfig.of("HBM3-6400", 5));

    // Seen, the activate's second cycle, tRCDWR, CWL, burst.
    assertThat(rig.latencyPs(0, 12_345_678_900L, true)).isEqualTo((1 + 1 + 15 + 10 + 2) * 625);
    assertThat(rig.dram.counters().bytesWritten(Traffic.COMPUTE)).isEqualTo(32);
    assertThat(rig.dram.counters().bytesRead(Traffic.COMPUTE)).isZero();
    assertThat(rig.dram.counters().busyPs()).isCloseTo(2 * 625.0 / (5 * 32), within(1e-9));
  }

  @Test
  void refreshGoesOnThroughAnIdleHourAtNoCost() {
    var rig = new Rig(LEGACY);
    rig.latencyPs(0, 0, false);
    long refreshPs = 1_000_000_000L * 3_900_000;

    // 100 ns into a refresh: the other 160 ns of tRFC, then a closed bank's tRCD + CL + burst.
    assertThat(rig.latencyPs(refreshPs + 100_000, 0, false)).isEqualTo(160_000 + 30_000);
    assertThat(rig.loop.handled()).isLessThan(20);
  }

  @Test
  void aFullQueueRefusesAndTellsOnceWhenItHasRoom() {
    var rig = new Rig(LEGACY);
    long channelThree = 3 << 11;
    for (int token = 0; token < LEGACY.scheduling().readQueue(); token++) {
      assertThat(rig.dram.offer(channelThree, 1, false, Traffic.COMPUTE, token)).isOne();
    }

    assertThat(rig.dram.offer(channelThree, 1, false, Traffic.COMPUTE, -1)).isZero();
    assertThat(rig.dram.offer(channelThree, 1, true, Traffic.COMPUTE, -2)).isOne();
    rig.finish();
    assertThat(rig.freed).containsExactly(3);
    assertThat(rig.endsPs).hasSize(LEGACY.scheduling().readQueue() + 1).doesNotContainKey(-1);
  }

  @Property(seed = "5", tries = 10)
  void theOrderOfHandlersDoesNotMatter(@ForAll long seed) {
    var before = new Rig(DramConfig.of("HBM3-6400", 5));
    var after = new Rig(DramConfig.of("HBM3-6400", 5));
    var random = new SplittableRandom(seed);
    for (int i = 0; i < 3000; i++) {
      long edgePs = 625L * random.nextInt(300);
      long address = random.nextLong(1L << 36);
      before.offerAt(edgePs, before.early, address, i % 3 == 0);
      after.offerAt(edgePs, after.late, address, i % 3 == 0);
    }
    before.finish();
    after.finish();

    assertThat(before.endsPs).hasSize(3000).isEqualTo(after.endsPs);
  }

  @Test
  void nothingIsAllocatedPerBurst() {
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    var streams =
        new HbmTraffic.Streams(
            3, new HbmTraffic.Uniform(1), 256, "RRW", HbmTraffic.MixBy.STREAM, 1);
    for (Scheduling scheduling : List.of(Scheduling.forChip(1), Scheduling.DRAMSIM3)) {
      LongUnaryOperator allocated =
          windowPs -> {
            long start = threads.getCurrentThreadAllocatedBytes();
            HbmProbe.run(
                LEGACY.withScheduling(scheduling),
                new HbmTraffic(streams, Optional.empty(), 0, windowPs));
            return threads.getCurrentThreadAllocatedBytes() - start;
          };
      // The first run also loads classes.
      long shortRun =
          Math.min(allocated.applyAsLong(10_000_000), allocated.applyAsLong(10_000_000));

      // The longer run serves over 100,000 more bursts, and the smallest object has 16 bytes.
      assertThat(allocated.applyAsLong(100_000_000) - shortRun).isLessThan(20_000);
    }
  }
}
