package io.acesim.simulator.run;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.endpoint.PhaseWork;
import io.acesim.core.Bound;
import io.acesim.core.Time;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.machine.Splitting;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Team;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Runs collectives by a {@link Splitting} on hardware of either fidelity, which sees each split's
 * each phase as a collective of its own, in one of the team's lanes.
 */
final class SplitQueues implements Hardware, Hardware.Listener {
  /**
   * A collective under way. {@code piecePs} has each piece's time alone, once one has run: two a
   * phase, since the two ways round may differ.
   */
  private static final class Whole {
    final CollectiveLaunch launch;
    final List<Phase> phases;
    final int splits;
    final double[] piecePs;
    final Limit[] limits;
    int splitsLeft;

    Whole(CollectiveLaunch launch, int mostSplits) {
      this.launch = launch;
      phases = launch.schedule().phases();
      splits = (int) Math.max(1, Math.min(mostSplits, launch.bytes()));
      splitsLeft = splits;
      piecePs = new double[2 * phases.size()];
      limits = new Limit[piecePs.length];
    }
  }

  /** One split in one phase. {@code arrival} counts the pieces that its team queued before it. */
  private record Piece(Whole whole, int split, int phase, boolean odd, boolean down, long arrival) {
    long bytes() {
      long all = whole.launch.bytes();
      return all / whole.splits + (split < all % whole.splits ? 1 : 0);
    }
  }

  /** One direction of one of a team's axes. */
  private record Way(int team, int axis, boolean down) {}

  private static final class Queue {
    final PriorityQueue<Piece> waiting =
        new PriorityQueue<>(
            Comparator.comparing((Piece piece) -> piece.whole().launch, CollectiveLaunch.PRECEDENCE)
                .thenComparingLong(Piece::arrival));
    final PriorityQueue<Team> freeLanes = new PriorityQueue<>(Comparator.comparingInt(Team::index));
  }

  private record Running(Piece piece, Team lane, Queue queue) {}

  private final Splitting splitting;
  private final Bench bench;
  private final Hardware hardware;
  private final Map<Way, Queue> queues = new HashMap<>();
  private final Set<Queue> changed = new LinkedHashSet<>();
  private final Map<Integer, Running> runningByLane = new HashMap<>();
  private final long[] dealtByTeam;
  private final int delayEnded;
  private long arrivals;

  SplitQueues(Splitting splitting, Bench bench, Function<Bench, Hardware> fidelity) {
    this.splitting = splitting;
    this.bench = bench;
    hardware =
        fidelity.apply(
            new Bench(
                bench.steps(),
                bench.placement(),
                bench.policy(),
                bench.loop(),
                bench.ledgers(),
                this));
    delayEnded =
        bench
            .loop()
            .register((nowPs, lane) -> endPhase(requireNonNull(runningByLane.remove((int) lane))));
    dealtByTeam = new long[bench.placement().teams().size()];
  }

  @Override
  public void start(KernelLaunch kernel) {
    hardware.start(kernel);
  }

  @Override
  public void start(CollectiveLaunch collective) {
    if (bench.placement().lanes(collective.team()).isEmpty()) {
      hardware.start(collective);
      return;
    }
    var whole = new Whole(collective, splitting.splits());
    for (int split = 0; split < whole.splits; split++) {
      enqueue(whole, split, 0, dealtByTeam[collective.team().index()]++ % 2 == 1);
    }
  }

  @Override
  public void hold(int rank, int units) {
    hardware.hold(rank, units);
  }

  @Override
  public void settle() {
    for (Queue queue : changed) {
      while (!queue.waiting.isEmpty() && !queue.freeLanes.isEmpty()) {
        var running = new Running(queue.waiting.remove(), queue.freeLanes.remove(), queue);
        runningByLane.put(running.lane().index(), running);
        Piece piece = running.piece();
        hardware.start(
            piece
                .whole()
                .launch
                .piece(
                    running.lane(),
                    Group.Use.piece(piece.phase(), piece.down()),
                    piece.bytes(),
                    bench.loop().nowPs()));
      }
    }
    changed.clear();
    hardware.settle();
  }

  @Override
  public void offer(int rank, Probes probes) {
    hardware.offer(rank, probes);
  }

  @Override
  public long events() {
    return hardware.events();
  }

  @Override
  public void close() {
    hardware.close();
  }

  @Override
  public void finished(KernelLaunch kernel, double soloPs, double hbmBytes) {
    bench.listener().finished(kernel, soloPs, hbmBytes);
  }

