package io.acesim.core.compute.cycle;

import io.acesim.core.Traffic;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.RangePort;
import io.acesim.core.probe.Probes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A chip's compute units. A unit that needs a tile takes it from the running kernel with the fewest
 * units. Communication takes idle units at once, and others as they finish their tiles.
 */
public final class UnitArray {
  static final int MOST_BUFFERS = 4;

  final EventLoop loop;
  final int handler;
  private final int launched;
  private final ComputeConfig config;
  private final Unit[] units;
  private final List<RunningKernel> kernels = new ArrayList<>();
  private final List<Unit> taken = new ArrayList<>();
  private final int reserved;
  private int wanted;
  private int promised;
  private int heldHandler = -1;
  private long heldPayload;

  /** {@code reserved} units belong to communication throughout. */
  public UnitArray(
      ComputeConfig config, int reserved, EventLoop loop, IntFunction<RangePort> ports) {
    this.config = config;
    this.reserved = reserved;
    this.loop = loop;
    units = new Unit[config.units()];
    Arrays.setAll(units, index -> new Unit(this, index, ports.apply(index)));
    handler =
        loop.register(
            (nowPs, event) ->
                units[(int) (event / Unit.EVENTS)].handle((int) (event % Unit.EVENTS), nowPs));
    launched = loop.register((nowPs, unused) -> dispatch());
    hold(0, -1, 0);
  }

  /**
   * Launches a kernel. It starts in an event, so communication that starts now too is served first.
   */
  public void start(RunningKernel kernel) {
    kernel.readyPs = loop.nowPs() + kernel.program.launchPs(config);
    kernels.add(kernel);
    loop.schedule(kernel.readyPs, launched, 0);
  }

  /** Sets how many units communication wants. The event is scheduled once it has them all. */
  public void hold(int count, int whenHeld, long payload) {
    wanted = Math.max(count, reserved);
    heldHandler = whenHeld;
    heldPayload = payload;
    boolean anyFreed = taken.size() + promised > wanted;
    for (int index = units.length - 1; index >= 0; index--) {
      Unit unit = units[index];
      if (unit.promised && taken.size() + promised > wanted) {
        unit.promised = false;
        promised--;
      } else if (!unit.taken && unit.empty() && taken.size() + promised < wanted) {
        take(unit);
      }
    }
    while (taken.size() > wanted) {
      Unit unit = taken.remove(taken.size() - 1);
      unit.takenPs = unit.takenPs(loop.nowPs());
      unit.taken = false;
    }
    announceIfHeld();
    if (anyFreed && !kernels.isEmpty()) {
      loop.schedule(loop.nowPs(), launched, 0);
    }
  }

  /** The port of the {@code index}th unit that communication holds. */
  public RangePort heldPort(int index) {
    return taken.get(index).port;
  }

  /** Time that kernels have had slabs on units, summed over units. */
  public double occupiedPs() {
    return sum(unit -> unit.occupiedPs(loop.nowPs()));
  }

  /** The part of that spent on arithmetic; in the rest, units were stalled by memory. */
  public double mathPs() {
    return sum(unit -> unit.mathPs(loop.nowPs()));
  }

  /** Time that communication has held units, summed over units. */
  public double takenPs() {
    return sum(unit -> unit.takenPs(loop.nowPs()));
  }

  public void offer(Probes probes) {
    for (int index = 0; index < units.length; index++) {
      Unit unit = units[index];
      probes
          .loads()
          .add(
              new Probes.Load(
                  Probes.UNITS,
                  index,
                  owner ->
                      owner == Traffic.COMPUTE
                          ? unit.mathPs(loop.nowPs())
                          : unit.takenPs(loop.nowPs())));
    }
  }

  /** The kernel that a unit at a tile boundary should take a tile from, if any. */
  @Nullable RunningKernel nextKernelFor(Unit unit) {
    if (!unit.taken && !unit.promised && taken.size() + promised < wanted) {
      unit.promised = true;
      promised++;
    }
    if (unit.taken || unit.promised) {
      return null;
    }
    RunningKernel best = null;
    int fewest = Integer.MAX_VALUE;
    for (int i = 0; i < kernels.size(); i++) {
      RunningKernel kernel = kernels.get(i);
      int others = kernel.units - (kernel == unit.kernel ? 1 : 0);
      boolean better = others < fewest || (others == fewest && kernel == unit.kernel);
      if (better
          && others < kernel.program.width()
          && kernel.hasTiles()
          && kernel.readyPs <= loop.nowPs()) {
        best = kernel;
        fewest = others;
      }
    }
    if (best != null && best != unit.kernel) {
      leaveKernel(unit);
      unit.kernel = best;
      best.units++;
    }
    return best;
  }

  void emptied(Unit unit) {
    leaveKernel(unit);
    if (unit.promised) {
      unit.promised = false;
      promised--;
    }
    if (taken.size() + promised < wanted) {
      take(unit);
      announceIfHeld();
    }
  }

  void finishIfDone(RunningKernel kernel) {
    if (kernel.slabsLeft == 0
        && (kernel.writesUnderWay == 0 || kernel.program.endsIncluded())
        && kernels.remove(kernel)) {
      kernel.onFinish.run();
    }
  }

  /**
   * Fills buffers one at a time across all units, so that no unit takes two tiles while another has
   * none.
   */
  private void dispatch() {
    for (int depth = 1; depth <= MOST_BUFFERS; depth++) {
      for (Unit unit : units) {
        unit.fill(depth, loop.nowPs());
      }
    }
  }

  private void leaveKernel(Unit unit) {
    RunningKernel left = unit.kernel;
    unit.kernel = null;
    // A kernel that was at its width can now go on in another unit.
    if (left != null && left.units-- == left.program.width() && left.hasTiles()) {
      loop.schedule(loop.nowPs(), launched, 0);
    }
  }

  private void take(Unit unit) {
    unit.taken = true;
    unit.takenSincePs = loop.nowPs();
    taken.add(unit);
  }

  private void announceIfHeld() {
    if (heldHandler >= 0 && taken.size() == wanted) {
      loop.schedule(loop.nowPs(), heldHandler, heldPayload);
      heldHandler = -1;
    }
  }

  private double sum(ToDoubleFunction<Unit> value) {
    return Arrays.stream(units).mapToDouble(value).sum();
  }
}
