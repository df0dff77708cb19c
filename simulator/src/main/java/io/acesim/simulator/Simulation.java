package io.acesim.simulator;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.aceengine.endpoint.Endpoints;
import io.acesim.core.Time;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Field;
import io.acesim.memory.Arbitration;
import io.acesim.simulator.cycle.CycleHardware;
import io.acesim.simulator.cycle.Forecast;
import io.acesim.simulator.cycle.collective.CycleCollectives;
import io.acesim.simulator.flow.FlowHardware;
import io.acesim.simulator.flow.FlowStopwatch;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.placement.Execution;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.KnownChoices;
import io.acesim.simulator.placement.Membership;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Steps;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.power.Governor;
import io.acesim.simulator.replay.DeviceTime;
import io.acesim.simulator.replay.Replay;
import io.acesim.simulator.replay.Retiming;
import io.acesim.simulator.run.Averaging;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.simulator.run.MeasuredIterations;
import io.acesim.simulator.run.Measurement;
import io.acesim.simulator.run.RunObserver;
import io.acesim.simulator.sampled.Sampler;
import io.acesim.simulator.sampled.Sampling;
import io.acesim.simulator.scenario.Fidelity;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.ScenarioDocument;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A scenario that has been read and laid on its machine, ready to run. */
final class Simulation {
  /** Each simulated rank keeps a few bytes for each step. */
  private static final double STEP_LIMIT = 1e8;

  /** About an hour of simulating. */
  private static final double LAUNCH_LIMIT = 1e10;

  private final long startNanos = System.nanoTime();
  private final Resolved resolved;
  private final Field root;
  private final Fidelity fidelity;
  private final CollectivePolicy policy;
  private final Graph graph;
  private final Optional<Retiming> retiming;
  private final Optional<Capacity> capacity;
  private final Steps steps;

  private final Membership membership;
  private Placement placement;
  private Placement folded;
  private Supplier<Placement> unfolding;
  private Optional<Sampler> sampler = Optional.empty();

  /** One run at one set of clocks. */
  private record Pass(GraphRunner runner, Measurement measurement, DeviceTime device) {}

  /** A {@code given} graph stands in for the scenario's workload. */
  Simulation(ScenarioDocument document, Optional<Graph> given) {
    resolved = document.resolve().derived();
    root = resolved.root();
    fidelity = Resolved.FIDELITY.in(root);
    Machine machine = resolved.machine();
    policy = resolved.policy(machine);
    List<Integer> sizes = machine.fabric().topology().sizes();
    Graph read =
        given.orElseGet(
            () -> RecentGraphs.of(resolved.context()).read(root.get("workload"), sizes));
    capacity = Capacity.require(read.memory(), machine, root.get("workload"));
    if (fidelity == Fidelity.CYCLE) {
      // From here on, nothing can read a key that belongs to flow.
      machine = machine.nominal();
    }
    retiming = Retiming.of(read, machine, fidelity == Fidelity.CYCLE, resolved.context());
    retiming.ifPresent(trace -> trace.requireResponseTo(document.varied()));
    graph = retiming.map(Retiming::graph).orElse(read);
    steps = new Steps(graph);
    membership =
        KnownChoices.of(root, resolved.context())
            .membership(
                steps,
                machine,
                fidelity == Fidelity.CYCLE,
                policy,
                new FlowStopwatch(machine, policy));
    place(machine, membership);
  }

  private void place(Machine machine, Membership groups) {
    unfolding = () -> new Placement(machine, groups, false);
    folded = new Placement(machine, groups, Resolved.FOLD.in(root));
    // Packets fold only where every rank is alike; flow folds into any number of classes.
    boolean usable =
        fidelity != Fidelity.CYCLE
            || folded.ranks() == machine.ranks()
            || CycleCollectives.canFold(folded);
    placement = usable ? folded : unfolding.get();
    if (fidelity == Fidelity.CYCLE) {
      CycleCost.requireRoom(placement, root.get("fidelity"));
    }
  }

  DistinctCollectives collectives() {
    requireFit();
    return new DistinctCollectives(steps, placement.machine(), membership, policy);
  }

