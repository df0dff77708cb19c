package io.acesim.workloads.lower;

import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.StructuralOp;
import io.acesim.workloads.ir.Uses;
import io.acesim.workloads.passes.BlockLoop;
import io.acesim.workloads.passes.PerPlace;
import io.acesim.workloads.spmd.Launches;
import io.acesim.workloads.spmd.Loop;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a program into a graph, with an operation for each {@link Launches.Part}. Loops stay loops.
 */
public final class Lowering {
  /** The outermost statement around a loop's body, and what the ids in that body start with. */
  private record Enclosure(Statement outermost, String prefix) {}

  private record Place(int stage, int place) {}

  private final Mesh mesh;
  private final Origin origin;
  private final Via via;
  private final Map<Place, Scope> places = new HashMap<>();
  private final Map<String, Dataflow.Cut> tokenCuts = new HashMap<>();
  private final Map<String, Dataflow.Transfer> transfers = new HashMap<>();

  private Lowering(Mesh mesh, Origin origin, Via via) {
    this.via = via;
    this.mesh = mesh;
    this.origin = origin;
  }

  /** All of the graph's operations are given {@code origin}. */
  public static Graph toGraph(TensorProgram program, Origin origin) {
    return toGraph(program, origin, Via.NONE);
  }

  /** A model's step, whose communication goes as its {@code workload} says under {@code via}. */
  public static Graph toGraph(TensorProgram program, Field workload) {
    return toGraph(program, workload.node().origin(), new Via(Optional.of(workload)));
  }

  /** The operations of one pass through a block, as the first stage runs it. */
  public static List<Op> toOps(TensorProgram pass, Field workload) {
    return new Lowering(pass.mesh(), workload.node().origin(), new Via(Optional.of(workload)))
        .ops(pass, Launches.of(pass), Optional.empty(), Optional.empty());
  }

  private static Graph toGraph(TensorProgram program, Origin origin, Via via) {
    var lowering = new Lowering(program.mesh(), origin, via);
    List<Launches.Part> parts = Launches.of(program);
    List<Op> ops = lowering.ops(program, parts, Optional.empty(), Optional.empty());
    if (program.order() == TensorProgram.Order.REPEATED) {
      return new Graph(ops, true, List.of())
          .needing(List.of(PeakMemory.ofTraining(program)))
          .with(new Dataflow(List.of(), ProgramDataflow.updates(program, parts), Map.of()));
    } else if (parts.stream().anyMatch(part -> part.first().operator() instanceof Loop)) {
      var tokens = new Dataflow.Axis("tokens", lowering.tokenCuts, Set.of());
      return new Graph(ops, false, List.of())
          .with(new Dataflow(List.of(tokens), List.of(), lowering.transfers));
    }
    return new Graph(ops, false, List.of())
        .needing(PeakMemory.ofStages(program, parts))
        .with(new Dataflow(ProgramDataflow.axes(program, parts), List.of(), Map.of()));
  }

