package io.acesim.memory.cycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import io.acesim.memory.Arbitration;
import io.acesim.memory.CacheConfig;
import io.acesim.memory.CacheConfig.Policy;
import io.acesim.memory.Dies;
import io.acesim.memory.HbmConfig;
import io.acesim.memory.Occupancy;
import io.acesim.memory.dram.DramConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dies, write-back and the memory-side cache, and flow's occupancy model beside them. */
class DiesTest {
  private static final int LINE = 256;
  private static final int LINES = 8192;
  private static final long CAPACITY = (long) LINES * LINE;
  private static final long LOOKUP_PS = 1000;
  private static final long LINK_PS = 20_000;
  private static final double LINK_RATE = 64e9;
  private static final Dies TWO = Dies.alike(2, LINK_RATE, LINK_PS);
  private static final Dies MEMORY_ON_DIE_1 =
      new Dies(List.of(1.0, 0.0), List.of(0.0, 1.0), List.of(1.0, 0.0), LINK_RATE, LINK_PS);

  private static CacheConfig cache(Dies dies, Policy policy, long sideBytes) {
    return new CacheConfig(
        CAPACITY,
        new CacheConfig.Slices(8, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY, LOOKUP_PS),
        LINE,
        0,
        true,
        policy,
        dies,
        Optional.of(new CacheConfig.MemorySide(sideBytes, Double.POSITIVE_INFINITY, 7000))
            .filter(side -> sideBytes > 0));
  }

  private static final class Rig {
    final EventLoop loop = new EventLoop();
    final List<Access> accesses = new ArrayList<>();
    final SharedMemory memory;
    int answered;
    long lastAnswerPs;

    Rig(CacheConfig cache) {
      var hbm =
          new HbmConfig(
              512e9, 0, new HbmConfig.Efficiency(1, 1, 1), new Arbitration.Shared(), 1L << 35);
      memory =
          new SharedMemory(
              cache,
              hbm,
              DramConfig.of("HBM2-2000-legacy", 2),
              loop,
              accesses::get,
              access -> {
                answered++;
                lastAnswerPs = loop.nowPs();
              });
    }

    void send(Traffic owner, int die, boolean write, long line) {
      var access = new Access(accesses.size());
      accesses.add(access);
      access.owner = owner;
      access.die = die;
      access.write = write;
      access.address = line * LINE;
      access.bytes = LINE;
      memory.route(access);
      memory.accept(access);
    }

    /** Returns the time from now to the last answer. */
    long drain() {
      long startPs = loop.nowPs();
      while (loop.runInstant()) {}
      return lastAnswerPs - startPs;
    }

    /** Goes through the first lines in order, and returns how many moved to or from HBM. */
    long sweep(int die, boolean write, int lines) {
      long before = hbmLines();
      for (int line = 0; line < lines; line++) {
        send(Traffic.COMPUTE, die, write, line);
        if (line % 64 == 63 || line == lines - 1) {
          drain();
        }
      }
      return hbmLines() - before;
    }

    long hbmLines() {
      return memory.hbmBytes(Traffic.COMPUTE) / LINE;
    }
  }

