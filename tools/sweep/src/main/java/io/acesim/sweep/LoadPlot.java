package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Names;
import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.Units;
import io.acesim.core.probe.Probes;
import io.acesim.report.Figure;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.RunObserver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** How busy rank 0's components are for each owner, through the time that a result covers. */
final class LoadPlot implements RunObserver {
  private static final int BINS = 125;
  private static final int READINGS_PER_BIN = 50;

  private record Line(String component, Traffic owner) {}

  private final List<Line> lines = new ArrayList<>();
  private final double spacingPs;
  private final List<List<Probes.Load>> loads = new ArrayList<>();

  /** By time, how long each line's component has been busy, as the mean over its instances. */
  private final TreeMap<Double, double[]> readings = new TreeMap<>();

  private LoadPlot(List<String> components, double seconds) {
    for (String component : components) {
      for (Traffic owner : Traffic.values()) {
        lines.add(new Line(component, owner));
      }
    }
    spacingPs = seconds * Time.PS_PER_SECOND / (BINS * READINGS_PER_BIN);
    readings.put(0.0, new double[lines.size()]);
  }

  /** Runs {@code scenario}, which is known to take about {@code seconds}. */
  static Figure of(String title, Scenario scenario, double seconds, List<String> components) {
    var timeline = new LoadPlot(components, seconds);
    Measurement run = ScenarioAccess.run(scenario, timeline).measurement();
    double binPs = run.timePs() / BINS;
    double startPs = Math.max(0, run.endPs() - run.timePs());
    var series = new LinkedHashMap<String, List<Double>>();
    for (int at = 0; at < timeline.lines.size(); at++) {
      var shares = new ArrayList<Double>();
      for (int bin = 0; bin < BINS; bin++) {
        double fromPs = startPs + bin * binPs;
        shares.add((timeline.busyPs(at, fromPs + binPs) - timeline.busyPs(at, fromPs)) / binPs);
      }
      Line line = timeline.lines.get(at);
      series.put(line.component() + ", " + Names.of(line.owner()), shares);
    }
    List<Double> middles =
        IntStream.range(0, BINS).mapToObj(bin -> Time.seconds((bin + 0.5) * binPs)).toList();
    var time =
        new Figure.Axis(
            new Figure.Label("time", "s"),
            middles.stream().map(Units::formatSeconds).toList(),
            middles);
    return new Figure(
        Figure.Kind.LINE, title, time, new Figure.Label("share of the time busy", ""), "", series);
  }

  @Override
  public void started(View run) {
    for (Line line : lines) {
      loads.add(
          run.probes(0).loads().stream()
              .filter(load -> load.component().equals(line.component()))
              .toList());
    }
  }

  @Override
  public void reached(long nowPs) {
    if (nowPs >= readings.lastKey() + spacingPs) {
      read(nowPs);
    }
  }

  @Override
  public void ended(long nowPs) {
    read(nowPs);
  }

  private void read(long nowPs) {
    double[] busyPs = new double[lines.size()];
    Arrays.setAll(
        busyPs,
        at ->
            loads.get(at).stream()
                .mapToDouble(load -> load.busyPs().applyAsDouble(lines.get(at).owner()))
                .average()
                .orElse(0));
    readings.put((double) nowPs, busyPs);
  }

  /** Rates change only at an instant, so a counter is a straight line between two readings. */
  private double busyPs(int line, double atPs) {
    Map.Entry<Double, double[]> before = requireNonNull(readings.floorEntry(atPs));
    Map.Entry<Double, double[]> after = readings.higherEntry(atPs);
    double soFarPs = before.getValue()[line];
    return after == null
        ? soFarPs
        : soFarPs
            + (after.getValue()[line] - soFarPs)
                * (atPs - before.getKey())
                / (after.getKey() - before.getKey());
  }
}
