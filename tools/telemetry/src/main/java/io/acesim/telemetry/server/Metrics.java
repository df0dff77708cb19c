package io.acesim.telemetry.server;

import io.acesim.core.Names;
import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.simulator.run.Ledger;
import io.acesim.telemetry.recording.History;
import io.acesim.telemetry.recording.IterationWindow;
import io.acesim.telemetry.recording.LatencyLog;
import io.acesim.telemetry.recording.ProgressSample;
import io.acesim.telemetry.recording.RankCounters;
import io.acesim.telemetry.recording.RankHistory;
import io.acesim.telemetry.recording.Status;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** One scrape of the runs that this process simulates, in Prometheus's text format. */
final class Metrics {
  static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  /** A name is its constant's in lower case, after {@code acesim_}; counters end in "total". */
  private enum Metric {
    VIEWERS("Open event streams."),
    SKIPPED_EVENTS_TOTAL("Events that a slow viewer missed."),
    RUN_STATE("1 for the state that a run is in."),
    SIMULATED_SECONDS("The simulated clock."),
    PROGRESS_RATIO("An estimate of the share of the run that is done."),
    SPEED_RATIO("Simulated seconds in a wall second."),
    EVENTS_TOTAL("Events simulated."),
    DROPPED_TOTAL("Readings and operations that were not recorded."),
    STEP_SECONDS("The result: the time of one step."),
    TIME_SECONDS_TOTAL("A rank's simulated time, by where it went."),
    BUSY_SECONDS_TOTAL("Simulated time that a component was busy, as the mean of its instances."),
    UTILISATION_RATIO(
        "The share of the latest interval that a component was busy, as the mean of its instances."),
    QUEUE_FILL_RATIO("How full the fullest instance of a queue or store is."),
    LATENCY_SECONDS("Latency percentiles over the run so far.");

    final String help;

    Metric(String help) {
      this.help = help;
    }
  }

  private static final List<Integer> PERCENTILES = List.of(50, 90, 99, 100);

  private final Map<Metric, Map<Labels, Double>> values = new EnumMap<>(Metric.class);

  private Metrics() {}

  static String of(RunRegistry registry, EventStream stream) {
    var metrics = new Metrics();
    metrics.put(Metric.VIEWERS, Labels.EMPTY, stream.viewers());
    metrics.put(Metric.SKIPPED_EVENTS_TOTAL, Labels.EMPTY, (double) stream.skipped());
    registry
        .allLive()
        .forEach(
            (id, live) -> {
              Labels run = Labels.of("run", id.toString(), "name", live.recording.name());
              metrics.add(run, live.recording.status());
              live.recording.read(history -> metrics.add(run, history));
            });
    return metrics.text();
  }

  private void add(Labels run, Status status) {
    for (Status.State state : Status.State.values()) {
      put(Metric.RUN_STATE, run.add("state", Names.of(state)), state == status.state() ? 1 : 0);
    }
    ProgressSample sample = status.sample();
    put(Metric.SIMULATED_SECONDS, run, sample.seconds());
    put(Metric.PROGRESS_RATIO, run, status.progress());
    put(Metric.SPEED_RATIO, run, sample.speed());
    put(Metric.EVENTS_TOTAL, run, (double) sample.events());
    put(Metric.DROPPED_TOTAL, run.add("what", "readings"), (double) sample.droppedReadings());
    put(Metric.DROPPED_TOTAL, run.add("what", "operations"), (double) sample.droppedOperations());
    status.stepSeconds().ifPresent(seconds -> put(Metric.STEP_SECONDS, run, seconds));
  }

  private Metrics add(Labels run, History history) {
    for (RankHistory watched : history.ranks()) {
      Labels rank = run.add("rank", Integer.toString(watched.rank));
      for (int part = 0; part < Ledger.PARTS; part++) {
        put(
            Metric.TIME_SECONDS_TOTAL,
            rank.add("part", RankCounters.LEDGER_PARTS.get(part)),
            Time.seconds(watched.counters.ledgerPs(part, IterationWindow.WHOLE)));
      }
      watched.counters.loads(IterationWindow.WHOLE).stream()
          .collect(Collectors.groupingBy(load -> owned(rank, load.component(), load.owner())))
          .forEach(
              (labels, instances) -> {
                put(
                    Metric.BUSY_SECONDS_TOTAL,
                    labels,
                    Time.seconds(mean(instances, RankCounters.Load::busyPs)));
                put(Metric.UTILISATION_RATIO, labels, mean(instances, RankCounters.Load::recent));
              });
      for (RankCounters.Queue queue : watched.counters.queues(IterationWindow.WHOLE)) {
        put(Metric.QUEUE_FILL_RATIO, rank.add("component", queue.component()), queue.now());
      }
      for (LatencyLog log : watched.latencies()) {
        for (int percentile : PERCENTILES) {
          put(
              Metric.LATENCY_SECONDS,
              owned(rank, log.component, log.owner).add("percentile", Integer.toString(percentile)),
              log.seconds(percentile / 100.0));
        }
      }
    }
    return this;
  }

  private static Labels owned(Labels rank, String component, Traffic owner) {
    return rank.add("component", component).add("owner", Names.of(owner));
  }

  private static double mean(
      List<RankCounters.Load> loads, ToDoubleFunction<RankCounters.Load> value) {
    return loads.stream().mapToDouble(value).average().orElse(0);
  }

  /** Keeps the largest of several values with the same labels. */
  private void put(Metric metric, Labels labels, double value) {
    values
        .computeIfAbsent(metric, unused -> new HashMap<>())
        .merge(labels, Math.max(0, value), Math::max);
  }

  private String text() {
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    values.forEach(
        (metric, points) -> {
          String name = "acesim_" + metric.name().toLowerCase(Locale.ROOT);
          if (name.endsWith("_total")) {
            var counter =
                CounterSnapshot.builder().name(name.replace("_total", "")).help(metric.help);
            points.forEach(
                (labels, value) ->
                    counter.dataPoint(
                        CounterSnapshot.CounterDataPointSnapshot.builder()
                            .labels(labels)
                            .value(value)
                            .build()));
            all.metricSnapshot(counter.build());
          } else {
            var gauge = GaugeSnapshot.builder().name(name).help(metric.help);
            points.forEach(
                (labels, value) ->
                    gauge.dataPoint(
                        GaugeSnapshot.GaugeDataPointSnapshot.builder()
                            .labels(labels)
                            .value(value)
                            .build()));
            all.metricSnapshot(gauge.build());
          }
        });
    var bytes = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(bytes, all.build());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(StandardCharsets.UTF_8);
  }
}
