package io.acesim.simulator.cycle;

import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * What a run on a quicker model tells a cycle run: when it will end, and how much of its warm-up
 * needs no detail.
 *
 * <p>A warm-up iteration only leaves work in flight for the measured one. Nothing is in flight at a
 * lull, when no kernel or collective runs on any rank, so the kernels before the warm-up's last
 * lull leave no trace but the time that they take.
 */
public final class Forecast {
  /** {@code kernels} had been launched before it. */
  private record Lull(long atPs, int kernels) {}

  private static final class Watcher implements RunObserver {
    final IntStream.Builder kernelRanks = IntStream.builder();
    final List<Lull> lulls = new ArrayList<>();
    int kernels;
    int underWay;

    @Override
    public void started(KernelLaunch kernel) {
      if (kernel.iteration() == 0) {
        if (underWay == 0) {
          lulls.add(new Lull(kernel.startPs(), kernels));
        }
        kernelRanks.add(kernel.rank());
        kernels++;
      }
      underWay++;
    }

    @Override
    public void started(CollectiveLaunch collective) {
      underWay++;
    }

    @Override
    public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
      underWay--;
    }

    @Override
    public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
      underWay--;
    }
  }

  private final long endPs;
  private final Lull lull;
  private final long[] kernelsToSkip;

  /** Runs the steps on {@code quick} hardware, which also finds any deadlock. */
  public Forecast(
      Steps steps,
      Placement placement,
      CollectivePolicy policy,
      Function<Hardware.Bench, Hardware> quick) {
    var watcher = new Watcher();
    Measurement run =
        new GraphRunner(
                steps,
                placement,
                policy,
                quick,
                /* awaitsSettling= */ false,
                steps.steadyState() ? watcher : RunObserver.NONE)
            .run();
    endPs = run.endPs();
    lull =
        watcher.lulls.stream()
            .filter(each -> each.atPs() <= endPs - run.timePs())
            .reduce(new Lull(0, 0), (earlier, later) -> later);
    kernelsToSkip = new long[placement.ranks()];
    watcher.kernelRanks.build().limit(lull.kernels()).forEach(rank -> kernelsToSkip[rank]++);
  }

  /** When the part that is simulated in detail begins. */
  public long startPs() {
    return lull.atPs();
  }

  public long endPs() {
    return endPs;
  }

  long kernelsToSkip(int rank) {
    return kernelsToSkip[rank];
  }
}
