package io.acesim.simulator;

import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.core.Bound;
import io.acesim.core.ChipResource;
import io.acesim.core.ContentionCause;
import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.input.Documents;
import io.acesim.core.output.RelativePaths;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.cost.Cost;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.replay.Replay;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.Tally;
import io.acesim.simulator.sampled.Sampling;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** What a run took, and where the time went. It covers one iteration of a workload that repeats. */
public final class Result {
  /**
   * The time of the rank that finished last, in seconds. The parts sum to {@link #seconds}.
   *
   * @param compute what its kernels would take with no communication and nothing reserved for it
   * @param contention the extra they took because communication held or had reserved each resource
   * @param exposedCommunication while nothing computed and a collective or send was outstanding
   */
  public record Breakdown(
      double compute,
      Map<ChipResource, Double> contention,
      double exposedCommunication,
      double idle) {
    /** Internal: from the totals of a {@link Ledger}, in picoseconds by their place in it. */
    public static Breakdown ofLedger(IntToDoubleFunction totalPs) {
      IntToDoubleFunction seconds = place -> Time.seconds(totalPs.applyAsDouble(place));
      var contention = new EnumMap<ChipResource, Double>(ChipResource.class);
      for (ChipResource resource : ChipResource.values()) {
        contention.put(resource, seconds.applyAsDouble(resource.ordinal()));
      }
      return new Breakdown(
          seconds.applyAsDouble(Ledger.COMPUTE),
          contention,
          seconds.applyAsDouble(Ledger.EXPOSED),
          seconds.applyAsDouble(Ledger.IDLE));
    }

    /** The time that communication added to kernels, on all resources together. */
    public double totalContention() {
      return contention.values().stream().mapToDouble(Double::doubleValue).sum();
    }
  }

  /** Payload bytes, as the mean over ranks. */
  public record BytesPerRank(
      double hbmCompute,
      double hbmCommunicationRead,
      double hbmCommunicationWrite,
      double fabricSent) {}

  /**
   * The collectives of one kind, summed on a rank, as the mean over ranks.
   *
   * @param seconds from when all members had posted each one to its end, queueing included
   * @param soloSeconds what they would take one by one on an idle machine
   * @param algorithms those that ran any of them
   */
  public record Collectives(
      double count, double bytes, double seconds, double soloSeconds, List<String> algorithms) {}

  /**
   * The shares of the time that a component of the last rank was busy, as the mean over its
   * instances, such as HBM's channels.
   *
   * @param busiest the instance that was busy most, for both owners together
   */
  public record Utilisation(double compute, double communication, double busiest) {}

  /**
   * The last rank's chip, were the run repeated without end.
   *
   * @param meanWatts NaN if its energies are not {@linkplain Cost#known known}
   * @param clockHz of its units, as a mean over time
   * @param limitWatts infinite if it has none
   */
  public record Power(double meanWatts, double clockHz, double limitWatts) {}

  /** Percentiles of so many latencies, in seconds and accurate to 1%. */
  public record Latency(long count, double p50, double p99, double p999) {}

  /** Those that its chips had. */
  final List<Endpoint> endpoints;

  private final Measurement measurement;
  private final Optional<Replay> replay;
  private final int ranks;
  private final int simulatedRanks;
  private final int lastRank;
  private final List<SimulatedRank> rankClasses;
  private final CriticalPath criticalPath;
  private final Cost cost;
  private final Power power;
  private final Folding folding;
  private final Optional<Sampling> sampling;
  private final Optional<ModelFigures> model;
  private final OptionalLong memoryBytes;
  private final List<String> notes;
  private final Map<String, Object> scenario;
  private final double wallSeconds;

