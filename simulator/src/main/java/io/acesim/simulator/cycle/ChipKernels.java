package io.acesim.simulator.cycle;

import io.acesim.core.compute.cycle.RunningKernel;
import io.acesim.core.compute.cycle.TileProgram;
import io.acesim.core.event.EventLoop;
import io.acesim.simulator.machine.Chip;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;

/**
 * Runs kernels on a chip and attributes their time. Whenever one ends after waiting behind
 * communication, its excess over a solo replay is split by where it waited.
 */
final class ChipKernels {
  /**
   * How a kernel went.
   *
   * @param lostPs by {@link ContentionCause}
   */
  record Outcome(long soloPs, double hbmBytes, List<Double> lostPs) {}

  private final Chip config;
  private final CycleChip chip;
  private final EventLoop loop;
  private final Optional<ExecutorService> spareThread;
  private SoloReplay replay;
  private Waits charged;
  private long replayBytesCharged;
  private long bytesCounted;
  private int running;

  ChipKernels(Chip config, CycleChip chip, EventLoop loop, Optional<ExecutorService> spareThread) {
    this.spareThread = spareThread;
    this.config = config;
    this.chip = chip;
    this.loop = loop;
    replay = new SoloReplay(config, Optional.empty());
    charged = Waits.of(chip);
  }

  /** {@code alone} is the same kernel as it is laid out for a chip with no communication. */
  void start(TileProgram program, TileProgram alone, Consumer<Outcome> onEnd) {
    if (running++ == 0) {
      replay =
          new SoloReplay(
              config,
              config.cache().writeBack()
                  ? Optional.of(chip.memory.shared().contents())
                  : Optional.empty());
      replayBytesCharged = 0;
      charged = Waits.of(chip);
    }
    long startPs = loop.nowPs();
    var twin = new SoloReplay.Twin(alone);
    replay.started(twin, startPs);
    chip.units.start(new RunningKernel(program, () -> onEnd.accept(finish(startPs, twin))));
    if (config.endpoints().reservedUnits() > 0
        || (config.endpoints().usesMemory() && config.hbm().unreservedShare() < 1)) {
      expectContention();
    }
  }

  /** Says that the running kernels will probably need their replay. */
  void expectContention() {
    if (running > 0 && spareThread.isPresent()) {
      replay.runAhead(spareThread.get());
    }
  }

  private Outcome finish(long startPs, SoloReplay.Twin twin) {
    long nowPs = loop.nowPs();
    running--;
    replay.finished(twin, nowPs);
    Waits now = Waits.of(chip);
    Waits waits = now.since(charged);
    long soloPs = nowPs - startPs;
    List<Double> lostPs = List.of();
    if (Arrays.stream(waits.lostPs(0)).sum() > 0) {
      long excessPs = replay.catchUp();
      soloPs = Math.min(soloPs, twin.soloPs());
      double[] waitedPs =
          waits.lostPs((double) (waits.hbmBytes() - (replay.hbmBytes() - replayBytesCharged)));
      double totalPs = Arrays.stream(waitedPs).sum();
      lostPs = Arrays.stream(waitedPs).mapToObj(ps -> excessPs * ps / totalPs).toList();
      charged = now;
      replayBytesCharged = replay.hbmBytes();
    }
    replay.dropHeadStart();
    long bytes = now.hbmBytes() - bytesCounted;
    bytesCounted = now.hbmBytes();
    return new Outcome(soloPs, (double) bytes, lostPs);
  }
}
