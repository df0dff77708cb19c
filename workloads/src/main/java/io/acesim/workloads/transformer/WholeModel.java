package io.acesim.workloads.transformer;

import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.passes.Recomputation;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.spmd.TensorProgramBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A transformer as one program of the same kernels, before any parallelism is chosen. */
final class WholeModel {
  private static final Set<String> FEED_FORWARD_PARTS =
      Set.of("router", "dispatch", "combine", "ffn", "experts", "shared");

  private static final Layout BY_TOKEN = new Layout.Sliced(0, 1);

  private final TensorProgramBuilder program = TensorProgram.on(1);
  private Optional<Tensor> last = Optional.empty();

  private WholeModel() {}

  static Training training(Shape shape, Run run, Passes passes, List<String> notes) {
    var all = new ArrayList<>(notes);
    all.add(
        "The plan updates each layer as its gradients arrive, and so leaves out the norm of all gradients that the scenario as given takes first.");
    if (run.microBatches() > 1 || passes.recompute() != Recomputation.NONE) {
      all.add(
          "The plan takes the whole batch in one pass and keeps its activations: it has neither micro-batches nor recomputation.");
    }
    if (shape.traits().tied()) {
      all.add(
          "In the plan the logits have their own copy of the embedding table, and its gradient is exchanged by itself.");
    }
    var rebuild =
        new Training.Rebuild(
            Math.toIntExact(run.sequences()),
            sequences ->
                passes
                    .unfusing()
                    .withAttention(forward(shape, run.inOnePass(sequences, Mesh.of(1, 1), 0))));
    return new Training(
        rebuild.forward().apply(rebuild.batch()),
        new Backward(passes.backward().weightsFirst(), false),
        Optimiser.ADAM,
        Optional.of(rebuild),
        Optional.of(passes.unfusing()),
        all);
  }

  private static TensorProgram forward(Shape shape, Run run) {
    var blocks = new Blocks(shape, run, false, Inference.NONE);
    var chain = new WholeModel();
    chain.add(blocks.embedding(), part -> "embedding");
    var kinds = new HashMap<Shape.Layer, TensorProgram>();
    for (int layer = 0; layer < shape.layers(); layer++) {
      TensorProgram block =
          kinds.computeIfAbsent(shape.stack().get(layer), kind -> blocks.layer(kind).get(0));
      String name = "layer" + (layer + 1);
      chain.add(
          block,
          part ->
              name
                  + (FEED_FORWARD_PARTS.contains(part.replaceFirst("-.*", ""))
                      ? ".feed-forward"
                      : ".attention"));
    }
    chain.add(blocks.head(), part -> "head");
    return chain.program.program();
  }

  /**
   * Feeds a block from the last; {@code layerOfPart} names the layer that each of its parts goes
   * into.
   */
  private void add(TensorProgram block, UnaryOperator<String> layerOfPart) {
    var renamed = new HashMap<String, Tensor>();
    for (Statement step : block.steps()) {
      if (step.operator() instanceof Input) {
        last.ifPresent(result -> renamed.put(step.name(), result));
        continue;
      }
      String layer = layerOfPart.apply(step.layer());
      List<Tensor> inputs =
          step.inputs().stream()
              .map(
                  input ->
                      renamed.computeIfAbsent(
                          input.name(),
                          name ->
                              program.parameter(
                                  layer, input.as(layer + "." + name, input.layout()))))
              .toList();
      List<Tensor> outputs =
          step.outputs().stream()
              .map(
                  output ->
                      renamed.computeIfAbsent(
                          output.name(), name -> output.as(layer + "." + name, BY_TOKEN)))
              .toList();
      program.add(new Statement(layer, step.name(), step.operator(), inputs, outputs));
      last = Optional.of(outputs.get(0));
    }
  }
}