  Result(
      Measurement measurement,
      Optional<Replay> replay,
      Placement placement,
      RankLedgers ledgers,
      Cost cost,
      double clockHz,
      Optional<ModelFigures> model,
      OptionalLong memoryBytes,
      Folding folding,
      Optional<Sampling> sampling,
      List<String> notes,
      Map<String, Object> scenario,
      double wallSeconds) {
    this.measurement = measurement;
    this.model = model;
    this.memoryBytes = memoryBytes;
    this.replay = replay;
    this.folding = folding;
    this.sampling = sampling;
    this.notes = List.copyOf(notes);
    this.scenario = scenario;
    this.wallSeconds = wallSeconds;
    ranks = placement.machine().ranks();
    endpoints =
        placement.machine().classes().stream()
            .flatMap(each -> each.chip().endpoints().fitted().stream())
            .distinct()
            .toList();
    simulatedRanks = placement.ranks();
    lastRank = placement.machineRank(measurement.lastRank());
    rankClasses = ledgers.ranks();
    criticalPath = ledgers.criticalPath();
    this.cost = cost;
    power =
        new Power(
            seconds() == 0 && cost.known() ? 0 : cost.energy().total() / seconds(),
            clockHz,
            placement.chip(measurement.lastRank()).power().limitWatts());
  }

  /** How many ranks the machine has. */
  public int ranks() {
    return ranks;
  }

  /** The classes that folding sorted the ranks into; all of them when nothing was folded. */
  public int simulatedRanks() {
    return simulatedRanks;
  }

  /** What was folded or reused, or why not. */
  public Folding folding() {
    return folding;
  }

  /** What it rests on, if its fidelity is {@code sampled}. */
  public Optional<Sampling> sampling() {
    return sampling;
  }

  /** The simulated time that the workload took. */
  public double seconds() {
    return Time.seconds(measurement.timePs());
  }

  /** What a profiler's trace took on the machine that recorded it. */
  public OptionalDouble recordedSeconds() {
    return replay.flatMap(Replay::check).stream()
        .mapToDouble(check -> check.step().recorded())
        .findFirst();
  }

  /**
   * What the result rests on and how it compares with the recording, if the workload is a trace.
   */
  public Optional<Replay> replay() {
    return replay;
  }

  /** Where the time of the rank that finished last went. */
  public Breakdown breakdown() {
    return Breakdown.ofLedger(measurement.ledgerPs()::get);
  }

  /** The breakdown's compute, in seconds by what bounds each kernel. */
  public Map<Bound, Double> computeBounds() {
    return rankClasses.get(measurement.lastRank()).computeBounds();
  }

  /** One for each simulated rank. */
  public List<SimulatedRank> rankClasses() {
    return rankClasses;
  }

  /** What limits the step, on the ranks that the others wait for. */
  public CriticalPath criticalPath() {
    return criticalPath;
  }

  /** The breakdown's contention, in seconds by cause. */
  public Map<ContentionCause, Double> contentionCauses() {
    var causes = new EnumMap<ContentionCause, Double>(ContentionCause.class);
    for (ContentionCause cause : ContentionCause.values()) {
      causes.put(cause, Time.seconds(Ledger.causePs(measurement.ledgerPs()::get, cause)));
    }
    return causes;
  }

  /** What was moved through HBM and the fabric. */
  public BytesPerRank bytesPerRank() {
    Tally tally = measurement.tally();
    return new BytesPerRank(
        tally.computeBytes() / ranks,
        tally.readBytes() / ranks,
        tally.writeBytes() / ranks,
        tally.sentBytes() / ranks);
  }

  /** By kind, such as {@code all-reduce} or {@code send}. */
  public Map<String, Collectives> collectives() {
    var kinds = new LinkedHashMap<String, Collectives>();
    measurement
        .tally()
        .collectives()
        .forEach(
            (kind, sum) ->
                kinds.put(
                    kind,
                    new Collectives(
                        sum.count() / ranks,
                        sum.bytes() / ranks,
                        Time.seconds(sum.timePs()) / ranks,
                        Time.seconds(sum.soloPs()) / ranks,
                        measurement.tally().algorithms(kind))));
    return kinds;
  }

