package io.acesim.telemetry.recording;

import io.acesim.core.ChipResource;
import io.acesim.core.Names;
import io.acesim.core.Traffic;
import io.acesim.core.probe.Probes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One rank's loads, queues and ledger: their latest values, and their course over the run. */
public final class RankCounters {
  /** The series' component for the ledger, whose parts are {@link #LEDGER_PARTS}. */
  static final String TIME = "time";

  /** In the order of {@link Ledger}. */
  public static final List<String> LEDGER_PARTS =
      Stream.concat(
              Names.all(ChipResource.class).stream(),
              Stream.of("compute", "exposed_communication", "idle"))
          .toList();

  /**
   * One instance's use by one owner.
   *
   * @param busyPs in one step of a window
   * @param share of the window
   * @param recent the share of the time between the last two looks at the run
   */
  public record Load(
      String component, int instance, Traffic owner, double busyPs, double share, double recent) {}

  /** How full a queue or store is, as shares of its capacity. Mean and peak are of the readings. */
  public record Queue(
      String component, int instance, double capacity, double now, double mean, double peak) {}

  /** A probe without its counter, which would keep the whole simulation in memory after its end. */
  private record Label(String component, int instance, double capacity) {}

  /** The counters at an instant, with each level's peak since the iteration before ended. */
  private static final class Totals {
    final long timePs;
    final long fillUntilPs;
    final double[] values;
    final double[] fillPs;
    final double[] peaks;

    Totals(RankCounters now) {
      timePs = now.latestPs;
      fillUntilPs = now.fillUntilPs;
      values = now.latest;
      fillPs = now.fillPs.clone();
      peaks = now.peaks.clone();
    }
  }

  /** At the start, and at the end of each iteration. */
  private final List<Totals> edges = new ArrayList<>();

  private final List<Label> loadLabels = new ArrayList<>();
  private final List<Label> levelLabels = new ArrayList<>();
  private final int firstLevel;
  private final Series series;

  /** The line that each value of a reading goes to, and how many values share each line. */
  private final int[] lineOf;

  private final int[] sharers;
  private final double[] fillPs;
  private final double[] peaks;
  private long fillUntilPs;

  private double[] latest;
  private double[] earlier;
  private long latestPs;
  private long earlierPs;

  RankCounters(WatchedRank watched) {
    firstLevel = watched.levelAt(0);
    var all = new ArrayList<Series.Line>();
    LEDGER_PARTS.forEach(part -> all.add(new Series.Line(TIME, part)));
    for (Probes.Load load : watched.loads) {
      loadLabels.add(new Label(load.component(), load.instance(), 1));
      Names.all(Traffic.class).forEach(owner -> all.add(new Series.Line(load.component(), owner)));
    }
    for (Probes.Level level : watched.levels) {
      levelLabels.add(new Label(level.component(), level.instance(), level.capacity()));
      all.add(new Series.Line(level.component(), "fill"));
    }
    series = new Series(all.stream().distinct().toList());
    lineOf = all.stream().mapToInt(series.lines()::indexOf).toArray();
    sharers = new int[series.lines().size()];
    for (int line : lineOf) {
      sharers[line]++;
    }
    fillPs = new double[watched.levels.length];
    peaks = new double[fillPs.length];
    latest = new double[watched.width()];
    earlier = latest;
    edges.add(new Totals(this));
  }

  public Series series() {
    return series;
  }

  /** The instant of the latest values. */
  public long timePs() {
    return latestPs;
  }

  /** Indexed as in {@link Ledger}. */
  public double ledgerPs(int part, IterationWindow window) {
    return end(window).values[part] - edges.get(window.first()).values[part];
  }

  public List<Load> loads(IterationWindow window) {
    Totals from = edges.get(window.first());
    Totals to = end(window);
    var loads = new ArrayList<Load>();
    for (int i = 0; i < loadLabels.size(); i++) {
      for (Traffic owner : Traffic.values()) {
        int at = WatchedRank.loadAt(i, owner);
        double busyPs = to.values[at] - from.values[at];
        double recent = (latest[at] - earlier[at]) / Math.max(1, latestPs - earlierPs);
        Label probe = loadLabels.get(i);
        loads.add(
            new Load(
                probe.component(),
                probe.instance(),
                owner,
                busyPs / window.steps(),
                busyPs / Math.max(1, to.timePs - from.timePs),
                recent));
      }
    }
    return loads;
  }

  public List<Queue> queues(IterationWindow window) {
    Totals from = edges.get(window.first());
    Totals to = end(window);
    var queues = new ArrayList<Queue>();
    for (int i = 0; i < fillPs.length; i++) {
      Label probe = levelLabels.get(i);
      double mean =
          (to.fillPs[i] - from.fillPs[i]) / Math.max(1, to.fillUntilPs - from.fillUntilPs);
      double peak = Math.max(fill(to.values, i), to.peaks[i]);
      for (int edge = window.first() + 1; edge < Math.min(window.end(), edges.size()); edge++) {
        peak = Math.max(peak, edges.get(edge).peaks[i]);
      }
      queues.add(
          new Queue(
              probe.component(), probe.instance(), probe.capacity(), fill(latest, i), mean, peak));
    }
    return queues;
  }

  /** The latest values are those at the end of an iteration. */
  void endIteration() {
    edges.add(new Totals(this));
    Arrays.fill(peaks, 0);
  }

  private Totals end(IterationWindow window) {
    return window.end() == IterationWindow.OPEN ? new Totals(this) : edges.get(window.end());
  }

  void addToSeries(long timePs, double[] values) {
    double[] totalsPs = new double[sharers.length];
    for (int i = 0; i < fillPs.length; i++) {
      fillPs[i] += fill(values, i) * (timePs - fillUntilPs);
      peaks[i] = Math.max(peaks[i], fill(values, i));
    }
    fillUntilPs = timePs;
    for (int at = 0; at < lineOf.length; at++) {
      double ps = at < firstLevel ? values[at] : fillPs[at - firstLevel];
      totalsPs[lineOf[at]] += ps / sharers[lineOf[at]];
    }
    series.add(timePs, totalsPs);
  }

  void setLatest(long timePs, double[] values) {
    if (timePs > latestPs) {
      earlier = latest;
      earlierPs = latestPs;
    }
    latest = values.clone();
    latestPs = timePs;
  }

  private double fill(double[] values, int level) {
    double capacity = levelLabels.get(level).capacity();
    return capacity > 0 ? values[firstLevel + level] / capacity : 0;
  }
}
