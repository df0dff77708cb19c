package io.acesim.planner.tag;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Writes a deployment as a graph, kernel by kernel. Devices that do the same share operations. */
final class GraphWriter {
  private static final Origin ORIGIN = Origin.named("tag");
  private static final String SERVER_STREAM = "server";

  private record Alike(KernelSequence pass, int samples) {}

  private final Layers layers;
  private final List<Task> tasks;
  private final int[][] dependencies;

  /**
   * Instructions next to a send: sharing their ends would make one of its two ranks wait in vain.
   */
  private final BitSet besideSend = new BitSet();

  /** The operation whose end is each task's. */
  private final String[] endIds;

  /** Made last, since an operation may wait for the previous iteration of a later one. */
  private final List<Supplier<Op>> ops = new ArrayList<>();

  private final Set<String> ids = new HashSet<>();

  private GraphWriter(Deployment deployment, Layers layers) {
    this.layers = layers;
    tasks = deployment.tasks();
    dependencies = deployment.dependencies();
    endIds = new String[tasks.size()];
  }

  static Graph write(Deployment deployment, Layers layers) {
    return new GraphWriter(deployment, layers).graph();
  }

  /** The host works once a step has ended, and the next step waits for it. */
  static Graph withHostStep(Graph graph, long stepPs) {
    if (stepPs == 0) {
      return graph;
    }
    var ops = new ArrayList<Op>();
    for (Op op : graph.ops()) {
      var after = new ArrayList<>(op.after());
      after.add(new Dependency("host", Dependency.Kind.PREVIOUS_ITERATION));
      ops.add(
          new Op(
              op.id(),
              op.work(),
              op.scope(),
              after,
              op.priority(),
              op.chunks(),
              op.lagPs(),
              op.origin(),
              op.afterRuns(),
              op.launch()));
    }
    List<Integer> devices =
        ops.stream()
            .flatMap(op -> ((Scope.Listed) op.scope()).members().stream())
            .distinct()
            .sorted()
            .toList();
    List<Dependency> all = ops.stream().map(op -> Dependency.whole(op.id())).toList();
    ops.add(
        new Op(
            "host",
            new Work.Delay(stepPs, Work.Delay.Cause.HOST),
            new Scope.Listed(devices),
            all,
            0,
            1,
            0,
            ORIGIN));
    return new Graph(ops, true, List.of());
  }

  private Graph graph() {
    var alike = new HashMap<Alike, List<Integer>>();
    for (int index = 0; index < tasks.size(); index++) {
      for (int awaited : dependencies[index]) {
        if (tasks.get(index) instanceof Task.Send || tasks.get(awaited) instanceof Task.Send) {
          besideSend.set(index);
          besideSend.set(awaited);
        }
      }
      if (tasks.get(index) instanceof Task.Run run) {
        alike
            .computeIfAbsent(
                new Alike(run.pass(), run.samples().size()), unused -> new ArrayList<>())
            .add(index);
      }
    }
    for (int index = 0; index < tasks.size(); index++) {
      Task task = tasks.get(index);
      if (task instanceof Task.Run run) {
        Optional.ofNullable(alike.remove(new Alike(run.pass(), run.samples().size())))
            .ifPresent(runs -> addRuns(run, runs));
      } else if (!(task instanceof Task.Split)) {
        addOther(task, index);
      }
    }
    return new Graph(ops.stream().map(Supplier::get).toList(), true, List.of());
  }

