package io.acesim.workloads.table;

import io.acesim.core.Names;
import io.acesim.core.QueueOrder;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.table.LayerTable.Exchange;
import io.acesim.workloads.table.LayerTable.Layer;
import io.acesim.workloads.table.LayerTable.Pass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/** One compute stream, and the collectives it starts and waits for, in the order given. */
final class StepSequence {
  /** ASTRA-sim idles for one cycle of 1 ns after each step. */
  private static final long IDLE_CYCLE_PS = 1000;

  private static final Scope ALL = new Scope.All();

  private final List<Op> ops = new ArrayList<>();
  private final Set<String> ids = new HashSet<>();

  /** What the next kernel waits for: the last kernel, then any collectives. */
  private final List<String> awaited = new ArrayList<>();

  /** For a forward kernel, the collective that brings its weights up to date, if it is started. */
  private final Map<String, String> weightCollectives = new HashMap<>();

  /** Adds a kernel. {@code suffix} tells a repeated step from the first. */
  void compute(Layer layer, Pass pass, String suffix) {
    String id = kernelId(layer, pass) + suffix;
    var work =
        new Work.Compute(
            layer.step(pass).kernel(), Work.Compute.DEFAULT_STREAM, Work.Compute.ALL_UNITS);
    add(new Op(id, work, ALL, after(awaited), 0, 1, IDLE_CYCLE_PS, layer.origin()));
    awaited.clear();
    awaited.add(id);
  }

  /** Adds an operation that takes a kernel's turn. */
  void inTurn(Op op) {
    add(op.waiting(after(awaited), List.of()));
    awaited.clear();
    awaited.add(op.id());
  }

  void start(Layer layer, Pass pass) {
    start(layer, pass, "", Optional.empty(), 0);
  }

  /** Starts the step's collective after the last kernel, and returns its id if there is one. */
  Optional<String> start(
      Layer layer, Pass pass, String suffix, Optional<QueueOrder> order, int priority) {
    Exchange exchange = layer.step(pass).exchange().orElse(null);
    if (exchange == null || exchange.scope().isEmpty()) {
      return Optional.empty();
    }
    String id = collectiveId(layer, pass, exchange) + suffix;
    add(
        new Op(
            id,
            new Work.Collective(exchange.kind(), exchange.bytes(), exchange.type(), 0, order),
            exchange.scope().get(),
            after(awaited.stream().limit(1).toList()),
            priority,
            1,
            layer.updateDelayPs(),
            layer.origin()));
    if (pass == Pass.WEIGHT_GRADIENT) {
      weightCollectives.put(kernelId(layer, Pass.FORWARD), id);
    }
    return Optional.of(id);
  }

  void await(Optional<String> collective) {
    collective.ifPresent(awaited::add);
  }

  /** The operations. In a steady state they also wait for the iteration before. */
  List<Op> ops(boolean steadyState) {
    var linked = new ArrayList<Op>(ops.size());
    for (Op op : ops) {
      var previous = new ArrayList<String>(steadyState && linked.isEmpty() ? awaited : List.of());
      Optional.ofNullable(weightCollectives.get(op.id())).ifPresent(previous::add);
      if (previous.isEmpty()) {
        linked.add(op);
        continue;
      }
      var after = new ArrayList<>(op.after());
      previous.forEach(id -> after.add(new Dependency(id, Dependency.Kind.PREVIOUS_ITERATION)));
      linked.add(op.waiting(after, List.of()));
    }
    return linked;
  }

  /** A sentence on the table's entries that were never added, if there are any. */
  Optional<String> unused(LayerTable table) {
    var entries = new StringJoiner("; ");
    for (Pass pass : Pass.values()) {
      var times = new ArrayList<String>();
      var collectives = new ArrayList<String>();
      for (Layer layer : table.layers()) {
        LayerTable.Step step = layer.step(pass);
        if (step.kernel().durationPs() > 0 && !ids.contains(kernelId(layer, pass))) {
          times.add(layer.name());
        }
        if (step.exchange().filter(e -> !ids.contains(collectiveId(layer, pass, e))).isPresent()) {
          collectives.add(layer.name());
        }
      }
      describe(Names.of(pass) + " time", times).ifPresent(entries::add);
      describe(Names.of(pass) + " collective", collectives).ifPresent(entries::add);
    }
    return entries.length() == 0
        ? Optional.empty()
        : Optional.of(
            "As in ASTRA-sim, the %s loop on this fabric leaves out %s."
                .formatted(table.parallelism(), entries));
  }

  private static Optional<String> describe(String entry, List<String> layers) {
    String others = layers.size() > 1 ? " and " + (layers.size() - 1) + " more" : "";
    return layers.stream().findFirst().map(first -> "the " + entry + " of " + first + others);
  }

  private void add(Op op) {
    ops.add(op);
    ids.add(op.id());
  }

  private static List<Dependency> after(List<String> ids) {
    return ids.stream().map(Dependency::whole).toList();
  }

  private static String kernelId(Layer layer, Pass pass) {
    return layer.name() + "." + Names.of(pass);
  }

  private static String collectiveId(Layer layer, Pass pass, Exchange exchange) {
    return kernelId(layer, pass) + "-" + Names.of(exchange.kind());
  }
}
