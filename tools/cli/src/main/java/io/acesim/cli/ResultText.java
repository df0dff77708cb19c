package io.acesim.cli;

import io.acesim.core.Bound;
import io.acesim.core.ChipResource;
import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.report.TextTable;
import io.acesim.simulator.ModelFigures;
import io.acesim.simulator.Result;
import io.acesim.simulator.SimulatedRank;
import io.acesim.simulator.cost.Cost;
import io.acesim.simulator.replay.Replay;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** One result, for a person. */
final class ResultText {
  /** A smaller share of the time would be printed as 0.0%. */
  private static final double NEGLIGIBLE = 0.0005;

  private static final int MOST_RANK_ROWS = 16;

  private ResultText() {}

  static String of(Result result) {
    String heading =
        "%s on %s (%s simulated)\n"
            .formatted(
                Units.formatSeconds(result.seconds()),
                result.ranks() == 1 ? "1 rank" : result.ranks() + " ranks",
                result.simulatedRanks());
    return String.join(
            "\n",
            heading + result.replay().map(ResultText::replay).orElse(""),
            time(result),
            bytes(result))
        + result.model().map(model -> model(model, result.ranks())).orElse("")
        + ranks(result)
        + collectives(result)
        + utilisation(result)
        + latencies(result)
        + counters(result)
        + result.sampling().map(SamplingText::of).orElse("")
        + "\n"
        + result.folding().text()
        + "\n"
        + cost(result.cost())
        + power(result.power())
        + "\n"
        + result
            .engineLimit()
            .map(limit -> "ACE's limiting part: " + limit.description() + ".\n")
            .orElse("")
        + result.bottleneck()
        + "\n";
  }

  private static String replay(Replay replay) {
    return replay.kernels().text() + "\n" + replay.check().map(ResultText::check).orElse("");
  }

  private static String check(Replay.Check check) {
    var table =
        new TextTable("lrrr").row("Against the recording", "recorded", "replayed", "differs by");
    check
        .pairs()
        .forEach(
            (name, pair) ->
                table.row(
                    "  " + name,
                    Units.formatSeconds(pair.recorded()),
                    Units.formatSeconds(pair.replayed()),
                    String.format(Locale.ROOT, "%+.1f%%", 100 * pair.error())));
    String waits =
        check.files() == 1
            ? "The recorded collectives include waits for other ranks, whose files would take those out.\n"
            : "Waits among the "
                + check.files()
                + " ranks whose files were read are taken out of both.\n";
    return "\n" + table + (check.collectives().recorded() > 0 ? waits : "");
  }

  private static String time(Result result) {
    Result.Breakdown breakdown = result.breakdown();
    var parts = new LinkedHashMap<String, Double>();
    parts.put("compute", breakdown.compute());
    result
        .computeBounds()
        .forEach(
            (bound, seconds) -> {
              if (seconds >= NEGLIGIBLE * result.seconds()) {
                parts.put(
                    "  " + (bound == Bound.TIMED ? "" : "bound by ") + bound.description(),
                    seconds);
              }
            });
    for (ChipResource resource : ChipResource.values()) {
      parts.put("contention: " + Names.of(resource), breakdown.contention().get(resource));
      result
          .contentionCauses()
          .forEach(
              (cause, seconds) -> {
                // The first cause of each resource is the rest.
                if (cause.resource() == resource
                    && cause.ordinal() != resource.ordinal()
                    && seconds > 0) {
                  parts.put("  of which " + Names.of(cause).replace('-', ' '), seconds);
                }
              });
    }
    parts.put("exposed communication", breakdown.exposedCommunication());
    parts.put("idle", breakdown.idle());
    TimeScale scale = TimeScale.of(result.seconds());
    var table =
        new TextTable("lrr")
            .row(
                result.simulatedRanks() > 1
                    ? "Where the last rank's time went"
                    : "Where the time went",
                scale.unit(),
                "share");
    parts.forEach(
        (name, seconds) ->
            table.row(
                "  " + name,
                scale.cell(seconds),
                percent(seconds == 0 ? 0 : seconds / result.seconds())));
    return table.toString();
  }

  private static String bytes(Result result) {
    Result.BytesPerRank bytes = result.bytesPerRank();
    return new TextTable("lr")
        .row(mean(result, "Bytes"))
        .row("  HBM, computation", Units.formatBytes(bytes.hbmCompute()))
        .row("  HBM, communication reads", Units.formatBytes(bytes.hbmCommunicationRead()))
        .row("  HBM, communication writes", Units.formatBytes(bytes.hbmCommunicationWrite()))
        .row("  sent on the fabric", Units.formatBytes(bytes.fabricSent()))
        .toString();
  }

  private static String mean(Result result, String heading) {
    return heading + (result.simulatedRanks() > 1 ? ", as the mean over ranks" : " on each rank");
  }

