package io.acesim.telemetry.recording;

import io.acesim.simulator.Result;
import io.acesim.simulator.placement.Step;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The reader's side of a recording: the whole run so far, in bounded memory. */
public final class History {
  private static final int MOST_SPANS = 200_000;

  private SpanLog timeline = new SpanLog(MOST_SPANS);

  /** Tells one run from the next, without keeping its buffers. */
  private int runNumber;

  private final List<RankHistory> ranks = new ArrayList<>();
  private ProgressSample sample = ProgressSample.START;
  private boolean paused;

  /** Zero, and then when each iteration ended. */
  private final List<Long> iterationEdgesPs = new ArrayList<>(List.of(0L));

  private IterationWindow window = IterationWindow.WHOLE;

  History() {}

  public SpanLog timeline() {
    return timeline;
  }

  /** Empty until the run starts. */
  public List<RankHistory> ranks() {
    return Collections.unmodifiableList(ranks);
  }

  /** During the warm-up, that is all there is to show. */
  public IterationWindow window() {
    return warmingUp() ? IterationWindow.WHOLE : window;
  }

  /** When the warm-up ended; zero until it has, or if there is none. */
  public long windowStartPs() {
    return iterationEdgesPs.get(window().first());
  }

  public long windowEndPs() {
    return window().end() == IterationWindow.OPEN
        ? ranks.stream().mapToLong(rank -> rank.counters.timePs()).max().orElse(0)
        : iterationEdgesPs.get(window.end());
  }

  boolean warmingUp() {
    return window.first() >= iterationEdgesPs.size();
  }

  /** Narrows the window to the last iterations, which are a result's. */
  void measured(int periods) {
    int ended = iterationEdgesPs.size() - 1;
    window = new IterationWindow(ended - periods, ended);
  }

  ProgressSample sample() {
    return sample;
  }

  boolean paused() {
    return paused;
  }

  /** Takes all that has been sent. Readings go first, so no operation before them is missing. */
  void drain(RunSampler.Started run) {
    CounterSampler counters = run.counters();
    if (runNumber != run.number()) {
      // The governor has changed the clock, unless this is the first run.
      timeline = runNumber == 0 ? timeline : timeline.successor();
      runNumber = run.number();
      ranks.clear();
      sample = ProgressSample.START;
      iterationEdgesPs.subList(1, iterationEdgesPs.size()).clear();
      window = new IterationWindow(run.warmUpIterations(), IterationWindow.OPEN);
      counters.ranks.forEach(rank -> ranks.add(new RankHistory(rank, run.placement())));
    }
    counters.readings.drain(
        reading -> {
          add(reading, counters.ranks);
          if (reading.endsInterval) {
            counters.intervalTaken();
          }
        });
    counters.operations.batches.drain(batch -> add(batch, run.steps().all()));
    counters.operations.copiesOfUnderWay.drain(this::setUnderWay);
  }

  void setUnderWay(InFlightOperations operations) {
    for (int i = 0; i < ranks.size(); i++) {
      ranks.get(i).underWay = operations.toData(i);
    }
  }

  void add(Reading reading, List<WatchedRank> watched) {
    for (int i = 0; i < ranks.size(); i++) {
      RankHistory rank = ranks.get(i);
      if (reading.cause != Reading.Cause.ASKED && reading.cause != Reading.Cause.PAUSE) {
        rank.counters.addToSeries(reading.timePs, reading.values[i]);
      }
      if (reading.cause != Reading.Cause.GRID) {
        rank.counters.setLatest(reading.timePs, reading.values[i]);
      }
      if (reading.cause == Reading.Cause.ITERATION) {
        rank.counters.endIteration();
      }
      if (reading.endsInterval) {
        rank.takeInterval(reading.timePs, watched.get(i));
      }
    }
    if (reading.cause == Reading.Cause.ITERATION) {
      iterationEdgesPs.add(reading.timePs);
    }
    if (reading.cause != Reading.Cause.GRID) {
      sample = sample.next(reading);
      paused = reading.cause == Reading.Cause.PAUSE;
    }
  }

  /** The first watched rank's time in the window. */
  Result.Breakdown breakdown() {
    return Result.Breakdown.ofLedger(
        part -> ranks.isEmpty() ? 0 : ranks.get(0).counters.ledgerPs(part, window()));
  }

  private void add(OperationBatch batch, List<Step> steps) {
    long[] cells = batch.cells;
    for (int row = 0; row < batch.rows * OperationBatch.WIDTH; row += OperationBatch.WIDTH) {
      Step step = steps.get((int) cells[row + OperationBatch.STEP]);
      RankHistory rank = ranks.get((int) cells[row + OperationBatch.WATCHED_RANK]);
      SpanLog.Track track =
          step.work() instanceof Work.Compute kernel
              ? timeline.stream(rank.rank, kernel.stream())
              : timeline.lane(
                  rank.rank,
                  cells[row + OperationBatch.START_PS],
                  cells[row + OperationBatch.END_PS]);
      var span = new Span(track, step, cells, row);
      timeline.add(span);
      rank.add(batch.iterationsEnded, span);
    }
  }
}
