package io.acesim.simulator;

import io.acesim.core.Bound;
import io.acesim.core.ContentionCause;
import io.acesim.core.Time;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.Limit;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.SharedLinks;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the critical path from every rank's ledger. It runs along the rank that waits least for the
 * others, and once that has finished, through what the later ranks spend more time on. It rests on
 * totals alone, so reusing repeated work does not move it.
 */
final class RankLedgers {
  /** Times that differ by less than this share of the step are equal. */
  private static final double NOISE = 1e-4;

  private static final List<Bound> ON_UNITS = List.of(Bound.MATRIX, Bound.VECTOR, Bound.UNIT_PORTS);

  /** Time that a simulated rank spends on a bound. */
  private record Spent(int rank, Bound bound, double seconds) {}

  private final Measurement run;
  private final Placement placement;
  private final Steps steps;
  private final SharedLinks links;
  private final double stepSeconds;
  private final List<SimulatedRank> ranks;

  /** By simulated rank and bound, all its time but that of waiting for others. */
  private final double[][] ownSeconds;

  /** {@code placement} has its chips at the clocks of the run. */
  RankLedgers(Measurement run, Placement placement, Steps steps, int stages) {
    this.run = run;
    this.placement = placement;
    this.steps = steps;
    links = new SharedLinks(placement);
    stepSeconds = Time.seconds(run.timePs());
    ranks =
        IntStream.range(0, placement.ranks())
            .mapToObj(rank -> SimulatedRank.of(rank, run.ledgersPs().get(rank), placement, stages))
            .toList();
    ownSeconds = IntStream.range(0, ranks.size()).mapToObj(this::own).toArray(double[][]::new);
  }

  List<SimulatedRank> ranks() {
    return ranks;
  }

  CriticalPath criticalPath() {
    int busiest = most(rank -> -ranks.get(rank).waiting());
    double waiting = ranks.get(busiest).waiting();
    double tailSeconds = Math.min(waiting, finishedSeconds(busiest));
    var parts = new ArrayList<CriticalPath.Cause>();
    for (Spent later : excesses(busiest)) {
      double own = ownSeconds[busiest][later.bound().ordinal()];
      double added = Math.max(0, Math.min(tailSeconds, later.seconds()));
      tailSeconds -= added;
      waiting -= added;
      if (own + added > 0) {
        parts.add(cause(added > own ? later.rank() : busiest, later.bound(), own + added));
      }
    }
    parts.sort(Comparator.comparingDouble(part -> -part.seconds()));
    // Doubling a resource saves half of its time, but doubling the power limit saves all of its.
    for (int at = 1; at < parts.size(); at++) {
      if (parts.get(at).bound() == Bound.POWER
          && 2 * parts.get(at).seconds() > parts.get(0).seconds()) {
        parts.add(0, parts.remove(at));
      }
    }
    int listed = Bound.LISTED_LINKS.ordinal();
    int slowest = most(rank -> ownSeconds[rank][listed]);
    Optional<CriticalPath.Cause> slowLink =
        Optional.of(cause(slowest, Bound.LISTED_LINKS, ownSeconds[slowest][listed]))
            .filter(link -> link.seconds() > 0)
            .filter(link -> parts.stream().noneMatch(part -> part.words().equals(link.words())));
    return new CriticalPath(ranks.get(busiest), List.copyOf(parts), Math.max(0, waiting), slowLink);
  }

  /** For each bound, the most that a rank spends on it beyond {@code busiest} and its own slack. */
  private List<Spent> excesses(int busiest) {
    return Stream.of(Bound.values())
        .map(
            bound -> {
              IntToDoubleFunction excess =
                  rank ->
                      ownSeconds[rank][bound.ordinal()]
                          - ownSeconds[busiest][bound.ordinal()]
                          - finishedSeconds(rank);
              int rank = most(excess);
              return new Spent(rank, bound, excess.applyAsDouble(rank));
            })
        .sorted(Comparator.comparingDouble(Spent::seconds).reversed())
        .toList();
  }

