package io.acesim.core.event;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class EventLoopTest {
  private record Event(long timePs, int handler, long payload) {}

  /** Schedules random events on a loop and on a sorted reference, and compares them as they run. */
  private static final class Mirror {
    final EventLoop loop = new EventLoop();
    final PriorityQueue<Event> expected =
        new PriorityQueue<>(
            Comparator.comparingLong(Event::timePs)
                .thenComparingInt(Event::handler)
                .thenComparingLong(Event::payload));
    final SplittableRandom random;
    final int delayBits;
    final int handlers;
    final int payloadBits;
    int left = 2000;

    Mirror(long seed, int delayBits, int handlers, int payloadBits) {
      this.random = new SplittableRandom(seed);
      this.delayBits = delayBits;
      this.handlers = handlers;
      this.payloadBits = payloadBits;
      for (int i = 0; i < handlers; i++) {
        int handler = i;
        loop.register((nowPs, payload) -> ran(new Event(nowPs, handler, payload)));
      }
    }

    void ran(Event event) {
      assertThat(event).isEqualTo(expected.poll());
      scheduleSome(random.nextInt(3));
    }

    void scheduleSome(int count) {
      for (; count > 0 && left > 0; count--, left--) {
        long timePs = loop.nowPs() + ofAnyMagnitude(delayBits);
        var event = new Event(timePs, random.nextInt(handlers), ofAnyMagnitude(payloadBits));
        expected.add(event);
        loop.schedule(event.timePs(), event.handler(), event.payload());
      }
      assertThat(loop.nextPs())
          .isEqualTo(expected.isEmpty() ? EventLoop.NEVER : expected.peek().timePs());
    }

    long ofAnyMagnitude(int mostBits) {
      return random.nextLong(
          1L << (random.nextBoolean() ? mostBits : random.nextInt(mostBits + 1)));
    }
  }

  @Property(seed = "7", tries = 300)
  void runsInTheOrderOfASortedReference(
      @ForAll long seed,
      @ForAll @IntRange(max = 52) int delayBits,
      @ForAll @IntRange(min = 1, max = 40) int handlers,
      @ForAll @IntRange(max = EventLoop.PAYLOAD_BITS) int payloadBits,
      @ForAll @IntRange(min = 1, max = 1500) int atFirst) {
    var mirror = new Mirror(seed, delayBits, handlers, payloadBits);
    mirror.scheduleSome(atFirst);
    while (mirror.loop.runInstant()) {
      assertThat(mirror.loop.nextPs()).isGreaterThan(mirror.loop.nowPs());
      mirror.scheduleSome(mirror.random.nextInt(2));
    }
    assertThat(mirror.expected).isEmpty();
    assertThat(mirror.loop.handled()).isEqualTo(2000 - mirror.left);
  }

  @Test
  void reachesTheEndOfTime() {
    var loop = new EventLoop();
    List<Long> seen = new ArrayList<>();
    int handler = loop.register((nowPs, payload) -> seen.add(nowPs));
    List<Long> times = List.of(0L, 4095L, 4096L, 1L << 60, (1L << 60) + 1, EventLoop.NEVER - 1);
    for (int i = times.size() - 1; i >= 0; i--) {
      loop.schedule(times.get(i), handler, 0);
    }
    times.forEach(time -> assertThat(loop.runInstant()).isTrue());
    assertThat(loop.runInstant()).isFalse();
    assertThat(seen).isEqualTo(times);
  }

  @Test
  void refusesThePastAndMalformedEvents() {
    var loop = new EventLoop();
    int handler = loop.register((nowPs, payload) -> {});
    loop.schedule(10, handler, 0);
    loop.runInstant();
    assertThatIllegalArgumentException().isThrownBy(() -> loop.schedule(9, handler, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> loop.schedule(EventLoop.NEVER, handler, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> loop.schedule(11, handler + 1, 0));
    assertThatIllegalArgumentException().isThrownBy(() -> loop.schedule(11, handler, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> loop.schedule(11, handler, 1L << 43));
  }

  @Test
  void allocatesNothingPerEvent() {
    var loop = new EventLoop();
    var random = new SplittableRandom(1);
    loop.register(
        (nowPs, payload) -> loop.schedule(nowPs + 800L * random.nextInt(200), 0, payload));
    for (int i = 0; i < 10_000; i++) {
      loop.schedule(800, 0, i);
    }
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    runUntil(loop, 100_000);
    long before = threads.getCurrentThreadAllocatedBytes();
    runUntil(loop, 1_100_000);
    // The counter and the compiler's hand-overs may themselves take a few objects.
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4096);
  }

  private static void runUntil(EventLoop loop, long handled) {
    while (loop.handled() < handled) {
      loop.runInstant();
    }
  }

  @Test
  void catchingUpRunsOnlyWhatIsScheduledBeforeThePresent() {
    var loop = new EventLoop();
    var seen = new ArrayList<String>();
    int handler = loop.register((nowPs, payload) -> seen.add(payload + " at " + nowPs));
    loop.schedule(100, handler, 1);
    loop.schedule(130, handler, 2);
    loop.runInstant();

    loop.catchUp(40, () -> loop.schedule(loop.nowPs() + 20, handler, 3));

    assertThat(seen).containsExactly("1 at 100", "3 at 60", "3 at 80");
    assertThat(loop.nowPs()).isEqualTo(100);
    loop.runInstant();
    loop.runInstant();
    assertThat(seen).endsWith("3 at 100", "2 at 130");
  }
}
