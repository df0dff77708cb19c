package io.acesim.workloads.passes;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Fixed;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.Loop;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;

/** {@link DataParallel} on one stage. */
final class Replicas {
  private static final List<Boolean> DENSE_AND_EXPERT = List.of(false, true);

  /** One segment in one loop of passes; {@code name} is its statement's there. */
  private record SegmentPass(Statement loop, String name, Segment segment) {
    /** The graph's ids for statements of this loop's layer. */
    List<String> ids(List<Statement> steps) {
      return steps.stream().map(step -> Statement.name(loop.layer(), step.name())).toList();
    }

    /** The graph's id for one of the block's operations. */
    String inBlock(String operation) {
      return Statement.name(loop.layer(), name + "." + operation);
    }

    ControlDeps ended(long ahead) {
      return ControlDeps.runs(List.of(inBlock(BlockLoop.END)), ahead);
    }

    /** The block's runs before the last micro-batch. */
    long earlierRuns() {
      return (((Loop) loop.operator()).count() - 1) * segment.count();
    }
  }

  /** Gradients that wait to be exchanged together. */
  private final class Bucket {
    final boolean expert;
    long elements;
    ControlDeps ready = ControlDeps.NOTHING;

    Bucket(boolean expert) {
      this.expert = expert;
    }

    void close() {
      String name = (expert ? "expert-gradients." : "gradients.") + exchanges.size();
      ControlDeps scattered = ready;
      if (elements > 0 && copies(expert) > 1) {
        exchanges.add(once(reduction(name, expert, elements, ready)));
        scattered = ControlDeps.after(exchanges.get(exchanges.size() - 1));
      }
      if (elements > 0 && mesh.size(MeshAxis.SHARD_COPIES) > 1) {
        exchanges.add(once(sumOfShards(name, Division.ceil(elements, copies(expert)), scattered)));
      }
      elements = 0;
    }
  }

  private final DataParallel options;
  private final Precision precision;
  private final TensorProgram program;
  private final Mesh mesh;
  private final int stage;
  private final StepPhase makesGradients;
  private final List<Statement> steps;
  private final List<Segment> segments = new ArrayList<>();
  private final List<Bucket> buckets = List.of(new Bucket(false), new Bucket(true));
  private final List<String> passes = new ArrayList<>();
  private final List<String> exchanges = new ArrayList<>();
  private ControlDeps lastGather = ControlDeps.NOTHING;

  /** The outermost statements of the new program go into {@code steps}. */
  Replicas(
      DataParallel options,
      Precision precision,
      TensorProgram program,
      int stage,
      List<Statement> steps) {
    this.options = options;
    this.precision = precision;
    this.program = program;
    this.stage = stage;
    this.steps = steps;
    mesh = program.mesh();
    makesGradients =
        program.steps(StepPhase.WEIGHT_GRADIENT).isEmpty()
            ? StepPhase.BACKWARD
            : StepPhase.WEIGHT_GRADIENT;
  }

  /** Of the forward passes that have been added. */
  StageWeights weights() {
    return new StageWeights(segments, mesh);
  }

  /** Adds one of the stage's loops, with the exchanges inside it and beside it. */
  void add(Statement loop) {
    var given = (Loop) loop.operator();
    var body = new ArrayList<Statement>();
    ControlDeps gathered = ControlDeps.after(given.body().steps().get(0).name());
    for (Statement step : given.body().steps()) {
      if (!(step.operator() instanceof BlockLoop blocks)) {
        body.add(step);
        continue;
      }
      var pass = new SegmentPass(loop, step.name(), blocks.segment());
      boolean forward = blocks.phase() == StepPhase.FORWARD;
      boolean last = blocks.phase() == makesGradients;
      ControlDeps entry =
          forward ? gatherOnce(pass) : last ? scatterEachPass(pass) : ControlDeps.NOTHING;
      // The logits' weights are still whole when their backward pass starts.
      if (options.zero() == 3
          && (forward || (blocks.phase() == StepPhase.BACKWARD && pass.segment().isLayer()))) {
        int prefetch = options.overlaps() ? options.prefetch() : 0;
        List<Statement> gathers = gathers(pass, pass.ended(-prefetch));
        entry = entry.and(ControlDeps.runs(pass.ids(gathers), 1));
        if (!gathers.isEmpty()) {
          Statement weights =
              loop(pass, ".weights", 1, gathers, prefetch == 0 ? step.binding().waits() : gathered);
          body.add(weights);
          gathered = ControlDeps.after(weights.name());
        }
      }
      body.add(step.with(new BlockLoop(pass.segment(), blocks.phase(), blocks.entry().and(entry))));
      if (forward) {
        segments.add(pass.segment());
      } else if (last) {
        fillBuckets(pass);
      }
    }
    steps.add(loop.with(new Loop(given.count(), program.with(body))));
    if (loop.stage() == stage) {
      passes.add(loop.name());
    }
  }