  @Test
  void aFarHitCrossesTheLinkTwiceAndLeavesACopyThatIsNear() {
    var rig = new Rig(cache(MEMORY_ON_DIE_1, Policy.ALLOCATE, 0));
    rig.sweep(1, false, 1);
    rig.send(Traffic.COMPUTE, 0, false, 0);
    assertThat(rig.drain()).isEqualTo(LOOKUP_PS + 2 * LINK_PS + (long) (LINE * 1e12 / LINK_RATE));
    rig.send(Traffic.COMPUTE, 0, false, 0);
    assertThat(rig.drain()).isEqualTo(LOOKUP_PS);
    assertThat(rig.hbmLines()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLinkCarriesNoMoreThanItsRate(boolean write) {
    var rig = new Rig(cache(MEMORY_ON_DIE_1, Policy.ALLOCATE, 0));
    for (int line = 0; line < 2000; line++) {
      rig.send(Traffic.COMPUTE, 0, write, line);
    }
    assertThat(2000 * LINE * 1e12 / rig.drain()).isCloseTo(LINK_RATE, withinPercentage(3));
  }

  @Test
  void writtenLinesAreReadAndRewrittenWithoutHbm() {
    var rig = new Rig(cache(TWO, Policy.ALLOCATE, 0));
    assertThat(rig.sweep(0, true, 500)).as("the lines that they replace").isEqualTo(500);
    assertThat(rig.sweep(1, true, 500)).isZero();
    assertThat(rig.sweep(0, false, 500)).isZero();
  }

  @Test
  void eachLineOfALongWriteSendsOneToHbm() {
    assertThat(new Rig(cache(TWO, Policy.ALLOCATE, 0)).sweep(0, true, 3 * LINES))
        .isEqualTo(3 * LINES);
  }

  @Test
  void aMemorySideCacheServesEveryDieAndHoldsWhatTheirOwnCannot() {
    var rig = new Rig(cache(TWO, Policy.ALLOCATE, 8 * CAPACITY));
    assertThat(rig.sweep(0, false, LINES)).isEqualTo(LINES);
    assertThat(rig.sweep(0, false, LINES)).isZero();
    assertThat(rig.sweep(1, false, LINES)).isZero();
  }

  @ParameterizedTest
  @CsvSource({"0.3, 0", "0.45, 0", "0.6, 0", "0.9, 0", "1.2, 0", "1.6, 2", "2.2, 2"})
  void cycleBearsOutTheMissesOfAWorkingSet(double capacities, int sideCapacities) {
    CacheConfig cache = cache(TWO, Policy.ALLOCATE, sideCapacities * CAPACITY);
    var rig = new Rig(cache);
    int lines = (int) (capacities * LINES);
    rig.sweep(0, false, lines);
    rig.sweep(0, false, lines);
    double expected =
        new Occupancy(cache).rereading((double) lines * LINE, Occupancy.Readers.ONE_DIE).all();
    assertThat((double) rig.sweep(0, false, lines) / lines).isCloseTo(expected, within(0.12));
  }

  @ParameterizedTest
  @EnumSource
  void cycleBearsOutWhatCommunicationEvicts(Policy policy) {
    CacheConfig cache = cache(Dies.ONE, policy, 0);
    var rig = new Rig(cache);
    int lines = LINES / 2;
    long fresh = 1 << 20;
    rig.sweep(0, false, lines);
    long before = 0;
    for (int round = 0; round < 3; round++) {
      before = rig.hbmLines();
      for (int line = 0; line < lines; line++) {
        rig.send(Traffic.COMPUTE, 0, false, line);
        rig.send(Traffic.COMMUNICATION, 0, false, fresh++);
        rig.drain();
      }
    }
    double evicted = (double) (rig.hbmLines() - before) / lines;
    assertThat(evicted).isCloseTo(new Occupancy(cache).evictedShare(0.5, 1), within(0.08));
    assertThat(evicted > 0.3).isEqualTo(policy == Policy.ALLOCATE);
  }

  @Property(tries = 30, seed = "1")
  void everyAccessIsAnsweredOnce(
      @ForAll @IntRange(min = 1, max = 8) int dies,
      @ForAll Policy policy,
      @ForAll boolean memorySide,
      @ForAll List<@IntRange(max = 511) Integer> choices) {
    var rig =
        new Rig(cache(Dies.alike(dies, LINK_RATE, LINK_PS), policy, memorySide ? 32 * LINE : 0));
    for (int choice : choices) {
      rig.send(Traffic.values()[choice & 1], (choice >> 2) % dies, (choice & 2) > 0, choice >> 5);
    }
    rig.drain();
    assertThat(rig.answered).isEqualTo(choices.size());
  }
}
