package io.acesim.workloads.table;

import static io.acesim.workloads.table.LayerTable.Pass.FORWARD;
import static io.acesim.workloads.table.LayerTable.Pass.INPUT_GRADIENT;
import static io.acesim.workloads.table.LayerTable.Pass.WEIGHT_GRADIENT;

import io.acesim.core.QueueOrder;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.table.LayerTable.Layer;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Orders a layer table's steps as the training loops of ASTRA-sim 1.0 (07d5d19) do. */
public final class TrainingLoop {
  private static final int TOP_PRIORITY = 1;

  /**
   * How another simulator's loop differs.
   *
   * @param awaitsInputGradient whether that collective ends before the weight gradient starts
   * @param preamble what runs in turn at the start of each iteration
   */
  public record Variant(boolean awaitsInputGradient, List<Op> preamble) {
    public static final Variant ASTRA_SIM = new Variant(false, List.of());
  }

  private final LayerTable table;
  private final List<Layer> layers;
  private final StepSequence sequence = new StepSequence();

  private TrainingLoop(LayerTable table) {
    this.table = table;
    this.layers = table.layers();
  }

  /**
   * So many passes from a cold start, or else one iteration of a steady state. Its notes are those
   * given, and one for table entries that it never uses.
   */
  public static Graph of(LayerTable table, List<String> notes, OptionalInt passes) {
    return of(table, Variant.ASTRA_SIM, notes, passes);
  }

  public static Graph of(
      LayerTable table, Variant variant, List<String> notes, OptionalInt passes) {
    var loop = new TrainingLoop(table);
    variant.preamble().forEach(loop.sequence::inTurn);
    switch (table.parallelism()) {
      case MICRO ->
          IntStream.range(0, passes.orElse(1))
              .forEach(
                  pass ->
                      loop.sequence.start(
                          table.layers().get(0),
                          WEIGHT_GRADIENT,
                          pass == 0 ? "" : "-" + pass,
                          Optional.empty(),
                          0));
      case DISTRIBUTED_INFERENCE -> table.layers().forEach(layer -> loop.forward(layer, ""));
      case DATA, HYBRID_DLRM, HYBRID_DLRM_ENHANCED -> loop.dataParallel();
      default -> loop.modelParallel(variant.awaitsInputGradient());
    }
    boolean repeats = table.parallelism() != Parallelism.MICRO;
    List<Op> ops = loop.sequence.ops(repeats);
    if (repeats && passes.isPresent()) {
      ops =
          List.of(
              new Op(
                  "passes",
                  new Work.Loop(passes.getAsInt(), ops),
                  new Scope.All(),
                  List.of(),
                  table.layers().get(0).origin()));
    }
    return new Graph(
        ops,
        repeats && passes.isEmpty(),
        Stream.concat(notes.stream(), loop.sequence.unused(table).stream()).toList());
  }

  private void dataParallel() {
    boolean dlrm = table.parallelism().dlrm();
    Layer embedding = layers.get(0);
    Optional<String> allToAll = Optional.empty();
    for (int i = 0; i < layers.size(); i++) {
      sequence.compute(layers.get(i), FORWARD, "");
      if (dlrm && i == 0) {
        allToAll = sequence.start(embedding, FORWARD, "", Optional.empty(), TOP_PRIORITY);
      }
      if (i == table.lastBottomLayer()) {
        sequence.await(allToAll);
      }
    }
    for (int i = layers.size() - 1; i >= 0; i--) {
      sequence.compute(layers.get(i), WEIGHT_GRADIENT, "");
      sequence.start(layers.get(i), WEIGHT_GRADIENT);
      if (i > 0) {
        sequence.compute(layers.get(i), INPUT_GRADIENT, "");
      }
      if (dlrm && i == table.lastBottomLayer() + 1) {
        allToAll = sequence.start(embedding, INPUT_GRADIENT, "", Optional.empty(), TOP_PRIORITY);
      }
    }
    if (table.parallelism() == Parallelism.HYBRID_DLRM) {
      sequence.await(allToAll);
    }
  }

  private void modelParallel(boolean awaitsInputGradient) {
    layers.forEach(layer -> forward(layer, ""));
    for (int i = layers.size() - 1; i >= 0; i--) {
      for (int again = table.recomputeFrom().getOrDefault(i, i); again < i; again++) {
        forward(layers.get(again), "-for-" + i);
      }
      Layer layer = layers.get(i);
      sequence.compute(layer, INPUT_GRADIENT, "");
      Optional<String> inputGradient =
          i > 0 || table.parallelism().transformer()
              ? sequence.start(layer, INPUT_GRADIENT, "", Optional.of(QueueOrder.LIFO), 0)
              : Optional.empty();
      if (awaitsInputGradient) {
        sequence.await(inputGradient);
        inputGradient = Optional.empty();
      }
      sequence.compute(layer, WEIGHT_GRADIENT, "");
      sequence.start(layer, WEIGHT_GRADIENT, "", Optional.of(QueueOrder.FIFO), 0);
      sequence.await(inputGradient);
    }
  }

  private void forward(Layer layer, String suffix) {
    sequence.compute(layer, FORWARD, suffix);
    sequence.await(sequence.start(layer, FORWARD, suffix, Optional.empty(), 0));
  }
}