  @Override
  public void finished(CollectiveLaunch launch, double soloPs, Limit limit) {
    Running running = runningByLane.get(launch.team().index());
    if (running == null) {
      bench.listener().finished(launch, soloPs, limit);
      return;
    }

    Piece piece = running.piece();
    double reduced =
        footprint(launch).works().stream()
            .mapToDouble(work -> work.sum(PhaseWork::reduced))
            .max()
            .orElseThrow();
    double delayPs =
        (piece.whole().phases.get(piece.phase()).exchange().steps() + 1.0)
                * splitting.endpointDelayPs()
            + reduced * piece.bytes() * splitting.reducePsPerByte();
    double stepwisePs = footprint(launch).stepwisePs((double) piece.bytes());
    if (piece.split() < 2) {
      int slot = 2 * piece.phase() + piece.split();
      piece.whole().piecePs[slot] = Math.max(soloPs, stepwisePs) + delayPs;
      piece.whole().limits[slot] =
          delayPs > soloPs ? new Limit(Bound.ENDPOINT, "the endpoint delay") : limit;
    }
    long movedPs = Math.max(bench.loop().nowPs(), launch.startPs() + Time.ceilPs(stepwisePs));
    bench
        .loop()
        .schedule(
            Math.min(Time.LIMIT_PS, movedPs + Time.ceilPs(delayPs)),
            delayEnded,
            running.lane().index());
  }

  private void endPhase(Running running) {
    running.queue().freeLanes.add(running.lane());
    changed.add(running.queue());
    Piece piece = running.piece();
    Whole whole = piece.whole();
    if (piece.phase() + 1 < whole.phases.size()) {
      enqueue(whole, piece.split(), piece.phase() + 1, piece.odd());
    } else if (--whole.splitsLeft == 0) {
      int longest =
          IntStream.range(0, whole.piecePs.length)
              .boxed()
              .max(Comparator.comparingDouble(slot -> whole.piecePs[slot]))
              .orElseThrow();
      double tookPs = (double) (bench.loop().nowPs() - whole.launch.startPs());
      bench
          .listener()
          .finished(whole.launch, Math.min(tookPs, soloPs(whole)), whole.limits[longest]);
    }
  }

  private void enqueue(Whole whole, int split, int phase, boolean odd) {
    Way way = way(whole, phase, odd);
    Queue queue =
        queues.computeIfAbsent(
            way,
            unused -> {
              var created = new Queue();
              int first = (2 * way.axis() + (way.down() ? 1 : 0)) * splitting.active();
              created.freeLanes.addAll(
                  bench
                      .placement()
                      .lanes(whole.launch.team())
                      .subList(first, first + splitting.active()));
              return created;
            });
    queue.waiting.add(new Piece(whole, split, phase, odd, way.down(), arrivals++));
    changed.add(queue);
  }

  private static Way way(Whole whole, int index, boolean odd) {
    Team team = whole.launch.team();
    Phase phase = whole.phases.get(index);
    return new Way(
        team.index(),
        team.members().get(0).seat().group().shape().axesSpanned(1, phase.stride()),
        phase.splitGoesDown(odd));
  }

  /**
   * Plays the splits through empty queues, in order of arrival. Those active at once take turns on
   * the links.
   */
  private double soloPs(Whole whole) {
    record Arrival(double atPs, int split, int phase) {}
    var arriving =
        new PriorityQueue<>(
            Comparator.comparingDouble(Arrival::atPs).thenComparingInt(Arrival::split));
    IntStream.range(0, whole.splits).forEach(split -> arriving.add(new Arrival(0, split, 0)));
    var freedPs = new HashMap<Way, PriorityQueue<Double>>();
    var linksFreePs = new HashMap<Way, Double>();
    List<PhaseWork> works = footprint(whole.launch).work(0).phases();
    double endPs = 0;
    while (!arriving.isEmpty()) {
      Arrival next = arriving.remove();
      Way way = way(whole, next.phase(), next.split() % 2 == 1);
      PriorityQueue<Double> lanes = freedPs.computeIfAbsent(way, unused -> new PriorityQueue<>());
      double startPs =
          Math.max(next.atPs(), lanes.size() < splitting.active() ? 0 : lanes.remove());
      startPs = Math.max(startPs, linksFreePs.getOrDefault(way, 0.0));
      double piecePs = whole.piecePs[2 * next.phase() + next.split() % 2];
      linksFreePs.put(
          way,
          startPs
              + Math.min(
                  piecePs,
                  works.get(next.phase()).wire().psPerByte()
                      * whole.launch.bytes()
                      / whole.splits));
      lanes.add(startPs + piecePs);
      endPs = Math.max(endPs, startPs + piecePs);
      if (next.phase() + 1 < whole.phases.size()) {
        arriving.add(new Arrival(startPs + piecePs, next.split(), next.phase() + 1));
      }
    }
    return endPs;
  }

  private static Footprint footprint(CollectiveLaunch launch) {
    return launch.team().members().get(0).footprint(launch.use());
  }
}
