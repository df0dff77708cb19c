package io.acesim.simulator.cycle;

import io.acesim.core.Time;
import io.acesim.core.event.EventLoop;
import io.acesim.simulator.machine.Chip;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import org.jctools.queues.SpscUnboundedArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * A chip on an event loop of its own, which any one thread at a time may advance. Errands reach it
 * at once, and word of their end takes {@link #reportPs}; that delay is how far it may lag.
 */
final class ChipProcess {
  private static final int QUEUE_CHUNK = 64;

  final EventLoop loop = new EventLoop();
  final CycleChip chip;
  final ChipKernels kernels;

  /** One flit's way over the idle on-chip network. */
  final long reportPs;

  private final Queue<ChipRequest> inbox = new SpscUnboundedArrayQueue<>(QUEUE_CHUNK);
  private final Queue<ChipRequest> outbox = new SpscUnboundedArrayQueue<>(QUEUE_CHUNK);
  private final int alarm = loop.register((nowPs, unused) -> {});
  private long alarms;

  ChipProcess(Chip config, Optional<ExecutorService> spareThread) {
    chip = new CycleChip(config, loop);
    kernels = new ChipKernels(config, chip, loop, spareThread);
    reportPs = Time.ceilPs(config.networkLatencyPs());
  }

  /** From the runner's thread, in order of time. */
  void send(ChipRequest request) {
    inbox.add(request);
  }

  /** From the runner's thread. */
  @Nullable ChipRequest nextReport() {
    return outbox.poll();
  }

  void report(ChipRequest request) {
    request.atPs = loop.nowPs();
    outbox.add(request);
  }

  /** Does all that is due before {@code untilPs}; every request before then must have been sent. */
  void advance(long untilPs) {
    long begunPs = -1;
    for (ChipRequest request = inbox.peek();
        request != null && request.atPs < untilPs;
        request = inbox.peek()) {
      // An instant's requests begin together, after its events, wherever a window may end.
      if (request.atPs > begunPs) {
        begunPs = request.atPs;
        runThrough(begunPs);
      }
      inbox.remove().perform();
    }
    if (begunPs >= 0 || untilPs - 1 > loop.nowPs()) {
      runThrough(untilPs - 1);
    }
  }

  /** When it next has something to do. */
  long nextPs() {
    ChipRequest request = inbox.peek();
    return Math.min(loop.nextPs(), request == null ? EventLoop.NEVER : request.atPs);
  }

  long events() {
    return loop.handled() - alarms;
  }

  private void runThrough(long lastPs) {
    alarms++;
    loop.schedule(lastPs, alarm, 0);
    do {
      loop.runInstant();
    } while (loop.nowPs() < lastPs);
  }
}