  private void addRuns(Task.Run first, List<Integer> runs) {
    List<KernelSequence.Launch> launches = first.pass().launches(first.samples().size());
    String prefix = first.pass().equals(first.placement().block().repeat()) ? "whole-batch." : "";
    boolean ownEnds = runs.stream().anyMatch(besideSend::get);
    for (int at = 0; at < launches.size(); at++) {
      boolean own = ownEnds && (at == 0 || at == launches.size() - 1);
      for (List<Integer> sharing : own ? runs.stream().map(List::of).toList() : List.of(runs)) {
        List<Integer> devices =
            sharing.stream().map(index -> ((Task.Run) tasks.get(index)).device()).toList();
        List<Dependency> chain =
            sharing.stream()
                .map(index -> endIds[index])
                .filter(Objects::nonNull)
                .distinct()
                .map(Dependency::whole)
                .toList();
        KernelSequence.Launch launch = launches.get(at);
        add(
            prefix + launch.name() + "@" + devices.get(0),
            placed(launch.work(), devices, first.beside()),
            devices,
            0,
            sharing,
            at == 0 ? () -> awaited(sharing) : () -> chain);
      }
    }
  }

  private void addOther(Task task, int index) {
    Buffer result = task.writes().get(0);
    String name = name(result.content);
    List<Integer> own = List.of(index);
    Supplier<List<Dependency>> after = () -> awaited(own);
    if (task instanceof Task.Send) {
      int from = task.reads().get(0).device;
      add(
          name + ".send@" + from + "-" + result.device,
          new Work.Send(result.bytes, from, result.device),
          List.of(from, result.device),
          0,
          own,
          after);
    } else if (task instanceof Task.Collective collective) {
      DataType type =
          result.content instanceof Buffer.Gradients sums
              ? sums.block().exchangedType()
              : ((Buffer.Rows) result.content).flow().tensor().type();
      var work =
          new Work.Collective(collective.kind(), collective.bytes(), type, 0, Optional.empty());
      add(
          name + "." + Names.of(collective.kind()),
          work,
          collective.devices(),
          collective.priority(),
          own,
          after);
    } else {
      boolean sum = task instanceof Task.Sum;
      List<Integer> device = List.of(result.device);
      add(
          name + (sum ? ".sum@" : ".concatenate@") + result.device,
          placed(Deployment.kernel(task), device, sum),
          device,
          0,
          own,
          after);
    }
  }

  /** Adds an operation that is, so far, the last of each of the tasks {@code of}. */
  private void add(
      String name,
      Work work,
      List<Integer> devices,
      int priority,
      List<Integer> of,
      Supplier<List<Dependency>> after) {
    String id = name;
    for (int copy = 2; !ids.add(id); copy++) {
      id = name + "." + copy;
    }
    String unique = id;
    of.forEach(index -> endIds[index] = unique);
    ops.add(
        () -> new Op(unique, work, new Scope.Listed(devices), after.get(), priority, 1, 0, ORIGIN));
  }

  private List<Dependency> awaited(List<Integer> waiters) {
    var after = new LinkedHashSet<Dependency>();
    for (int waiter : waiters) {
      for (int other : dependencies[waiter]) {
        after.add(
            new Dependency(
                endIds[other],
                other < waiter ? Dependency.Kind.WHOLE : Dependency.Kind.PREVIOUS_ITERATION));
      }
    }
    return List.copyOf(after);
  }

  private String name(Buffer.Content content) {
    if (content instanceof Buffer.Gradients sums) {
      return layers.get(sums.block().range().from()).name() + ".gradients";
    } else if (content instanceof Buffer.Weights weights) {
      return layers.get(weights.block().range().from()).name() + ".weights";
    }
    return ((Buffer.Rows) content).flow().tensor().name();
  }

  private static Work placed(Work work, List<Integer> devices, boolean onServer) {
    if (work instanceof Work.Loop loop) {
      return new Work.Loop(
          loop.count(),
          loop.body().stream()
              .map(
                  op ->
                      new Op(
                          op.id(),
                          op.work(),
                          new Scope.Listed(devices),
                          op.after(),
                          op.priority(),
                          op.chunks(),
                          op.lagPs(),
                          ORIGIN))
              .toList());
    }
    return onServer
        ? new Work.Compute(((Work.Compute) work).kernel(), SERVER_STREAM, Work.Compute.ALL_UNITS)
        : work;
  }
}