  /**
   * With an {@code entry}, it is a block: it starts after that and its own last run, and ends in a
   * mark.
   */
  private List<Op> ops(
      TensorProgram program,
      List<Launches.Part> parts,
      Optional<Enclosure> within,
      Optional<ControlDeps> entry) {
    String prefix = within.map(Enclosure::prefix).orElse("");
    var nodes = new ArrayList<Dependencies.Node>();
    for (Launches.Part part : parts) {
      nodes.add(
          new Dependencies.Node(
              nodes.size(), part, PerPlace.names(part.first(), Statement.name(prefix, part.id()))));
    }
    var uses = new Uses(program.statements().values());
    var kernels = new FusedKernels(program, uses);
    var dependencies = new Dependencies(program, uses, nodes);
    var lastRun =
        new ControlDeps(
            List.of(new Dependency(BlockLoop.END, Dependency.Kind.PREVIOUS_ITERATION)), List.of());
    var ops = new ArrayList<Op>();
    for (Dependencies.Node node : nodes) {
      Statement first = node.part().first();
      Statement outermost = within.map(Enclosure::outermost).orElse(first);
      ControlDeps waits = first.binding().waits();
      if (entry.isPresent() && !dependencies.started()) {
        waits = waits.and(entry.get()).and(lastRun);
      }
      List<Dependencies.Edge> edges = dependencies.next(node);
      Optional<TensorProgram.Overlap> overlap = program.overlapOf(first.name());
      for (int place = 0; place < node.ids().size(); place++) {
        String id = node.ids().get(place);
        Work work =
            first.operator() instanceof PerPlace uneven
                ? uneven.works().get(place)
                : work(
                    node.part(),
                    kernels,
                    new Enclosure(outermost, within.isEmpty() ? first.layer() : prefix),
                    id);
        if (work instanceof Work.Compute compute) {
          // Kernels that are launched once are all resident together, each on a stream of its own.
          boolean resident = overlap.filter(TensorProgram.Overlap::launchedOnce).isPresent();
          work =
              new Work.Compute(
                  compute.kernel(), resident ? id : node.stream().name(), node.stream().units());
        }
        var op =
            new Op(
                id,
                work,
                scope(outermost.binding(), node, place),
                after(prefix, waits, edges, node, place),
                first.binding().priority(),
                overlap.map(TensorProgram.Overlap::pieces).orElse(1),
                0,
                origin,
                waits.runs(),
                launch(node.part(), overlap));
        ops.add(via.applyTo(op, first.operator().axis()));
        if (entry.isPresent()) {
          first.operator().tokenCut(first).ifPresent(cut -> tokenCuts.put(id, cut));
        }
        if (first.communicates()) {
          int stageName = outermost.layer().isEmpty() ? 0 : outermost.layer().length() + 1;
          transfers.put(
              id, new Dataflow.Transfer(outermost.binding().phase(), id.substring(stageName)));
        }
      }
    }
    if (entry.isPresent()) {
      Scope stage = mesh.groups(within.orElseThrow().outermost().stage(), MeshAxis.STAGE);
      List<Dependency> all = ControlDeps.after(dependencies.last()).after();
      ops.add(new Op(Statement.name(prefix, BlockLoop.END), new Work.Delay(0), stage, all, origin));
    }
    return ops;
  }

  private Work work(Launches.Part part, FusedKernels kernels, Enclosure around, String id) {
    Operator operator = part.first().operator();
    if (operator instanceof Loop loop) {
      return loop(loop.count(), loop.body(), around, Optional.empty());
    } else if (operator instanceof BlockLoop blocks) {
      return loop(
          blocks.segment().count(),
          blocks.body(),
          new Enclosure(around.outermost(), id),
          Optional.of(blocks.entry()));
    } else if (operator == StructuralOp.SEND) {
      Binding stages = around.outermost().binding();
      return new Work.Send(
          part.first().result().localBytes(),
          mesh.firstRank(stages.from()),
          mesh.firstRank(stages.stage()));
    }
    return kernels.work(part, origin);
  }

  private Work loop(long count, TensorProgram body, Enclosure around, Optional<ControlDeps> entry) {
    return new Work.Loop(count, ops(body, Launches.of(body), Optional.of(around), entry));
  }

  private Scope scope(Binding stages, Dependencies.Node node, int place) {
    if (stages.from() != stages.stage()) {
      return mesh.pairs(stages.from(), stages.stage());
    } else if (node.ids().size() > 1) {
      return places.computeIfAbsent(
          new Place(stages.stage(), place),
          unseen -> mesh.at(stages.stage(), MeshAxis.EXPERT, place));
    }
    return mesh.groups(stages.stage(), node.part().first().operator().axis());
  }

  /** Where both operations differ by place, each place waits only for its own. */
  private static List<Dependency> after(
      String prefix,
      ControlDeps waits,
      List<Dependencies.Edge> edges,
      Dependencies.Node node,
      int place) {
    var after = new ArrayList<Dependency>();
    waits
        .after()
        .forEach(on -> after.add(new Dependency(Statement.name(prefix, on.id()), on.kind())));
    for (Dependencies.Edge edge : edges) {
      List<String> ids = edge.on().ids();
      for (String id :
          node.ids().size() > 1 && ids.size() > 1 ? ids.subList(place, place + 1) : ids) {
        after.add(new Dependency(id, edge.kind()));
      }
    }
    return after;
  }

  private static Launch launch(Launches.Part part, Optional<TensorProgram.Overlap> overlap) {
    if (!part.opens()) {
      return Launch.NONE;
    }
    return overlap
        .filter(TensorProgram.Overlap::launchedOnce)
        .map(own -> own.ring() && part.first().communicates() ? Launch.RING : Launch.ONCE)
        .orElse(Launch.EACH);
  }
}
