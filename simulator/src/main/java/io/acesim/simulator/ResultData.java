package io.acesim.simulator;

import io.acesim.core.Bound;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.simulator.scenario.Resolved;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Lays a result out as {@code result.json} holds it. */
final class ResultData {
  private ResultData() {}

  static Map<String, Object> of(
      Result result, int lastRank, Map<String, Object> scenario, double wallSeconds) {

    var causes = new LinkedHashMap<String, Object>();
    result
        .contentionCauses()
        .forEach((cause, seconds) -> causes.put(cause.name().toLowerCase(Locale.ROOT), seconds));
    var collectives = new LinkedHashMap<String, Object>();
    result
        .collectives()
        .forEach(
            (kind, sum) ->
                collectives.put(
                    kind,
                    Documents.map(
                        "count",
                        number(sum.count()),
                        "bytes",
                        number(sum.bytes()),
                        "time_s",
                        sum.seconds(),
                        "solo_s",
                        sum.soloSeconds(),
                        "algorithms",
                        sum.algorithms())));
    var utilisation = new LinkedHashMap<String, Object>();
    result
        .utilisation()
        .forEach(
            (component, shares) ->
                utilisation.put(
                    component,
                    Documents.map(
                        "compute",
                        shares.compute(),
                        "communication",
                        shares.communication(),
                        "busiest",
                        shares.busiest())));
    Result.BytesPerRank bytes = result.bytesPerRank();
    Map<String, Object> data =
        Documents.map(
            "schema",
            Resolved.SCHEMA,
            "version",
            Catalog.version(),
            "ranks",
            result.ranks(),
            "time_s",
            result.seconds(),
            "breakdown_s",
            breakdown(result.breakdown()),
            "compute_bounds_s",
            byBound(result.computeBounds()),
            "contention_causes_s",
            causes,
            "bytes_per_rank",
            Documents.map(
                "hbm_compute", number(bytes.hbmCompute()),
                "hbm_communication_read", number(bytes.hbmCommunicationRead()),
                "hbm_communication_write", number(bytes.hbmCommunicationWrite()),
                "fabric_sent", number(bytes.fabricSent())),
            "collectives",
            collectives,
            "utilisation",
            utilisation,
            "latency_s",
            latencies(result),
            "counters",
            result.counters(),
            "cost",
            result.cost().toData(),
            "power",
            power(result.power()),
            "bottleneck",
            result.bottleneck(),
            "critical_path",
            result.criticalPath().toData(),
            "last_rank",
            lastRank,
            "simulated_ranks",
            result.simulatedRanks(),
            "rank_classes",
            result.rankClasses().stream().map(SimulatedRank::toData).toList(),
            "folding",
            result.folding().toData(),
            "timed_compute_share",
            result.measurement().tally().timedShare(),
            "notes",
            result.notes(),
            "scenario",
            scenario,
            "host",
            Documents.map("wall_s", wallSeconds, "events", result.measurement().events()));
    result.collectiveLimit().ifPresent(limit -> data.put("collective_limit", limit));
    result.engineLimit().ifPresent(limit -> data.put("engine_limit", limit.toData()));
    result.memoryBytes().ifPresent(peak -> data.put("memory_bytes", peak));
    result.sampling().ifPresent(sampling -> data.put("sampling", sampling.toData()));
    result.model().ifPresent(figures -> data.put("model", figures.toData()));
    result.recordedSeconds().ifPresent(seconds -> data.put("recorded_s", seconds));
    result.replay().ifPresent(replay -> data.put("replay", replay.toData()));
    return data;
  }

  static Map<String, Object> breakdown(Result.Breakdown time) {
    var contention = new LinkedHashMap<String, Object>();
    time.contention().forEach((resource, seconds) -> contention.put(Names.of(resource), seconds));
    return Documents.map(
        "compute",
        time.compute(),
        "contention",
        contention,
        "exposed_communication",
        time.exposedCommunication(),
        "idle",
        time.idle());
  }

  static Map<String, Object> byBound(Map<Bound, Double> figures) {
    var data = new LinkedHashMap<String, Object>();
    figures.forEach((bound, figure) -> data.put(bound.key(), figure));
    return data;
  }

  private static Map<String, Object> power(Result.Power power) {
    var data = new LinkedHashMap<String, Object>();
    if (!Double.isNaN(power.meanWatts())) {
      data.put("mean_w", power.meanWatts());
    }
    data.put("clock_hz", power.clockHz());
    if (Double.isFinite(power.limitWatts())) {
      data.put("limit_w", power.limitWatts());
    }
    return data;
  }

  private static Map<String, Object> latencies(Result result) {
    var components = new LinkedHashMap<String, Object>();
    result
        .latencies()
        .forEach(
            (component, byOwner) -> {
              var owners = new LinkedHashMap<String, Object>();
              byOwner.forEach(
                  (owner, times) ->
                      owners.put(
                          Names.of(owner),
                          Documents.map(
                              "count",
                              times.count(),
                              "p50",
                              times.p50(),
                              "p99",
                              times.p99(),
                              "p99.9",
                              times.p999())));
              components.put(component, owners);
            });
    return components;
  }

  /** A mean of counts, as a whole number where it is one but for rounding. */
  private static Number number(double value) {
    if (value < 1e18 && Math.abs(value - Math.rint(value)) <= 1e-12 * value) {
      return Math.round(value);
    }
    return value;
  }
}
