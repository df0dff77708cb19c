package io.acesim.simulator;

import io.acesim.core.Bound;
import io.acesim.core.ContentionCause;
import io.acesim.core.Time;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Step;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Ledger;
import io.acesim.simulator.run.Limit;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.SharedLinks;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the critical path from every rank's ledger. It runs along the rank that waits least for the
 * others, and once that has finished, through what later ranks spend more time on. Whether other
 * ranks have the slack for a slow link or send, no total shows; the step is then timed without it.
 * Nothing rests on the order of events, so reusing repeated work moves no figure.
 */
final class RankLedgers {
  /** Times that differ by less than this share of the step are equal. */
  private static final double NOISE = 0.002;

  /** Waits for a listed link that are worth another run, as a share of the step. */
  private static final double NOTABLE_LINK = 0.01;

  /** The same for sends, beyond the busiest rank's own. */
  private static final double NOTABLE_SENDS = 0.05;

  private static final List<Bound> ON_UNITS = List.of(Bound.MATRIX, Bound.VECTOR, Bound.UNIT_PORTS);

  /** Time that a simulated rank spends on a bound. */
  private record Spent(int rank, Bound bound, double seconds) {}

  private final Measurement run;
  private final Placement placement;
  private final Steps steps;
  private final CollectivePolicy policy;
  private final boolean atFlow;
  private final SharedLinks links;
  private final double stepSeconds;
  private final List<SimulatedRank> ranks;

  /** By simulated rank and bound, all its time but its {@link SimulatedRank#waiting}. */
  private final double[][] ownSeconds;

  /** {@code placement} has its chips at the clocks of the run. */
  RankLedgers(
      Measurement run,
      Placement placement,
      Steps steps,
      CollectivePolicy policy,
      boolean atFlow,
      int stages) {
    this.policy = policy;
    this.atFlow = atFlow;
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
    double[] seconds = ownSeconds[busiest].clone();
    // By bound, the rank that has most of its time, whose links are named.
    int[] named = new int[seconds.length];
    Arrays.fill(named, busiest);
    var awaited = new ArrayList<>(List.of(listedLinks(busiest)));
    awaited.addAll(sends(busiest));
    double tailSeconds = finishedSeconds(busiest);
    for (Spent later : excesses(busiest)) {
      double added = Math.max(0, Math.min(tailSeconds, later.seconds()));
      tailSeconds -= added;
      awaited.add(new Spent(later.rank(), later.bound(), added));
    }
    for (Spent other : awaited) {
      int at = other.bound().ordinal();
      double added = Math.min(waiting, other.seconds());
      named[at] = added > seconds[at] ? other.rank() : named[at];
      seconds[at] += added;
      waiting -= added;
    }
    var parts = new ArrayList<CriticalPath.Cause>();
    for (Bound bound : Bound.values()) {
      if (seconds[bound.ordinal()] > 0) {
        parts.add(cause(named[bound.ordinal()], bound, seconds[bound.ordinal()]));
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
    return new CriticalPath(ranks.get(busiest), List.copyOf(parts), waiting);
  }

  /** What the links with a bandwidth of their own cost the step. */
  private Spent listedLinks(int busiest) {
    Bound listed = Bound.LISTED_LINKS;
    IntToDoubleFunction stalled =
        rank ->
            stalledSeconds(rank, Ledger.WAIT_BOUNDS, listed)
                + stalledSeconds(rank, Ledger.SEND_BOUNDS, listed);
    int slowest = most(stalled);
    // Ranks that all run the same collectives have no slack.
    boolean alike =
        placement.programs() == 1 && steps.all().stream().noneMatch(RankLedgers::isSend);
    if (alike || stalled.applyAsDouble(slowest) < NOTABLE_LINK * stepSeconds) {
      int rank = alike ? slowest : busiest;
      return new Spent(rank, listed, stalled.applyAsDouble(rank));
    }
    return new Spent(slowest, listed, savedSeconds(this::isOnListedLink));
  }

  /** The same for the sends on other links, by what bounds them. */
  private List<Spent> sends(int busiest) {
    List<Bound> bounds =
        Stream.of(Bound.values()).filter(bound -> bound != Bound.LISTED_LINKS).toList();
    IntToDoubleFunction stalled =
        rank ->
            bounds.stream()
                .mapToDouble(bound -> stalledSeconds(rank, Ledger.SEND_BOUNDS, bound))
                .sum();
    int slowest = most(stalled);
    boolean elsewhere =
        stalled.applyAsDouble(slowest)
            > stalled.applyAsDouble(busiest) + NOTABLE_SENDS * stepSeconds;
    int rank = elsewhere ? slowest : busiest;
    double scale =
        elsewhere
            ? savedSeconds(launch -> isSend(launch.step()) && !isOnListedLink(launch))
                / stalled.applyAsDouble(slowest)
            : 1;
    return bounds.stream()
        .map(
            bound ->
                new Spent(rank, bound, scale * stalledSeconds(rank, Ledger.SEND_BOUNDS, bound)))
        .toList();
  }

  private double savedSeconds(Predicate<CollectiveLaunch> free) {
    double usualPs =
        atFlow ? run.timePs() : FreeTransfers.stepPs(steps, placement, policy, launch -> false);
    return stepSeconds
        * Math.max(0, 1 - FreeTransfers.stepPs(steps, placement, policy, free) / usualPs);
  }

  private static boolean isSend(Step step) {
    return step.kind().equals("send");
  }

  private boolean isOnListedLink(CollectiveLaunch launch) {
    Footprint.Charge busiest = links.busiest(launch.step(), launch.team());
    return busiest.psPerByte() > 0 && placement.machine().fabric().isException(busiest.link());
  }

  private double stalledSeconds(int rank, int firstPlace, Bound bound) {
    return Time.seconds(run.ledgersPs().get(rank).get(firstPlace + bound.ordinal()));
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
      seconds[bound.ordinal()] +=
          bound == Bound.LISTED_LINKS ? 0 : stalledSeconds(rank, Ledger.WAIT_BOUNDS, bound);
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
          case FABRIC, NETWORK, LISTED_LINKS -> busiestLink(rank, bound);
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
