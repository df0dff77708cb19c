package io.acesim.simulator.cycle;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.cycle.Collective;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.core.DataType;
import io.acesim.core.event.EventLoop;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Limit;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds what collectives take alone, and what bounds them then. That is a collective's own time if
 * nothing ran beside it, and otherwise that of a {@link LoneReplay}.
 */
final class SoloCollectives {
  record Timing(double ps, Limit limit) {}

  private record Use(int team, Execution execution) {}

  private record Role(int chipClass, EndpointDesign design, MemberWork work) {}

  /** What makes two teams' executions take the same time. */
  private record Shape(Schedule schedule, List<Role> roles, double linkPsPerByte, int stretches) {}

  /** Chunks that fill as many eighths of their room flow at one rate. */
  private record Pace(long largestBytes, long eighths, DataType type) {
    Pace(Chunks chunks) {
      this(
          chunks.largestBytes(),
          Math.round(8 * chunks.bytes() / chunks.largestBytes()),
          chunks.type());
    }
  }

  private static final class Known {
    final Map<Chunks, LoneReplay> bySize = new HashMap<>();
    final Map<Pace, LoneReplay> settled = new HashMap<>();

    @Nullable LoneReplay find(Chunks chunks) {
      LoneReplay paced = settled.get(new Pace(chunks));
      return bySize.getOrDefault(
          chunks, paced != null && paced.bytes() <= (double) chunks.totalBytes() ? paced : null);
    }
  }

  /** {@code startPs} is what starting it takes. */
  private record Run(
      CollectiveLaunch launch, long beganPs, long startPs, Known known, Chunks chunks) {}

  /** A replay that a spare thread has been given. */
  private record HeadStart(CollectiveLaunch launch, FutureTask<LoneReplay> replay) {}

  private final Placement placement;
  private final CollectivePolicy policy;
  private final EventLoop loop;
  private final BiConsumer<Integer, Probes> offer;
  private final Optional<ExecutorService> spareThreads;
  private final Map<Use, Known> knownByUse = new HashMap<>();
  private final Map<Shape, Known> knownByShape = new HashMap<>();
  private final IdentityHashMap<CollectiveLaunch, Run> runs = new IdentityHashMap<>();

  /** The one that has had its chips and the fabric to itself so far. */
  private @Nullable CollectiveLaunch lone;

  /** Its loads, unless they are known from one like it. */
  private @Nullable PartLoads loneLoads;

  /** Only one at a time, which bounds the memory. */
  private @Nullable HeadStart headStart;

  /** {@code offer} adds the probes of a simulated rank. */
  SoloCollectives(
      Placement placement,
      CollectivePolicy policy,
      EventLoop loop,
      BiConsumer<Integer, Probes> offer,
      Optional<ExecutorService> spareThreads) {
    this.spareThreads = spareThreads;
    this.placement = placement;
    this.policy = policy;
    this.loop = loop;
    this.offer = offer;
  }

  void kernelStarted(int rank) {
    if (lone != null && lone.team().members().stream().anyMatch(member -> member.rank() == rank)) {
      runAhead(requireNonNull(runs.get(lone)));
      lone = null;
    }
  }

  /** {@code computing} says whether a member is running a kernel. */
  void started(CollectiveLaunch launch, Collective collective, long startPs, boolean computing) {
    Execution execution = launch.team().members().get(0).execution(launch.use());
    Chunks chunks = execution.chunks(launch.bytes(), 1, policy.chunkBytes(), launch.work().type());
    Known known =
        knownByUse.computeIfAbsent(
            new Use(launch.team().index(), execution),
            use ->
                knownByShape.computeIfAbsent(
                    shape(launch.team(), execution), unseen -> new Known()));
    if (!collective.hasChunks()) {
      known.bySize.put(chunks, new LoneReplay(0, 0, OptionalDouble.empty(), List.of()));
    }
    lone = runs.isEmpty() && !computing ? launch : null;
    loneLoads =
        lone == null || known.bySize.containsKey(chunks)
            ? null
            : new PartLoads(placement, launch.team(), collective, offer);
    var run = new Run(launch, loop.nowPs(), startPs, known, chunks);
    runs.put(launch, run);
    if (lone == null) {
      runAhead(run);
    }
  }

  Timing finished(CollectiveLaunch launch) {
    Run run = requireNonNull(runs.remove(launch));
    long bytes = run.chunks().totalBytes();
    double ownPs = (double) (loop.nowPs() - run.beganPs() - run.startPs());
    // Any other launch has ended the lone one's solitude.
    boolean alone = lone != null;
    lone = null;
    if (alone && loneLoads != null) {
      run.known()
          .bySize
          .put(
              run.chunks(),
              new LoneReplay(
                  (double) bytes, ownPs, OptionalDouble.empty(), loneLoads.busiest(ownPs)));
    }
    LoneReplay replay = replay(run);
    double movingPs = alone ? ownPs : Math.min(ownPs, replay.timePs(bytes));
    double ps = movingPs + run.startPs();
    return new Timing(ps, ps == 0 ? Limit.NOTHING : PartLoads.limit(replay.loads(), movingPs / ps));
  }

  /** Begins a replay that will probably be needed. No result changes. */
  private void runAhead(Run run) {
    if (spareThreads.isPresent() && headStart == null && run.known().find(run.chunks()) == null) {
      headStart = new HeadStart(run.launch(), new FutureTask<>(prepare(run)::get));
      spareThreads.get().execute(headStart.replay());
    }
  }

  private LoneReplay replay(Run run) {
    FutureTask<LoneReplay> begun = null;
    if (headStart != null && headStart.launch().equals(run.launch())) {
      begun = headStart.replay();
      headStart = null;
    }
    LoneReplay replay = run.known().find(run.chunks());
    if (replay == null) {
      replay = begun == null ? prepare(run).get() : WorkerPool.join(begun, loop.nowPs());
      if (replay.psPerByte().isPresent()) {
        run.known().settled.put(new Pace(run.chunks()), replay);
      }
    } else if (begun != null) {
      begun.cancel(true);
    }
    run.known().bySize.put(run.chunks(), replay);
    return replay;
  }

  private Supplier<LoneReplay> prepare(Run run) {
    return LoneReplay.prepare(placement, policy, run.launch(), run.chunks());
  }

  private Shape shape(Team team, Execution execution) {
    Footprint footprint = execution.footprint();
    List<Role> roles =
        team.members().stream()
            .map(
                member ->
                    new Role(
                        placement.machine().classOf(placement.machineRank(member.rank())),
                        execution.design(placement.chip(member.rank())),
                        footprint.work(member.seat().member())))
            .toList();
    return new Shape(
        footprint.schedule(), roles, footprint.busiest().psPerByte(), execution.stretches());
  }
}
