package io.acesim.simulator.cycle;

import io.acesim.core.Traffic;
import io.acesim.core.compute.cycle.RunningKernel;
import io.acesim.core.compute.cycle.TileProgram;
import io.acesim.core.event.EventLoop;
import io.acesim.memory.cycle.SharedMemory;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.run.GraphRunner;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Runs the kernels of one busy period again, on a chip with no communication and nothing reserved.
 * It starts at the same instant and uses the same addresses, so that refreshes and bank conflicts
 * fall alike. Nothing is simulated until a result is asked for.
 */
final class SoloReplay {
  /** A kernel as it would run alone. */
  static final class Twin {
    private final TileProgram program;
    private long startPs;
    private long endPs = EventLoop.NEVER;

    Twin(TileProgram program) {
      this.program = program;
    }

    long soloPs() {
      return endPs - startPs;
    }
  }

  private record Entry(Twin twin, boolean starts, long realPs) {}

  /** A replay on another thread, which guesses that the first kernel will have no company. */
  private record HeadStart(Twin twin, FutureTask<SoloReplay> replay) {}

  private final Chip config;
  private final Optional<SharedMemory.Contents> cached;
  private @Nullable HeadStart headStart;
  private final ArrayDeque<Entry> script = new ArrayDeque<>();
  private @Nullable EventLoop loop;
  private @Nullable CycleChip chip;
  private int alarm;
  private long lagPs;

  /** {@code cached} is what the real chip's caches held at the start, if kernels can find it. */
  SoloReplay(Chip config, Optional<SharedMemory.Contents> cached) {
    this.config = config;
    this.cached = cached;
  }

  void started(Twin twin, long realPs) {
    dropHeadStart();
    script.add(new Entry(twin, true, realPs));
  }

  /**
   * Begins now on another thread, if a lone kernel is all there is to replay. No result changes.
   */
  void runAhead(ExecutorService thread) {
    if (headStart != null || loop != null || script.size() != 1) {
      return;
    }
    long startPs = script.element().realPs();
    var twin = new Twin(script.element().twin().program);
    var ahead = new SoloReplay(config, cached);
    ahead.started(twin, startPs);
    ahead.finished(twin, startPs);
    headStart = new HeadStart(twin, new FutureTask<>(ahead::catchUp, ahead));
    thread.execute(headStart.replay());
  }

  void dropHeadStart() {
    if (headStart != null) {
      headStart.replay().cancel(true);
      headStart = null;
    }
  }

  void finished(Twin twin, long realPs) {
    script.add(new Entry(twin, false, realPs));
  }

  /**
   * Catches up with the real chip, and returns how much further that has fallen behind since last
   * asked.
   */
  long catchUp() {
    if (headStart != null) {
      adopt(headStart, script.remove());
      headStart = null;
    }
    if (loop == null || chip == null) {
      loop = new EventLoop();
      chip = new CycleChip(config.withoutCommunication(), loop);
      cached.ifPresent(chip.memory.shared()::restore);
      alarm = loop.register((nowPs, unused) -> {});
    }
    long beforePs = lagPs;
    while (!script.isEmpty()) {
      play(script.remove(), loop, chip);
    }
    return lagPs - beforePs;
  }

  long hbmBytes() {
    return chip == null ? 0 : chip.memory.shared().hbmBytes(Traffic.COMPUTE);
  }

  private void adopt(HeadStart ahead, Entry start) {
    SoloReplay done = WorkerPool.join(ahead.replay(), start.realPs());
    loop = done.loop;
    chip = done.chip;
    alarm = done.alarm;
    start.twin().startPs = ahead.twin().startPs;
    start.twin().endPs = ahead.twin().endPs;
  }

  private void play(Entry entry, EventLoop loop, CycleChip chip) {
    Twin twin = entry.twin();
    if (entry.starts()) {
      long startPs = Math.max(loop.nowPs(), entry.realPs() - lagPs);
      loop.schedule(startPs, alarm, 0);
      while (loop.nextPs() <= startPs) {
        loop.runInstant();
      }
      twin.startPs = startPs;
      chip.units.start(new RunningKernel(twin.program, () -> twin.endPs = loop.nowPs()));
    } else {
      while (twin.endPs == EventLoop.NEVER && loop.runInstant()) {
        GraphRunner.stopIfInterrupted(entry.realPs());
      }
      lagPs = Math.max(lagPs, entry.realPs() - loop.nowPs());
    }
  }
}