  /** Exchanges what is left once the passes are over, and returns what the update waits for. */
  ControlDeps finishExchanges() {
    for (Bucket bucket : buckets) {
      if (options.zero() < 2 && !options.overlaps()) {
        bucket.elements = weights().elements(bucket.expert);
        bucket.ready = ControlDeps.after(passes);
      }
      bucket.close();
    }
    return ControlDeps.after(passes).and(ControlDeps.after(exchanges));
  }

  /** Takes the gradients' norm, runs Adam on this rank's share, and clears the gradients. */
  void update(ControlDeps gradients) {
    long elements = weights().share(options.zero() >= 1);
    var share =
        new Tensor("gradients", List.of(elements), precision.gradients(), new Layout.Local());
    long cleared = weights().share(options.zero() >= 2) * precision.gradients().bytes();
    var norm =
        new Kernel.Streaming(
            2.0 * (double) elements, Kernel.Pipe.VECTOR, share.localBytes(), cleared, 0);
    ControlDeps normed =
        ControlDeps.after(once(Statement.of("gradient-norm", new Fixed(norm), gradients)));
    ControlDeps updated =
        ControlDeps.after(
            once(
                new Statement(
                    "",
                    "update",
                    Optimiser.ADAM,
                    List.of(share),
                    List.of(share.as("weights." + stage, share.layout()).of(precision.tensors())),
                    Binding.DEFAULT.after(normed))));
    for (boolean expert : DENSE_AND_EXPERT) {
      long all = weights().elements(expert);
      if (gathersAfterUpdate() && !options.overlaps() && all > 0 && copies(expert) > 1) {
        once(
            collective(
                expert ? "expert-weights" : "weights",
                CollectiveKind.ALL_GATHER,
                MeshAxis.data(expert),
                all,
                precision.tensors(),
                updated));
      }
    }
  }

  static Statement collective(
      String name,
      CollectiveKind kind,
      MeshAxis axis,
      long elements,
      DataType type,
      ControlDeps waits) {
    var buffer = new Tensor(name, List.of(elements), type, new Layout.Local());
    return Statement.of(name, Redistribution.inOrder(kind, axis), waits, buffer);
  }

  private boolean gathersAfterUpdate() {
    return options.zero() == 1 || options.zero() == 2;
  }

  /** ZeRO 1 and 2 gather the updated weights beside the first forward pass, which waits so. */
  private ControlDeps gatherOnce(SegmentPass pass) {
    List<Statement> gathers =
        gathersAfterUpdate() && options.overlaps() ? gathers(pass, ControlDeps.NOTHING) : List.of();
    if (!gathers.isEmpty()) {
      lastGather = ControlDeps.after(beside(pass, loop(pass, ".weights", 1, gathers, lastGather)));
    }
    return ControlDeps.runs(pass.ids(gathers), 1);
  }

