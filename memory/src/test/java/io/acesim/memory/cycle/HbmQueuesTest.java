package io.acesim.memory.cycle;

import static io.acesim.core.Traffic.COMMUNICATION;
import static io.acesim.core.Traffic.COMPUTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import io.acesim.core.plugin.ArbiterDesign;
import io.acesim.memory.Arbitration;
import io.acesim.memory.HbmConfig;
import io.acesim.memory.dram.DramConfig;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One stack of 8 channels at 32 GB/s each, so a burst of 64 bytes takes its channel 2 ns. */
class HbmQueuesTest {
  private static final int LINE = 256;
  private static final int BURST = 64;
  private static final double BURST_PS = 2000;

  /** Far more lines than a controller holds. */
  private static final int BACKLOG = 400;

  private static final class Memory {
    final EventLoop loop = new EventLoop();
    final List<Access> sent = new ArrayList<>();
    final List<Access> done = new ArrayList<>();
    final HbmQueues queues;
    long lastDonePs;
    long nextAddress;

    Memory(Arbitration arbitration) {
      queues =
          new HbmQueues(
              new HbmConfig(
                  256e9, 50_000, new HbmConfig.Efficiency(1, 1, 1), arbitration, 1L << 35),
              DramConfig.of("HBM2-2000-legacy", 1),
              LINE,
              0,
              loop,
              sent::get,
              access -> {
                done.add(access);
                lastDonePs = loop.nowPs();
              });
    }

    void send(Traffic owner, boolean write, int bytes) {
      var access = new Access(sent.size());
      access.owner = owner;
      access.write = write;
      access.bytes = bytes;
      access.address = nextAddress;
      access.channel = queues.channelOf(nextAddress);
      nextAddress += LINE;
      sent.add(access);
      queues.add(access);
    }

    /** A write is done as its controller takes it, so writes show the order of service. */
    void writeToOneChannel(Traffic owner) {
      while (queues.channelOf(nextAddress) != 0) {
        nextAddress += LINE;
      }
      send(owner, true, LINE);
    }

    /** Fills a controller, queues each side's writes in turn, and gives their owners as served. */
    List<Traffic> serveBothSides(int each) {
      IntStream.range(0, BACKLOG).forEach(unused -> writeToOneChannel(COMPUTE));
      for (int index = 0; index < each; index++) {
        writeToOneChannel(COMPUTE);
        writeToOneChannel(COMMUNICATION);
      }
      int taken = done.size();
      drain();
      return done.subList(taken, done.size()).stream().map(access -> access.owner).toList();
    }

    void drain() {
      while (loop.runInstant()) {}
    }
  }

  private static Arbitration plugin(ArbiterDesign.Arbiter arbiter) {
    return new Arbitration.Designed("test", new ArbiterDesign(1, counters -> arbiter));
  }

  @Property(seed = "1", tries = 40, shrinking = ShrinkingMode.OFF)
  void everyAccessIsServedOnceAndChargedInWholeBursts(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    List<Arbitration> modes =
        List.of(
            new Arbitration.Shared(),
            new Arbitration.Priority(COMPUTE),
            new Arbitration.Priority(COMMUNICATION),
            new Arbitration.Partitioned(64e9, Arbitration.Budget.READS),
            new Arbitration.Partitioned(64e9, Arbitration.Budget.READS_AND_WRITES),
            plugin((channel, one, other) -> random.nextBoolean() ? COMPUTE : COMMUNICATION));
    var memory = new Memory(modes.get(random.nextInt(modes.size())));

    for (int count = random.nextInt(1, 3000); count > 0; count--) {
      memory.send(
          random.nextBoolean() ? COMPUTE : COMMUNICATION,
          random.nextBoolean(),
          random.nextInt(1, LINE + 1));
    }
    memory.drain();

    assertThat(memory.done.stream().mapToInt(access -> access.id).sorted().toArray())
        .isEqualTo(IntStream.range(0, memory.sent.size()).toArray());
    assertThat(memory.queues.inUse()).isFalse();
    for (Traffic owner : Traffic.values()) {
      List<Access> own = memory.sent.stream().filter(access -> access.owner == owner).toList();
      double bursts =
          own.stream().mapToDouble(each -> Math.ceil(each.bytes / (double) BURST)).sum();
      assertThat(memory.queues.bytes(owner))
          .isEqualTo(own.stream().mapToLong(access -> access.bytes).sum());
      assertThat(memory.queues.usage.busyPs(owner)).isCloseTo(bursts * BURST_PS, within(1e-3));
    }
  }

  @Test
  void aWriteIsDoneOnceTakenButAReadWaitsForItsData() {
    var memory = new Memory(new Arbitration.Shared());

    memory.send(COMPUTE, false, LINE);
    memory.send(COMPUTE, true, LINE);

    assertThat(memory.done).containsExactly(memory.sent.get(1));
    memory.drain();
    assertThat(memory.done).hasSize(2);
    assertThat((double) memory.lastDonePs).isGreaterThan(BURST_PS * LINE / BURST);
  }

  @Test
  void sharedQueuesServeTheOldestFirst() {
    var memory = new Memory(new Arbitration.Shared());

    memory.serveBothSides(50);

    assertThat(memory.done).isEqualTo(memory.sent);
  }

  @ParameterizedTest
  @EnumSource(Traffic.class)
  void aSideWithPriorityOrAPluginsFavourGoesWhollyFirst(Traffic first) {
    for (Arbitration mode :
        List.of(new Arbitration.Priority(first), plugin((channel, one, other) -> first))) {
      List<Traffic> served = new Memory(mode).serveBothSides(50);

      assertThat(served.lastIndexOf(first))
          .as("%s", mode)
          .isLessThan(served.indexOf(first == COMPUTE ? COMMUNICATION : COMPUTE));
    }
  }

  /** Were it asked again whenever the controller is full, turns would be lost. */
  @Test
  void aPluginIsAskedOnceForEachAccess() {
    int[] asked = {0};
    var memory =
        new Memory(plugin((channel, one, other) -> asked[0]++ % 3 == 2 ? COMMUNICATION : COMPUTE));

    List<Traffic> served = memory.serveBothSides(50);

    assertThat(asked[0]).isEqualTo(150);
    assertThat(IntStream.range(0, served.size()).filter(at -> served.get(at) == COMMUNICATION))
        .containsExactlyElementsOf(IntStream.range(0, 50).map(n -> 3 * n + 2).boxed().toList());
  }

  /** 8,000 lines at 16 GB/s take 128 us; slots come eight lines, or 128 ns, at a time. */
  @ParameterizedTest
  @EnumSource(Arbitration.Budget.class)
  void aPartitionPacesWhatItsBudgetCounts(Arbitration.Budget budget) {
    for (boolean write : List.of(false, true)) {
      var memory = new Memory(new Arbitration.Partitioned(16e9, budget));

      IntStream.range(0, 8000).forEach(unused -> memory.send(COMMUNICATION, write, LINE));
      memory.drain();

      if (write && budget == Arbitration.Budget.READS) {
        // 8 us at the stack's peak.
        assertThat(memory.lastDonePs).isLessThan(16_000_000);
      } else {
        // The last read may meet a refresh.
        assertThat(memory.lastDonePs).isBetween(128_000_000L - 128_000, 128_500_000L);
        assertThat(memory.queues.wastedPs()).isLessThan(0.005 * 8000 * BURST_PS * LINE / BURST);
      }
    }
  }
}