  /** By component, leaving out those that were never used. */
  public Map<String, Utilisation> utilisation() {
    var components = new LinkedHashMap<String, Utilisation>();
    measurement.loads().stream()
        .collect(
            Collectors.groupingBy(
                Measurement.Busy::component, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (component, instances) -> {
              double allPs = measurement.timePs() * instances.size();
              double busiestPs =
                  instances.stream()
                      .mapToDouble(busy -> busy.computePs() + busy.communicationPs())
                      .max()
                      .orElseThrow();
              if (busiestPs > 0) {
                components.put(
                    component,
                    new Utilisation(
                        instances.stream().mapToDouble(Measurement.Busy::computePs).sum() / allPs,
                        instances.stream().mapToDouble(Measurement.Busy::communicationPs).sum()
                            / allPs,
                        busiestPs / measurement.timePs()));
              }
            });
    return components;
  }

  /**
   * By component and owner, on the last rank, warm-up included. Only the cycle fidelity has any.
   */
  public Map<String, Map<Traffic, Latency>> latencies() {
    var components = new LinkedHashMap<String, Map<Traffic, Latency>>();
    for (Probes.Latency probe : measurement.latencies()) {
      Histogram counts = probe.histogram();
      double seconds = Time.seconds(probe.psPerCount());
      if (counts.getTotalCount() > 0) {
        components
            .computeIfAbsent(probe.component(), unused -> new EnumMap<>(Traffic.class))
            .put(
                probe.owner(),
                new Latency(
                    counts.getTotalCount(),
                    seconds * counts.getValueAtPercentile(50),
                    seconds * counts.getValueAtPercentile(99),
                    seconds * counts.getValueAtPercentile(99.9)));
      }
    }
    return components;
  }

  /** Plugins' counters: an arbiter's on the last rank, and the others as the mean over ranks. */
  public Map<String, Double> counters() {
    var counters = new TreeMap<>(measurement.counters());
    measurement.tally().counters().forEach((name, total) -> counters.put(name, total / ranks));
    return counters;
  }

  /** The area, power and energy of the rank that finished last. */
  public Cost cost() {
    return cost;
  }

  /** What its governor made of the run. */
  public Power power() {
    return power;
  }

  /** Tokens a second, utilisation and memory, if the workload is a transformer. */
  public Optional<ModelFigures> model() {
    return model;
  }

  /** What the fullest rank holds at its peak, if the workload's tensors are known. */
  public OptionalLong memoryBytes() {
    return memoryBytes;
  }

  /** Internal: the raw figures behind this. */
  public Measurement measurement() {
    return measurement;
  }

  /** What bounds the collectives when they run alone, in words; empty if there are none. */
  public Optional<String> collectiveLimit() {
    return measurement.tally().mainLimit();
  }

  /** The part of the last rank's ACE that is nearest its limit; empty for other endpoints. */
  public Optional<EngineLimit> engineLimit() {
    return EngineLimit.of(utilisation());
  }

  /** A few sentences on what limits the run, and on which ranks. */
  public String bottleneck() {
    List<Double> ledgerPs = measurement.ledgersPs().get(rankClasses.indexOf(criticalPath.rank()));
    String usual =
        Bottleneck.verdict(
            seconds(),
            criticalPath,
            rankClasses,
            Time.seconds(Ledger.causePs(ledgerPs::get, ContentionCause.CLOCK)));
    return replay.map(trace -> trace.verdict(usual)).orElse(usual);
  }

  /** What was skipped, approximated or assumed. */
  public List<String> notes() {
    return notes;
  }

  /** The fields of {@code result.json}, as maps, lists, strings and numbers. */
  public Map<String, Object> toData() {
    return ResultData.of(this, lastRank, scenario, wallSeconds);
  }

  /**
   * The text of {@code result.json}, which names files by absolute paths and so runs from anywhere.
   */
  public String toJson() {
    return Documents.json(toData());
  }

  /** The same for sharing: it names files from the {@code folder} that it will be saved in. */
  public String toJson(Path folder) {
    return Documents.json(RelativePaths.in(toData(), folder));
  }
}
