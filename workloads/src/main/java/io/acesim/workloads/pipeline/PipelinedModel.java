package io.acesim.workloads.pipeline;

import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.StructuralOp;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.passes.Block;
import io.acesim.workloads.passes.BlockLoop;
import io.acesim.workloads.passes.Segment;
import io.acesim.workloads.passes.StageWeights;
import io.acesim.workloads.spmd.Loop;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A model on stages. Each chunk has a loop of passes for each phase, with loops of layers inside,
 * so the program's size does not grow with the batch. Dependencies between the loops' runs give the
 * schedule's order. Each rank sends only its share of the tokens; where the sequence is not sliced,
 * the receivers then gather them.
 */
public final class PipelinedModel {
  private final Pipelining pipeline;
  private final List<List<Segment>> chunks;
  private final Mesh mesh;
  private final int passesOfChunk;
  private final Timetable timetable;
  private final TensorProgram empty;
  private final Tensor activations;
  private final boolean exchangesByRound;

  PipelinedModel(Pipelining pipeline, List<List<Segment>> chunks, Mesh mesh, int microBatches) {
    this.pipeline = pipeline;
    this.chunks = chunks;
    this.mesh = mesh;
    passesOfChunk = microBatches / pipeline.schedule().copies();
    Block first = chunks.get(0).get(0).block();
    timetable = new Timetable(pipeline.schedule(), mesh.pp(), microBatches, first.trains());
    empty = TensorProgram.on(mesh, MeshAxis.TENSOR).program();
    activations = first.input();
    exchangesByRound = !pipeline.overlaps() && pipeline.schedule().chunks() > 1;
  }

  /** Stage by stage, the loops of passes and of sends. Replicas exchange nothing yet. */
  public TensorProgram program() {
    var loops = new ArrayList<Statement>();
    for (int stage = 0; stage < mesh.pp(); stage++) {
      for (Timetable.ChunkPasses passes : timetable.on(stage)) {
        loops.add(loop(passes, "passes", onePass(passes), passes.stage()));
        timetable
            .target(passes)
            .ifPresent(
                target ->
                    loops.add(
                        loop(passes, "sends", List.of(send(passes, target)), target.stage())));
      }
    }
    return empty.with(loops);
  }

  public StageWeights weights(int stage) {
    return new StageWeights(
        timetable.on(stage).stream()
            .filter(passes -> passes.phase() == StepPhase.FORWARD)
            .map(Timetable.ChunkPasses::chunk)
            .distinct()
            .flatMap(chunk -> chunks.get(chunk).stream())
            .toList(),
        mesh);
  }

  /** The most that a rank keeps at once for backward passes that are still to come. */
  public double keptBytes(int stage) {
    return timetable.peakBytes(
        stage,
        passes ->
            chunks.get(passes.chunk()).stream()
                .mapToDouble(
                    each -> each.count() * (double) each.block().memoryChange(passes.phase()))
                .sum());
  }

  private Statement loop(
      Timetable.ChunkPasses passes, String action, List<Statement> body, int toStage) {
    return Statement.of(
            passes.name(action), new Loop(passesOfChunk, empty.with(body)), ControlDeps.NOTHING)
        .at(timetable.layer(passes), Binding.between(passes.stage(), toStage, passes.phase()));
  }

  private List<Statement> onePass(Timetable.ChunkPasses passes) {
    var body =
        new ArrayList<>(
            List.of(Statement.of(passes.name("begin"), StructuralOp.MARK, beforePass(passes))));
    if (timetable.source(passes).isPresent()
        && mesh.tp() > 1
        && activations.layout() instanceof Layout.Replicated) {
      var gather = Redistribution.between(share().layout(), activations.layout(), MeshAxis.TENSOR);
      body.add(Statement.of(passes.name("input"), gather, afterLast(body), activations));
    }
    var segments = new ArrayList<>(chunks.get(passes.chunk()));
    if (passes.phase() != StepPhase.FORWARD) {
      Collections.reverse(segments);
    }
    for (Segment segment : segments) {
      body.add(
          Statement.of(
              passes.name(segment.name()),
              new BlockLoop(segment, passes.phase(), inStep(passes, segment)),
              afterLast(body)));
    }
    body.add(Statement.of(passes.name("end"), StructuralOp.MARK, afterLast(body)));
    return body;
  }