  /** Of many, those that wait least for the others, and the one most held up by communication. */
  private static String ranks(Result result) {
    List<SimulatedRank> all = result.rankClasses();
    if (all.size() == 1 || result.seconds() == 0) {
      return "";
    }
    var table =
        new TextTable("lrrrrrrr")
            .row(
                "Simulated ranks",
                "stands for",
                "stage",
                "compute",
                "contention",
                "exposed",
                "idle",
                "waiting");
    SimulatedRank mostExposed =
        Collections.max(
            all, Comparator.comparingDouble(each -> each.breakdown().exposedCommunication()));
    Stream.concat(
            Stream.of(result.criticalPath().rank(), mostExposed),
            all.stream()
                .sorted(
                    Comparator.comparingLong(
                        each -> Math.round(each.waiting() / result.seconds() / NEGLIGIBLE))))
        .distinct()
        .limit(MOST_RANK_ROWS)
        .sorted(Comparator.comparingInt(SimulatedRank::rank))
        .forEach(
            each -> {
              Result.Breakdown time = each.breakdown();
              var cells =
                  new ArrayList<>(
                      List.of(
                          "  rank " + each.rank(),
                          Integer.toString(each.ranks()),
                          each.stage().isPresent()
                              ? Integer.toString(each.stage().getAsInt())
                              : "-"));
              DoubleStream.of(
                      time.compute(),
                      time.totalContention(),
                      time.exposedCommunication(),
                      time.idle(),
                      each.waiting())
                  .forEach(seconds -> cells.add(percent(seconds / result.seconds())));
              table.row(cells);
            });
    int more = all.size() - MOST_RANK_ROWS;
    return "\n" + table + (more > 0 ? "  and " + more + " more, which --json lists\n" : "");
  }

  private static String model(ModelFigures model, int ranks) {
    var rates =
        new TextTable("lr")
            .row("Model")
            .row("  parameters", String.format(Locale.ROOT, "%,d", model.facts().parameters()))
            .row("  tokens a second", String.format(Locale.ROOT, "%,.0f", model.tokensPerSecond()))
            .row(
                "  tokens a second on each rank",
                String.format(Locale.ROOT, "%,.1f", model.tokensPerSecond() / ranks))
            .row("  model FLOPs utilisation (16-bit peak)", percent(model.flopsUtilisation()));
    var memory = new TextTable("lr").row("Memory on the fullest rank");
    model
        .memoryBytes()
        .forEach(
            (part, bytes) -> {
              if (bytes > 0) {
                memory.row("  " + part.replace("kv_", "KV "), Units.formatBytes(bytes));
              }
            });
    memory.row(
        "  in all, of " + Units.formatBytes((double) model.capacityBytes()),
        Units.formatBytes(model.facts().memory().total()));
    return "\n" + rates + "\n" + memory;
  }

  private static String utilisation(Result result) {
    var table =
        new TextTable("lrrr")
            .row(
                result.simulatedRanks() > 1
                    ? "Share of the last rank's time busy"
                    : "Share of the time busy",
                "compute",
                "communication",
                "busiest one");
    result
        .utilisation()
        .forEach(
            (component, shares) ->
                table.row(
                    "  " + component,
                    percent(shares.compute()),
                    percent(shares.communication()),
                    percent(shares.busiest())));
    return result.utilisation().isEmpty() ? "" : "\n" + table;
  }

  private static String latencies(Result result) {
    var table = new TextTable("lrrr").row("Latency", "p50", "p99", "p99.9");
    result
        .latencies()
        .forEach(
            (component, byOwner) ->
                byOwner.forEach(
                    (owner, times) ->
                        table.row(
                            "  " + component + ", " + Names.of(owner),
                            Units.formatSeconds(times.p50()),
                            Units.formatSeconds(times.p99()),
                            Units.formatSeconds(times.p999()))));
    return result.latencies().isEmpty() ? "" : "\n" + table;
  }

  private static String counters(Result result) {
    var table = new TextTable("lr").row("Plugins' counters");
    result
        .counters()
        .forEach(
            (name, count) ->
                table.row("  " + name, TextTable.fixed(count, count % 1 == 0 ? 0 : 2)));
    return result.counters().isEmpty() ? "" : "\n" + table;
  }

  private static String cost(Cost cost) {
    if (!cost.known()) {
      return "";
    }
    Cost.Energy energy = cost.energy();
    String engine =
        cost.engineAreaMm2() == 0
            ? ""
            : "; the engine takes %s mm2 and %s W"
                .formatted(
                    TextTable.fixed(cost.engineAreaMm2(), 2),
                    TextTable.fixed(cost.engineWatts(), 2));
    return "\nOn %s: about %s a rank%s.\n"
        .formatted(cost.basis(), Units.formatJoules(energy.total()), engine);
  }

  private static String power(Result.Power power) {
    return Double.isFinite(power.limitWatts())
        ? "It draws %s of its limit of %s, at a mean clock of %s.\n"
            .formatted(
                Units.formatWatts(Math.rint(power.meanWatts())),
                Units.formatWatts(power.limitWatts()),
                Units.formatHertz(power.clockHz()))
        : "";
  }

  private static String percent(double share) {
    return share == 0 ? "-" : TextTable.percent(share);
  }

  private static String collectives(Result result) {
    if (result.collectives().isEmpty()) {
      return "";
    }
    var table =
        new TextTable("lrrrrl")
            .row(mean(result, "Collectives"), "count", "size", "took", "alone", "algorithm");
    result
        .collectives()
        .forEach(
            (kind, sum) ->
                table.row(
                    "  " + kind,
                    TextTable.fixed(sum.count(), sum.count() % 1 == 0 ? 0 : 2),
                    Units.formatBytes(sum.bytes()),
                    Units.formatSeconds(sum.seconds()),
                    Units.formatSeconds(sum.soloSeconds()),
                    String.join(", ", sum.algorithms())));
    return "\n" + table;
  }
}
