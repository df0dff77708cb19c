package io.acesim.telemetry.recording;

import static java.util.Objects.requireNonNull;

import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.RunObserver;
import io.acesim.workloads.graph.Work;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the watched ranks' operations into batches, on the simulation's thread. */
final class OperationTracer {
  /** The reader may fall this far behind before operations are dropped. */
  private static final int MOST_WAITING = 1 << 17;

  /** A repeating graph runs no more iterations than this. */
  static final int MOST_ITERATIONS = 26;

  /** For those that leave part full, when the reader asks. */
  private static final int SPARE_BATCHES = 4;

  final BufferPool<OperationBatch> batches;
  final InFlightOperations underWay = new InFlightOperations();
  final BufferPool<InFlightOperations> copiesOfUnderWay =
      new BufferPool<>(SPARE_BATCHES, InFlightOperations::new);
  long dropped;

  private final RunObserver.View run;
  private final int[] watchedOfRank;

  /** A bit for each watched rank in the team. */
  private final int[] watchedOfTeam;

  private final int[] streamOfStep;

  /** By watched rank and stream: the ledger when the running kernel started. */
  private final double[][][] ledgerAtStart;

  private final double[] ledger = new double[Ledger.COMPUTE];
  private @Nullable OperationBatch open;
  private int iterationsEnded;

  OperationTracer(RunObserver.View run, List<WatchedRank> ranks) {
    this.run = run;
    watchedOfRank = new int[run.placement().ranks()];
    Arrays.fill(watchedOfRank, -1);
    for (int i = 0; i < ranks.size(); i++) {
      watchedOfRank[ranks.get(i).simulated] = i;
    }
    watchedOfTeam = new int[run.placement().teams().size()];
    for (Team team : run.placement().teams()) {
      for (Team.Member member : team.members()) {
        int watched = watchedOfRank[member.rank()];
        watchedOfTeam[team.index()] |= watched < 0 ? 0 : 1 << watched;
      }
    }
    streamOfStep = new int[run.steps().all().size()];
    var streams = new HashMap<String, Integer>();
    double launches = 0;
    for (Step step : run.steps().all()) {
      launches += (double) step.instances();
      if (step.work() instanceof Work.Compute kernel) {
        streams.putIfAbsent(kernel.stream(), streams.size());
        streamOfStep[step.index()] = requireNonNull(streams.get(kernel.stream()));
      }
    }
    ledgerAtStart = new double[ranks.size()][streams.size()][Ledger.COMPUTE];
    launches *= ranks.size() * (run.steps().steadyState() ? MOST_ITERATIONS : 1);
    batches =
        new BufferPool<>(
            (int) Math.min(MOST_WAITING, launches) / OperationBatch.ROWS
                + SPARE_BATCHES
                + (run.steps().steadyState() ? MOST_ITERATIONS : 1),
            OperationBatch::new);
  }

  void started(KernelLaunch kernel) {
    int watched = watchedOfRank[kernel.rank()];
    if (watched >= 0) {
      underWay.add(kernel, 1 << watched);
      double[] before = ledgerAtStart[watched][streamOfStep[kernel.step().index()]];
      for (int resource = 0; resource < Ledger.COMPUTE; resource++) {
        before[resource] = run.lostPs(kernel.rank(), resource);
      }
    }
  }

  void started(CollectiveLaunch launch) {
    int members = watchedOfTeam[launch.team().index()];
    if (members != 0) {
      underWay.add(launch, members);
    }
  }

  /** Returns whether a watched rank ran it. */
  boolean finished(KernelLaunch kernel, long nowPs, double soloPs) {
    int watched = watchedOfRank[kernel.rank()];
    if (watched < 0) {
      return false;
    }
    underWay.remove(kernel);

    double[] before = ledgerAtStart[watched][streamOfStep[kernel.step().index()]];
    for (int resource = 0; resource < Ledger.COMPUTE; resource++) {
      ledger[resource] = run.lostPs(kernel.rank(), resource) - before[resource];
    }
    add(kernel.step(), watched, kernel.iteration(), kernel.startPs(), nowPs, soloPs, 0);
    return true;
  }

  /** Returns whether a watched rank took part. */
  boolean finished(CollectiveLaunch launch, long nowPs, double soloPs) {
    int members = watchedOfTeam[launch.team().index()];
    if (members == 0) {
      return false;
    }
    underWay.remove(launch);
    Arrays.fill(ledger, 0);
    for (int left = members; left != 0; left &= left - 1) {
      int watched = Integer.numberOfTrailingZeros(left);
      add(
          launch.step(),
          watched,
          launch.iteration(),
          launch.startPs(),
          nowPs,
          soloPs,
          launch.bytes());
    }
    return true;
  }

  /** Sends all that has finished, and what has not. */
  void report() {
    flush();
    InFlightOperations copy = copiesOfUnderWay.claim();
    if (copy != null) {
      copy.copyFrom(underWay);
      copiesOfUnderWay.send(copy);
    }
  }

  void iterationEnded() {
    flush();
    iterationsEnded++;
  }

  void flush() {
    if (open != null) {
      batches.send(open);
      open = null;
    }
  }

  /** Takes the operation's losses from {@link #ledger}. */
  private void add(
      Step step, int watched, int iteration, long startPs, long endPs, double soloPs, long bytes) {
    OperationBatch batch = open;
    if (batch == null) {
      batch = batches.claim();
      if (batch == null) {
        dropped++;
        return;
      }
      batch.rows = 0;
      batch.iterationsEnded = iterationsEnded;
      open = batch;
    }
    long[] cells = batch.cells;
    int row = batch.rows++ * OperationBatch.WIDTH;
    cells[row + OperationBatch.STEP] = step.index();
    cells[row + OperationBatch.WATCHED_RANK] = watched;
    cells[row + OperationBatch.ITERATION] = iteration;
    cells[row + OperationBatch.START_PS] = startPs;
    cells[row + OperationBatch.END_PS] = endPs;
    cells[row + OperationBatch.SOLO_PS] = (long) Math.rint(soloPs);
    cells[row + OperationBatch.BYTES] = bytes;
    for (int resource = 0; resource < Ledger.COMPUTE; resource++) {
      cells[row + OperationBatch.LOST_PS + resource] = (long) Math.rint(ledger[resource]);
    }
    if (batch.rows == OperationBatch.ROWS) {
      flush();
    }
  }
}