  /** Refuses work that an endpoint is too small for, or that is beyond the limits of a run. */
  void requireFit() {
    double launches = steps.all().stream().mapToDouble(step -> (double) step.instances()).sum();
    if ((double) steps.all().size() * placement.ranks() > STEP_LIMIT
        || launches * placement.ranks() > LAUNCH_LIMIT) {
      throw root.get("workload")
          .error(
              "with %s ranks to simulate, it is over the limit of 1e8 operations, or of 1e10 with loops counted out."
                  .formatted(placement.ranks()));
    }
    if (fidelity != Fidelity.FLOW) {
      placement.machine().classes().forEach(ranks -> requireNonNull(ranks.chip().dram()));
    }
    Field keys = root.get("machine").get("endpoint");
    // A team's lanes have its list of members.
    Set<List<Team.Member>> checked = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Team team : placement.teams()) {
      if (!checked.add(team.members())) {
        continue;
      }
      for (Team.Member member : team.members()) {
        Group group = member.seat().group();
        Chip chip = placement.chip(member.rank());
        Endpoint endpoint = chip.endpoints().via(group.via());
        Endpoints.requireUnits(endpoint, keys, chip.compute().units());
        for (Execution execution : group.executions().values()) {
          execution
              .shortfall(chip, member.seat().member(), policy.chunkBytes())
              .ifPresent(
                  shortfall -> {
                    throw Endpoints.blame(endpoint, shortfall, keys).error(shortfall.cause());
                  });
        }
      }
    }
  }

  Result run(RunObserver observer, int threads) {
    requireFit();
    IdealSchedules.quicker(membership, placement.machine(), steps, policy)
        .ifPresent(other -> place(placement.machine(), other));
    boolean fold = Resolved.FOLD.in(root);
    Optional<String> obstacle = Folding.obstacle(fold, fidelity == Fidelity.FLOW, steps, policy);
    var governor = new Governor(steps, placement, root.get("machine").get("power").get("limit"));
    Pass pass = governed(governor, observer, threads);
    Measurement measurement = governor.attributed(pass.measurement());
    Folding folding = Folding.of(folded, placement, fold, steps, obstacle, pass.runner());
    var notes = new ArrayList<>(graph.notes());
    notes.addAll(policy.algorithm().notes(this::runs));

    if (fidelity == Fidelity.FLOW
        && placement.chip(measurement.lastRank()).hbm().arbitration()
            instanceof Arbitration.Designed plugin) {
      notes.add(
          "At flow, the arbiter %s is only a weight of %s on communication. Its own rule runs at cycle."
              .formatted(plugin.name(), plugin.design().communicationWeight()));
    }
    if (!measurement.settled()) {
      notes.add("Iterations did not settle to one period; the times are means over up to twelve.");
    }
    if (measurement.tally().timedShare() > 0) {
      notes.add(timedNote(measurement.tally().timedShare()));
    }
    if (governor.omitsArithmetic()) {
      notes.add(
          "Power and energy leave out the arithmetic of kernels known only by their duration, and the governor does not slow those.");
    }
    Optional<Sampling> sampling = sampler.map(each -> each.sampling(pass.measurement(), placement));
    sampling.flatMap(Sampling::caveat).ifPresent(notes::add);
    double timePs = measurement.timePs();
    double seconds = Time.seconds(timePs);
    Optional<ModelFigures> model =
        graph
            .model()
            .map(
                facts ->
                    ModelFigures.of(
                        facts, placement.machine(), seconds, capacity.orElseThrow().bytes()));
    return new Result(
        measurement,
        retiming.map(
            trace ->
                Replay.of(
                    trace,
                    pass.device(),
                    timePs,
                    trace.hasHostGaps() ? withoutHostPs(governor.placement()) : timePs)),
        placement,
        new RankLedgers(
            measurement,
            governor.placement(),
            steps,
            policy,
            fidelity == Fidelity.FLOW,
            graph.memory().size()),
        governor.cost(pass.measurement()),
        governor.meanHz(pass.measurement()),
        model,
        capacity.stream().mapToLong(each -> (long) Math.ceil(each.need().bytes())).findFirst(),
        folding,
        sampling,
        notes,
        RecordedScenario.of(root),
        (System.nanoTime() - startNanos) / 1e9);
  }

  /**
   * Runs until the governor is content. The last run is made again only for an observer that cannot
   * be shown the search, or that needs the operations which it reused.
   */
  private Pass governed(Governor governor, RunObserver observer, int threads) {
    boolean atFlow = fidelity == Fidelity.FLOW;
    boolean shown =
        !observer.seesEverything()
            || (observer.restarts() && fidelity != Fidelity.SAMPLED && !reuses(fidelity));
    RunObserver progress = shown ? observer : RunObserver.NONE;
    Pass pass = null;
    if (governor.governs() || reuses(fidelity)) {
      Pass settled = governedAtFlow(governor, atFlow ? progress : RunObserver.NONE);
      pass = atFlow ? settled : null;
    }
    if (fidelity == Fidelity.SAMPLED) {
      sampler =
          Optional.of(
              new Sampler(
                  resolved, steps, governor.placement(), unfolding, policy, threads, observer));
      governor.restart();
      do {
        pass = pass(fidelity, governor.placement(), RunObserver.NONE, threads);
      } while (governor.governs() && governor.corrects(pass.measurement()));
    } else if (!atFlow && governor.throttles()) {
      governor.restart();
      do {
        pass = pass(fidelity, governor.placement(), progress, threads);
      } while (governor.correctsCoarsely(pass.measurement()));
    }
    if (pass != null && shown) {
      return pass;
    }
    Pass watched = pass(fidelity, governor.placement(), observer, threads);
    if (pass == null) {
      return watched;
    }
    // Reuse sums in another order, and watching a run must not change even its last digits.
    return new Pass(pass.runner(), pass.measurement(), watched.device());
  }

  /**
   * A rough run can find the clock that the peak allows, which hardly depends on the run's time.
   */
  private Pass governedAtFlow(Governor governor, RunObserver observer) {
    Averaging first =
        governor.governs() && !governor.throttles() ? Averaging.ROUGH : Averaging.FINE;
    Pass pass = pass(Fidelity.FLOW, governor.placement(), observer, 1, first);
    if (first == Averaging.ROUGH && pass.runner().averaged().rounds() > 0) {
      governor.correctPeak(pass.measurement());
      pass = pass(Fidelity.FLOW, governor.placement(), observer, 1);
    }
    while (governor.governs() && governor.corrects(pass.measurement())) {
      pass = pass(Fidelity.FLOW, governor.placement(), observer, 1);
    }
    return pass;
  }

  private Pass pass(Fidelity at, Placement clocked, RunObserver observer, int threads) {
    return pass(at, clocked, observer, threads, Averaging.FINE);
  }

  private Pass pass(
      Fidelity at, Placement clocked, RunObserver observer, int threads, Averaging accuracy) {
    var device = new DeviceTime(clocked);
    RunObserver all = retiming.isPresent() ? RunObserver.both(observer, device) : observer;
    GraphRunner runner =
        switch (at) {
          case FLOW -> flowRunner(clocked, all);
          case CYCLE -> cycleRunner(clocked, all, threads);
          case SAMPLED -> sampler.orElseThrow().runner(clocked, all);
        };
    boolean reuses = reuses(at) && !all.seesEverything();
    if (reuses) {
      runner.reusingRounds(Averaging.suits(clocked) ? accuracy : null);
    }
    return new Pass(runner, runner.run(), device);
  }

  private boolean reuses(Fidelity at) {
    return Folding.obstacle(Resolved.FOLD.in(root), at == Fidelity.FLOW, steps, policy).isEmpty();
  }

  private GraphRunner cycleRunner(Placement clocked, RunObserver observer, int threads) {
    // Running until the periods repeat would take too long, so flow finds how many to run.
    GraphRunner trial = flowRunner(clocked, RunObserver.NONE);
    Measurement quick = trial.run();
    MeasuredIterations measured = trial.fewestIterations();
    var forecast = new Forecast(steps, clocked, policy, FlowHardware::new);
    int more = steps.steadyState() ? measured.warmUp() + measured.periods() - 2 : 0;
    long endPs = forecast.endPs() + Math.round(more * quick.timePs());
    observer.estimated(
        CycleCost.cpuSeconds(
            placement, quick, (endPs - forecast.startPs()) / Math.max(1, quick.timePs())));
    return new GraphRunner(
            steps,
            clocked,
            policy,
            bench -> new CycleHardware(bench, forecast, threads),
            /* awaitsSettling= */ false,
            observer)
        .measuring(measured)
        .expectingWork(forecast.startPs(), endPs);
  }

  private double withoutHostPs(Placement clocked) {
    return flowRunner(clocked, RunObserver.NONE).withoutHostGaps().run().timePs();
  }

  private GraphRunner flowRunner(Placement clocked, RunObserver observer) {
    return new GraphRunner(
        steps, clocked, policy, FlowHardware::new, /* awaitsSettling= */ true, observer);
  }

  private String timedNote(double share) {
    List<String> demands =
        steps.all().stream()
            .flatMap(
                step ->
                    step.work() instanceof Work.Compute compute
                            && compute.kernel() instanceof Kernel.Timed timed
                            && timed.hbmBytes() == 0
                        ? Stream.of(timed)
                        : Stream.empty())
            .map(timed -> List.of(timed.unitShare(), timed.hbmShare()))
            .distinct()
            .limit(2)
            .map(
                shares ->
                    "%s of the compute units and %s of attainable HBM bandwidth"
                        .formatted(
                            Bottleneck.percent(shares.get(0)), Bottleneck.percent(shares.get(1))))
            .toList();
    return "%s of the compute time is in operations known only by their duration. They are assumed to use %s (workload.timed); the contention figures rest on this."
        .formatted(
            Bottleneck.percent(share),
            demands.size() == 1
                ? demands.get(0)
                : "the shares of compute units and HBM given for each");
  }

  private boolean runs(Schedule schedule) {
    return placement.teams().stream()
        .flatMap(team -> team.members().get(0).seat().group().footprints().stream())
        .anyMatch(footprint -> footprint.schedule().equals(schedule));
  }
}
