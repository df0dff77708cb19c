package io.acesim.workloads.transformer;

import io.acesim.core.Division;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.MemoryNeed;
import io.acesim.workloads.graph.ModelFacts;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.passes.Block;
import io.acesim.workloads.passes.DataParallel;
import io.acesim.workloads.passes.HostTime;
import io.acesim.workloads.passes.Recomputation;
import io.acesim.workloads.passes.Segment;
import io.acesim.workloads.passes.StageWeights;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.pipeline.OneForwardOneBackward;
import io.acesim.workloads.pipeline.PipelinedModel;
import io.acesim.workloads.pipeline.Pipelining;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One step of a transformer before its passes have run. It is immutable. */
public final class TransformerStep {
  /** The model's blocks, which do not depend on its stages or replicas. */
  record Parts(Blocks blocks, LayerStack layers, List<Segment> segments) {}

  private final Field workload;
  private final Shape shape;
  private final Run run;
  private final Passes passes;
  private final List<String> notes;

  /** {@code workload} is where errors are reported. */
  TransformerStep(Field workload, Shape shape, Run run, Passes passes, List<String> notes) {
    this.workload = workload;
    this.shape = shape;
    this.run = run;
    this.passes = passes;
    this.notes = notes;
  }

  Shape shape() {
    return shape;
  }

  Run run() {
    return run;
  }

  Inference inference() {
    return Inference.read(workload, run);
  }

  public Passes passes() {
    return passes;
  }

  public int stages() {
    return run.mesh().pp();
  }

  public int microBatches() {
    return run.microBatches();
  }

  public TransformerStep with(Passes others) {
    return new TransformerStep(workload, shape, run, others, notes);
  }

  /** The same with each replica's batch as one micro-batch, and without recomputation. */
  public TransformerStep inOnePass() {
    Run whole = run.inOnePass(run.microBatch() * run.microBatches(), run.mesh(), run.skew());
    var plain =
        new Pipelining(
            new OneForwardOneBackward(passes.pipeline().schedule().chunks(), 1),
            passes.pipeline().overlaps());
    return new TransformerStep(
        workload, shape, whole, passes.with(Recomputation.NONE).with(plain), notes);
  }

  /** The same with its launches replayed as a graph, so that the host paces no block. */
  public TransformerStep replayed() {
    return new TransformerStep(
        workload, shape, run, passes.with(new HostTime(0, hostStepPs())), notes);
  }

  /** The host's time between steps. */
  public long hostStepPs() {
    return passes.host().stepPs();
  }

  /** Builds the forward programs, runs the passes, and lowers the result. */
  public Graph graph() {
    if (run.mode() == Run.Mode.GENERATE) {
      return new Generation(shape, run, inference().outputTokens(), phase -> inPhase(phase).graph())
          .graph(workload.node().origin());
    }
    try {
      Parts parts = parts();
      PipelinedModel model =
          passes.pipeline().apply(parts.segments(), run.mesh(), run.microBatches());
      TensorProgram step =
          passes
              .unfusing()
              .apply(
                  replicas()
                      .apply(
                          model.program(),
                          run.precision(),
                          passes.pipeline().schedule().copies() > 1));
      step = passes.host().afterStep(step);
      List<ModelFacts.Memory> stages = memory(parts, model);
      var facts =
          new ModelFacts(
              shape.parameters(),
              shape.activeParameters(),
              Math.multiplyExact(run.sequences(), run.queries()),
              flops(parts.blocks()),
              Collections.max(stages, Comparator.comparingDouble(ModelFacts.Memory::total)));
      Graph lowered = Lowering.toGraph(step, workload);
      return new Graph(lowered.ops(), false, notes, Optional.of(facts))
          .needing(
              stages.stream()
                  .map(memory -> new MemoryNeed(memory.total(), StageMemory.advice(memory)))
                  .toList())
          .with(lowered.dataflow());
    } catch (ArithmeticException e) {
      throw workload.error(
          "the model is too large: one of its tensors is over the limit of 8 EiB.");
    }
  }

  /** The same kernels as one program for one rank, before any parallelism is chosen. */
  public Training training() {
    if (!run.trains()) {
      throw workload.get("mode").error("only training can be placed. Set it to train.");
    }
    return WholeModel.training(shape, run, passes, notes);
  }

  /** The same model on the same ranks, with other values for these keys of the workload. */
  TransformerStep reread(Map<String, String> keys) {
    Node.Mapping changed = workload.mapping();
    for (Map.Entry<String, String> key : keys.entrySet()) {
      changed =
          changed.with(key.getKey(), new Node.Scalar(key.getValue(), false, changed.origin()));
    }
    return new RunReader(new Field(workload.path(), changed))
        .read(shape, run.seq(), run.mesh().stageRanks() * stages(), notes);
  }

  /** A generation's prefill, or one of its decode steps. */
  TransformerStep inPhase(Run phase) {
    return new TransformerStep(
        workload, shape, phase, passes.with(new SoftwareReader(workload).host(phase)), notes);
  }

  Parts parts() {
    var blocks = new Blocks(shape, run, passes.slicesSequence(), inference());
    var layers = new LayerStack(shape, kind -> block(blocks.layer(kind), passes.recompute()));
    return new Parts(blocks, layers, segments(blocks, layers));
  }

  /** Inference has neither gradients nor an optimiser to divide. */
  DataParallel replicas() {
    DataParallel given = passes.dataParallel();
    return run.trains() || given.zero() == 3 ? given : given.withZero(0);
  }

  List<ModelFacts.Memory> memory(Parts parts, PipelinedModel model) {
    var stages = new ArrayList<ModelFacts.Memory>();
    for (int stage = 0; stage < stages(); stage++) {
      StageWeights weights = model.weights(stage);
      double cached = parts.layers().sum(weights.segments(), parts.blocks()::cachedPerSequence);
      stages.add(StageMemory.of(run, replicas(), weights, model.keptBytes(stage), cached));
    }
    return stages;
  }

  private List<Segment> segments(Blocks blocks, LayerStack layers) {
    var segments = new ArrayList<Segment>();
    segments.add(
        new Segment(
            "embedding",
            Segment.Kind.EMBEDDING,
            block(List.of(blocks.embedding()), Recomputation.NONE),
            1,
            0));
    segments.addAll(layers.segments());
    long tied =
        shape.traits().tied() ? Division.ceil(shape.vocab(), run.mesh().tp()) * shape.hidden() : 0;
    segments.add(
        new Segment(
            "head", Segment.Kind.HEAD, block(List.of(blocks.head()), Recomputation.NONE), 1, tied));
    return segments;
  }

  private Block block(List<TensorProgram> byPlace, Recomputation recompute) {
    Optional<Backward> backward = run.trains() ? Optional.of(passes.backward()) : Optional.empty();
    return Block.of(
        byPlace.stream()
            .map(passes.unfusing()::withAttention)
            .map(passes.context()::apply)
            .toList(),
        backward,
        recompute,
        passes.pipeline().schedule().splitsBackward(),
        passes.unfusing(),
        passes.chunking(),
        passes.host());
  }

  /** A backward pass counts as two forward passes, and masked scores do not count. */
  private double flops(Blocks blocks) {
    double layers =
        2 * shape.weightsPerToken() * run.queries()
            + shape.stack().stream()
                    .mapToDouble(layer -> blocks.attentionShape(layer, 1).flops())
                    .sum()
                / run.microBatch();
    double logits = 2.0 * shape.hidden() * shape.vocab() * (run.trains() ? run.seq() : 1);
    return (run.trains() ? 3 : 1) * (layers + logits) * (double) run.sequences();
  }
}