  /**
   * ZeRO 2 and 3 scatter each block's gradients in every backward pass. Returns what the block
   * waits for, so that only one earlier block's gradients are still whole.
   */
  private ControlDeps scatterEachPass(SegmentPass pass) {
    if (options.zero() < 2) {
      return ControlDeps.NOTHING;
    }
    List<Statement> scatters =
        perBlock(
            pass, ".scatter", CollectiveKind.REDUCE_SCATTER, precision.gradients(), pass.ended(1));
    if (!scatters.isEmpty()) {
      long microBatches = ((Loop) pass.loop().operator()).count();
      exchanges.add(
          beside(pass, loop(pass, ".gradients", microBatches, scatters, ControlDeps.NOTHING)));
    }
    if (mesh.size(MeshAxis.SHARD_COPIES) > 1) {
      // Shards accumulate over the micro-batches, so only the last one's are summed across the
      // sets.
      long elements =
          DENSE_AND_EXPERT.stream()
              .mapToLong(
                  expert -> Division.ceil(pass.segment().block().elements(expert), copies(expert)))
              .sum();
      Statement sum =
          sumOfShards(
              pass.name(), elements, ControlDeps.runs(pass.ids(scatters), pass.earlierRuns() + 1));
      exchanges.add(beside(pass, loop(pass, ".shards", 1, List.of(sum), ControlDeps.NOTHING)));
    }
    return ControlDeps.runs(pass.ids(scatters), options.overlaps() ? -1 : 0);
  }

  /** Below ZeRO 2, gradients join buckets as the last micro-batch's backward pass makes them. */
  private void fillBuckets(SegmentPass pass) {
    if (options.zero() >= 2 || !options.overlaps()) {
      return;
    }
    long shared = pass.segment().kind() == Segment.Kind.HEAD ? weights().sharedElements() : 0;
    for (int layer = 1; layer <= pass.segment().count(); layer++) {
      for (Block.Weight weight : pass.segment().block().weights()) {
        Bucket bucket = buckets.get(weight.expert() ? 1 : 0);
        bucket.elements += weight.elements() == shared ? 0 : weight.elements();
        bucket.ready =
            ControlDeps.runs(
                weight.makers().stream().map(pass::inBlock).toList(), pass.earlierRuns() + layer);
        if (bucket.elements * precision.gradients().bytes() >= options.bucketBytes()) {
          bucket.close();
        }
      }
    }
  }

  private List<Statement> gathers(SegmentPass pass, ControlDeps waits) {
    boolean narrow = options.zero() == 3 && pass.segment().isLayer();
    return perBlock(
        pass,
        ".gather",
        CollectiveKind.ALL_GATHER,
        narrow ? precision.products() : precision.tensors(),
        waits);
  }

  /** A collective over the block's dense weights, and one over its experts'. */
  private List<Statement> perBlock(
      SegmentPass pass, String suffix, CollectiveKind kind, DataType type, ControlDeps waits) {
    var collectives = new ArrayList<Statement>();
    for (boolean expert : DENSE_AND_EXPERT) {
      long elements = pass.segment().block().elements(expert);
      if (elements > 0 && copies(expert) > 1) {
        String name = pass.name() + suffix + (expert ? "-experts" : "");
        collectives.add(collective(name, kind, MeshAxis.data(expert), elements, type, waits));
      }
    }
    return collectives;
  }

  private Statement reduction(String name, boolean expert, long elements, ControlDeps waits) {
    CollectiveKind kind =
        options.zero() == 0 ? CollectiveKind.ALL_REDUCE : CollectiveKind.REDUCE_SCATTER;
    return collective(name, kind, MeshAxis.data(expert), elements, precision.gradients(), waits);
  }

  private Statement sumOfShards(String name, long elements, ControlDeps waits) {
    return collective(
        name + ".sum",
        CollectiveKind.ALL_REDUCE,
        MeshAxis.SHARD_COPIES,
        elements,
        precision.gradients(),
        waits);
  }

  /** A loop that runs {@code times} for each block of the segment. */
  private Statement loop(
      SegmentPass pass, String suffix, long times, List<Statement> body, ControlDeps waits) {
    return Statement.of(
        pass.name() + suffix, new Loop(times * pass.segment().count(), program.with(body)), waits);
  }

  /** Adds a statement beside the loop of passes, and returns its name. */
  private String beside(SegmentPass pass, Statement step) {
    return outermost(step.at(pass.loop().layer(), pass.loop().binding()));
  }

  /** Adds a statement that belongs to no pass, and returns its name. */
  private String once(Statement step) {
    return outermost(
        step.at(mesh.pp() == 1 ? "" : "stage" + stage, Binding.on(stage, StepPhase.UPDATE)));
  }

  private String outermost(Statement step) {
    steps.add(step);
    return step.name();
  }

  private int copies(boolean expert) {
    return mesh.size(MeshAxis.data(expert));
  }
}
