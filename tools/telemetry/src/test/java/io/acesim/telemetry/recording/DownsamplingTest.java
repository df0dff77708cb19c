package io.acesim.telemetry.recording;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.simulator.placement.Step;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Work;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class DownsamplingTest {
  private static final Step STEP =
      new Step(0, "op", new Work.Delay(0), "all-reduce", 0, 0, 1, Launch.EACH, 0, 1, List.of());

  @Property(seed = "5", tries = 30)
  void aFullTimelineKeepsEveryOperationsTimeAndNoLaneOverlaps(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 3000) int operations) {
    var random = new SplittableRandom(seed);
    var timeline = new SpanLog(200);
    long endPs = 0;
    long busyPs = 0;
    for (int i = 0; i < operations; i++) {
      long[] cells = new long[OperationBatch.WIDTH];
      endPs += random.nextLong(1L << random.nextInt(1, 20));
      long startPs = Math.max(0, endPs - random.nextLong(100_000));
      cells[OperationBatch.START_PS] = startPs;
      cells[OperationBatch.END_PS] = endPs;
      busyPs += endPs - startPs;
      timeline.add(new Span(timeline.lane(0, startPs, endPs), STEP, cells, 0));
    }

    assertThat(timeline.spans()).hasSizeLessThanOrEqualTo(200);
    assertThat(timeline.spans().stream().mapToLong(span -> span.count).sum()).isEqualTo(operations);
    assertThat(timeline.spans().stream().mapToLong(span -> span.busyPs).sum()).isEqualTo(busyPs);
    var freeFromPs = new HashMap<SpanLog.Track, Long>();
    for (Span span : timeline.spans()) {
      assertThat(span.track.overlaps() || span.startPs >= freeFromPs.getOrDefault(span.track, 0L))
          .isTrue();
      freeFromPs.put(span.track, span.endPs);
    }
  }

  @Property(seed = "6", tries = 10)
  void aLongSeriesStaysShortAndKeepsItsArea(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    var series = new Series(List.of(new Series.Line("hbm", "compute")));
    long timePs = 0;
    double busyPs = 0;
    for (int i = 0; i < 20_000; i++) {
      long stepPs = 1 + random.nextLong(1_000_000);
      timePs += stepPs;
      busyPs += stepPs * random.nextDouble();
      series.add(timePs, new double[] {busyPs});
    }

    assertThat(series.intervals()).isBetween(1000, 2048);
    assertThat(series.startPs(0)).isZero();
    assertThat(series.startPs(series.intervals())).isEqualTo(timePs);
    // Shares are rounded to four places.
    assertThat(RecordingTest.area(series, 0)).isCloseTo(busyPs, within(5e-5 * timePs));
  }
}
