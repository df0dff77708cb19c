package io.acesim.memory.dram;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Runs and lag only save the host time: the DRAM does what it would burst by burst, on time. */
class RunsTest {
  private static final int REQUESTS = 600;
  private static final long SLACK_PS = 100_000;

  /** Offers seeded requests in order, and waits for room whenever one is refused. */
  private static final class Drive implements DramClient {
    final List<String> commands = new ArrayList<>();
    final long[] takenPs = new long[REQUESTS];
    final long[] endPs = new long[REQUESTS];
    int refusals;

    private final EventLoop loop = new EventLoop();
    private final DramConfig config;
    private final boolean shortcuts;
    private final Dram dram;
    private final int handler;
    private final SplittableRandom random;
    private int request = -1;
    private long address;
    private int bursts;
    private boolean write;
    private Traffic owner = Traffic.COMPUTE;

    Drive(DramConfig config, long seed, boolean shortcuts) {
      this.config = config;
      this.shortcuts = shortcuts;
      random = new SplittableRandom(seed);
      dram =
          new Dram(
              config,
              loop,
              this,
              (channel, cycle, command, bank, row) ->
                  commands.add(channel + " " + cycle + " " + command + " " + bank + " " + row));
      handler = loop.register((nowPs, unused) -> offer());
      drawRequest();
      while (loop.nextPs() != EventLoop.NEVER) {
        loop.runInstant();
        if (!shortcuts) {
          // Brings every channel up to the present.
          dram.counters();
        }
      }
    }

    private void drawRequest() {
      if (++request < REQUESTS) {
        // Three requests in four keep to channel 0, whose queues then fill.
        boolean anywhere = random.nextInt(4) == 0;
        do {
          address = (long) random.nextInt(1 << 15) * config.burstBytes();
        } while (!anywhere && dram.channelOf(address) != 0);
        bursts = 1 + random.nextInt(12);
        write = random.nextInt(3) == 0;
        owner = random.nextInt(4) == 0 ? Traffic.COMMUNICATION : Traffic.COMPUTE;
        loop.schedule(loop.nowPs() + random.nextInt(request < 400 ? 500 : 40_000), handler, 0);
      }
    }

    private void offer() {
      while (bursts > 0) {
        int taken = dram.offer(address, shortcuts ? bursts : 1, write, owner, request);
        if (taken == 0) {
          refusals++;
          return;
        }
        bursts -= taken;
        address += (long) taken * config.burstBytes();
      }
      takenPs[request] = loop.nowPs();
      drawRequest();
    }

    @Override
    public void completed(int token, long atPs) {
      assertThat(loop.nowPs()).isLessThan(atPs + slackPs());
      endPs[token] = Math.max(endPs[token], atPs);
    }

    @Override
    public long slackPs() {
      return shortcuts ? SLACK_PS : 0;
    }

    @Override
    public void roomFreed(int channel) {
      offer();
    }
  }

  @Property(tries = 30, seed = "1")
  void everyCommandFallsInTheSameCycle(
      @ForAll long seed,
      @ForAll AddressMapping mapping,
      @ForAll PagePolicy page,
      @ForAll boolean priority) {
    DramConfig plain = DramConfig.of("HBM3-6400", 1).withMapping(mapping).withPage(page);
    DramConfig config = priority ? plain.withPriority(Traffic.COMMUNICATION) : plain;

    var slow = new Drive(config, seed, false);
    var quick = new Drive(config, seed, true);

    assertThat(slow.endPs).doesNotContain(0);
    assertThat(quick.refusals).isEqualTo(slow.refusals);
    assertThat(quick.takenPs).isEqualTo(slow.takenPs);
    assertThat(quick.endPs).isEqualTo(slow.endPs);
    assertThat(quick.commands.stream().sorted().toList())
        .isEqualTo(slow.commands.stream().sorted().toList());
  }
}
