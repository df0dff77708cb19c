package io.acesim.workloads.program;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * Turns a training step into the steady-state loop of the ACE paper (Rashidi et al., ISCA 2021).
 * Each stream's kernels form one chain. A collective starts when its inputs exist. A layer's update
 * moves to just before its next forward step, so only that layer waits for its gradients.
 */
public final class Lowering {
  /** An all-to-all holds up this iteration, whereas gradients are not needed until the next. */
  private static final int ALL_TO_ALL_PRIORITY = 1;

  private static final String BACKGROUND_STREAM = "background";
  private static final String NO_STREAM = "";

  /** A layer that runs on a stream of its own, on few units, one iteration ahead of its readers. */
  public record Background(String layer, int units) {}

  /** An operation to be: its place in the order, and the steps it performs. */
  private record Launch(int index, String id, String stream, boolean ahead, List<Step> steps) {}

  private final List<Launch> launches = new ArrayList<>();
  private final Map<String, Launch> producers = new HashMap<>();
  private final Map<String, Launch> lastInStream = new HashMap<>();

  private Lowering(List<Step> steps, Optional<Background> background) {
    String layerAhead = background.map(Background::layer).orElse(null);
    for (List<Step> run : Fusion.runs(updatesFirst(steps))) {
      Step first = run.get(0);
      boolean ahead = first.layer().equals(layerAhead);
      String stream = ahead ? BACKGROUND_STREAM : Work.Compute.DEFAULT_STREAM;
      var id = new StringJoiner("+", first.layer() + ".", "");
      run.forEach(step -> id.add(step.action()));
      boolean collective = first.operator() instanceof Redistribution;
      var launch =
          new Launch(launches.size(), id.toString(), collective ? NO_STREAM : stream, ahead, run);
      launches.add(launch);
      lastInStream.put(launch.stream(), launch);
      run.forEach(step -> step.outputs().forEach(output -> producers.put(output.name(), launch)));
    }
  }

  /** One iteration, whose operations are all given {@code origin}. */
  public static Graph toGraph(Program program, Optional<Background> background, Origin origin) {
    var lowering = new Lowering(program.steps(), background);
    var fusion = new Fusion(program.steps());
    var ops = new ArrayList<Op>(lowering.launches.size());
    for (Launch launch : lowering.launches) {
      Work work = fusion.work(launch.steps(), origin);
      if (launch.ahead() && work instanceof Work.Compute compute) {
        work =
            new Work.Compute(compute.kernel(), launch.stream(), background.orElseThrow().units());
      }
      boolean urgent =
          work instanceof Work.Collective collective
              && collective.kind() == CollectiveKind.ALL_TO_ALL;
      List<Dependency> after = lowering.dependencies(launch);
      int priority = urgent ? ALL_TO_ALL_PRIORITY : 0;
      ops.add(new Op(launch.id(), work, new Scope.All(), after, priority, 1, 0, origin));
    }
    return new Graph(ops, true, List.of())
        .needing(List.of(PeakMemory.ofTraining(program)))
        .with(new Dataflow(List.of(), lowering.replicatedUpdates()));
  }

  /** The optimiser's updates all of whose gradients come from one all-reduce. */
  private List<Dataflow.Update> replicatedUpdates() {
    var lastKernels = new HashMap<String, String>();
    launches.stream()
        .filter(launch -> !launch.stream().equals(NO_STREAM))
        .forEach(
            launch -> launch.steps().forEach(step -> lastKernels.put(step.layer(), launch.id())));
    var updates = new ArrayList<Dataflow.Update>();
    for (Launch launch : launches) {
      Step step = launch.steps().get(0);
      Launch maker =
          step.operator() instanceof Optimiser ? producers.get(step.input(0).name()) : null;
      if (maker != null
          && maker.steps().get(0).operator().equals(new Redistribution(CollectiveKind.ALL_REDUCE))
          && maker.steps().get(0).outputs().equals(step.inputs())) {
        updates.add(
            new Dataflow.Update(
                maker.id(), launch.id(), requireNonNull(lastKernels.get(step.layer()))));
      }
    }
    return updates;
  }

  private static List<Step> updatesFirst(List<Step> steps) {
    var updates = new HashMap<String, List<Step>>();
    for (Step step : steps) {
      if (step.outputs().isEmpty()) {
        updates.computeIfAbsent(step.layer(), layer -> new ArrayList<>(1)).add(step);
      }
    }
    var ordered = new ArrayList<Step>(steps.size());
    for (Step step : steps) {
      Optional.ofNullable(updates.remove(step.layer())).ifPresent(ordered::addAll);
      if (!step.outputs().isEmpty()) {
        ordered.add(step);
      }
    }
    return ordered;
  }

  /** Must be asked in order, since it moves each stream's last launch along. */
  private List<Dependency> dependencies(Launch launch) {
    var awaited = new ArrayList<Launch>(2);
    if (!launch.stream().equals(NO_STREAM)) {
      awaited.add(requireNonNull(lastInStream.put(launch.stream(), launch)));
    }
    for (Step step : launch.steps()) {
      for (Tensor input : step.inputs()) {
        Launch producer = producers.get(input.name());
        if (producer != null
            && !inOneStream(producer, launch)
            && awaited.stream().noneMatch(other -> covers(other, producer))) {
          awaited.removeIf(other -> covers(producer, other));
          awaited.add(producer);
        }
      }
    }
    var after = new ArrayList<Dependency>(awaited.size());
    for (Launch other : awaited) {
      boolean previous = other.index() >= launch.index() || (other.ahead() && !launch.ahead());
      after.add(
          new Dependency(
              other.id(), previous ? Dependency.Kind.PREVIOUS_ITERATION : Dependency.Kind.WHOLE));
    }
    return after;
  }

  /** Whether waiting for {@code later} implies waiting for {@code earlier}. */
  private static boolean covers(Launch later, Launch earlier) {
    return later.index() == earlier.index()
        || (later.index() > earlier.index() && inOneStream(later, earlier));
  }

  private static boolean inOneStream(Launch one, Launch other) {
    return !one.stream().equals(NO_STREAM) && one.stream().equals(other.stream());
  }
}