  /** The first rank that has the most, but for rounding. */
  private int most(IntToDoubleFunction seconds) {
    double most = IntStream.range(0, ranks.size()).mapToDouble(seconds).max().orElseThrow();
    return IntStream.range(0, ranks.size())
        .filter(rank -> seconds.applyAsDouble(rank) >= most - NOISE * stepSeconds)
        .findFirst()
        .orElseThrow();
  }

  private double finishedSeconds(int rank) {
    return Time.seconds(run.ledgersPs().get(rank).get(Ledger.FINISHED));
  }

  private double[] own(int rank) {
    List<Double> ledgerPs = run.ledgersPs().get(rank);
    double[] seconds = new double[Bound.values().length];
    ranks.get(rank).computeBounds().forEach((bound, own) -> seconds[bound.ordinal()] = own);
    double unitSeconds = ON_UNITS.stream().mapToDouble(bound -> seconds[bound.ordinal()]).sum();
    double unitsLost = 0;
    for (ContentionCause cause : ContentionCause.values()) {
      double lost = Time.seconds(Ledger.causePs(ledgerPs::get, cause));
      Bound bound = boundOf(cause);
      if (bound == Bound.MATRIX && unitSeconds > 0) {
        unitsLost += lost;
      } else {
        seconds[bound.ordinal()] += lost;
      }
    }
    Chip chip = placement.chip(rank);
    for (Bound bound : unitSeconds > 0 ? ON_UNITS : List.<Bound>of()) {
      double all = seconds[bound.ordinal()] * (1 + unitsLost / unitSeconds);
      double clockShare =
          chip.compute().clockHz()
              / chip.power().mostHz()
              * (bound == Bound.MATRIX ? chip.compute().matrix().clockShare() : 1);
      seconds[bound.ordinal()] = all * clockShare;
      seconds[Bound.POWER.ordinal()] += all * (1 - clockShare);
    }
    for (Bound bound : Bound.values()) {
      seconds[bound.ordinal()] += Time.seconds(ledgerPs.get(Ledger.WAIT_BOUNDS + bound.ordinal()));
    }
    return seconds;
  }

  /** What there would have to be more of, for a kernel to lose less. */
  private static Bound boundOf(ContentionCause cause) {
    return switch (cause) {
      case UNITS, CLOCK -> Bound.MATRIX;
      case CACHE_BANDWIDTH -> Bound.CACHE;
      case NOC_BANDWIDTH -> Bound.NOC;
      case DIE_LINKS -> Bound.DIE_LINKS;
      case HBM_BANDWIDTH, EVICTION -> Bound.HBM;
    };
  }

  private CriticalPath.Cause cause(int rank, Bound bound, double seconds) {
    Optional<String> words =
        switch (bound) {
          case FABRIC, NETWORK, LISTED_LINKS ->
              seconds > 0 ? busiestLink(rank, bound) : Optional.empty();
          case ENDPOINT -> run.tally().mainLimit(bound::equals);
          default -> Optional.empty();
        };
    return new CriticalPath.Cause(bound, words.orElse(bound.description()), seconds);
  }

  /** Of the links of one kind, that which paces the rank's collectives for longest. */
  private Optional<String> busiestLink(int rank, Bound kind) {
    var psByLink = new TreeMap<String, Double>();
    for (Step step : steps.all()) {
      if (step.work() instanceof Work.Collective work && placement.runs(rank, step)) {
        Footprint.Charge charge = links.busiest(step, placement.team(step, rank));
        if (charge.psPerByte() > 0) {
          Limit link = Limit.of(placement.machine().fabric(), charge.link());
          double bytes = (double) work.bytes() / step.chunks() * step.instances();
          if (link.bound() == kind) {
            psByLink.merge(link.words(), bytes * charge.psPerByte(), Double::sum);
          }
        }
      }
    }
    return psByLink.entrySet().stream().max(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
  }
}