  /**
   * Keeps the first pass of a pair from running ahead, which would leave the other with nothing to
   * hide its exchanges behind. Each layer waits until the other pass has done as many, or one fewer
   * if both go forward. Only chunks with the same layers of experts can be matched so.
   */
  private ControlDeps inStep(Timetable.ChunkPasses passes, Segment segment) {
    Predicate<Timetable.ChunkPasses> matches =
        each ->
            chunks.get(each.chunk()).stream()
                .filter(other -> other.block().elements(true) > 0)
                .map(other -> Map.entry(other.name(), other.count()))
                .toList()
                .equals(List.of(Map.entry(segment.name(), segment.count())));
    String end = Statement.name(segment.name(), BlockLoop.END);
    long layers = segment.count();
    int lead = segment.block().trains() ? 0 : 1;
    return new ControlDeps(
        List.of(),
        timetable
            .partner(
                passes,
                other ->
                    Optional.of(timetable.id(other, end))
                        .filter(id -> matches.test(passes) && matches.test(other)))
            .runs()
            .stream()
            .map(
                on ->
                    new RunDependency(
                        on.id(),
                        (on.ahead() - 1) * layers - lead,
                        on.every() * layers,
                        on.first() * layers,
                        on.skip() * layers))
            .toList());
  }

  /** What a pass waits for: the one before it on its stage, and its input. */
  private ControlDeps beforePass(Timetable.ChunkPasses passes) {
    ControlDeps waits =
        timetable
            .predecessors(passes, this::ended)
            .and(timetable.awaiting(passes, passes.sequence(), 0, this::received))
            .and(timetable.joined(passes, this::received));
    if (!exchangesByRound) {
      return pipeline.overlaps() ? waits : waits.and(timetable.predecessors(passes, this::sent));
    }
    for (PipelineSchedule.PassSequence other : timetable.sequences(passes.stage())) {
      int offset = Timetable.sameRound(passes, other);
      waits =
          waits
              .and(timetable.awaiting(passes, other, offset - 1, this::sent))
              .and(
                  timetable.awaiting(
                      passes,
                      other,
                      offset + early(passes.stage(), other.phase()),
                      this::received));
    }
    return waits;
  }

  private Statement send(Timetable.ChunkPasses passes, Timetable.ChunkPasses target) {
    ControlDeps waits =
        ControlDeps.runs(List.of(timetable.id(passes, "end")), 1)
            .and(timetable.joined(passes, this::ended));
    if (exchangesByRound) {
      waits =
          waits
              .and(timetable.round(passes, 0, this::ended))
              .and(
                  timetable.round(target, -1 - early(target.stage(), target.phase()), this::ended));
    } else if (!pipeline.overlaps()) {
      waits = waits.and(timetable.predecessors(target, this::ended));
    }
    return Statement.of(passes.name("send"), StructuralOp.SEND, waits, share());
  }

  /** What one rank sends of the activations, or of their gradient. */
  public Tensor share() {
    long elements = activations.as("", new Layout.Replicated()).localElements();
    return new Tensor(
        "share", List.of(elements), activations.type(), new Layout.Sliced(0, mesh.tp()));
  }

  /**
   * What comes round from the pipeline's other end arrives this many passes before it is needed.
   */
  private int early(int stage, StepPhase phase) {
    return stage == (phase == StepPhase.FORWARD ? 0 : mesh.pp() - 1)
        ? Math.max(0, pipeline.schedule().group() - mesh.pp())
        : 0;
  }

  private Optional<String> ended(Timetable.ChunkPasses passes) {
    return Optional.of(timetable.id(passes, "end"));
  }

  private Optional<String> sent(Timetable.ChunkPasses passes) {
    return timetable.target(passes).map(unused -> timetable.id(passes, "send"));
  }

  private Optional<String> received(Timetable.ChunkPasses passes) {
    return timetable.source(passes).map(source -> timetable.id(source, "send"));
  }

  private static ControlDeps afterLast(List<Statement> body) {
    return ControlDeps.after(body.get(body.size() - 1).name());
  }
}
