package io.acesim.workloads.transformer;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.MemoryNeed;
import io.acesim.workloads.graph.ModelFacts;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A whole generation: a prefill, which gives each sequence its first token, and a decode step for
 * each of the others. A step's work is linear in the cache's length, so the steps are one loop at
 * their mean length; several loops where a window bends that line.
 *
 * @param run whose {@code seq} is the prompt, and whose micro-batches are the prefill's
 * @param graphOf lowers a prefill or a decode step
 */
record Generation(Shape shape, Run run, int outputTokens, Function<Run, Graph> graphOf) {
  private static final int LOOPS_WITH_WINDOW = 8;
  private static final String END = "end";

  Graph graph(Origin origin) {
    int prompt = run.seq();
    Graph prefill = graphOf.apply(prefill(run));
    ModelFacts first = prefill.model().orElseThrow();
    var ops = new ArrayList<>(List.of(loop("prefill", 1, prefill, List.of(), origin)));
    double flops = first.flops();
    int steps = outputTokens - 1;
    int loops = Math.min(steps, shape.hasWindowWithin(prompt + steps) ? LOOPS_WITH_WINDOW : 1);
    for (int index = 0; index < loops; index++) {
      int done = steps * index / loops;
      int count = steps * (index + 1) / loops - done;
      Graph step = decodeAt(prompt + done + (count + 1) / 2);
      flops += count * step.model().orElseThrow().flops();
      var before = List.of(Dependency.whole(ops.get(index).id()));
      ops.add(
          loop(index == 0 ? "decode" : "decode-from-" + (done + 1), count, step, before, origin));
    }
    ModelFacts last = decodeAt(prompt + steps).model().orElseThrow();
    var memory =
        new ModelFacts.Memory(
            last.memory().weights(),
            0,
            0,
            Math.max(first.memory().activations(), last.memory().activations()),
            last.memory().kvCache());
    var facts =
        new ModelFacts(
            first.parameters(),
            first.activeParameters(),
            last.tokens() * outputTokens,
            flops,
            memory);
    return new Graph(ops, false, prefill.notes(), Optional.of(facts))
        .needing(List.of(new MemoryNeed(memory.total(), StageMemory.advice(memory))));
  }

  static Run prefill(Run run) {
    return run.as(Run.Mode.PREFILL, run.seq(), run.microBatch(), run.microBatches());
  }

  static Run decode(Run run, int length) {
    int passes = run.dispatcher().together();
    return run.as(Run.Mode.DECODE, length, run.microBatch() * run.microBatches() / passes, passes);
  }

  private Graph decodeAt(int length) {
    return graphOf.apply(decode(run, length));
  }

  /** Each run of the step starts when the one before has ended. */
  private static Op loop(
      String name, int count, Graph step, List<Dependency> after, Origin origin) {
    var body = new ArrayList<Op>();
    String end = name + "." + END;
    var lastRun = List.of(new Dependency(end, Dependency.Kind.PREVIOUS_ITERATION));
    for (Op op : within(name + ".", step.ops())) {
      body.add(op.after().isEmpty() ? op.waiting(lastRun, op.afterRuns()) : op);
    }
    List<Dependency> all = body.stream().map(op -> Dependency.whole(op.id())).toList();
    body.add(new Op(end, new Work.Delay(0), new Scope.All(), all, origin));
    return new Op(name, new Work.Loop(count, body), new Scope.All(), after, origin);
  }

  private static List<Op> within(String prefix, List<Op> ops) {
    return ops.stream()
        .map(
            op ->
                new Op(
                    prefix + op.id(),
                    op.work() instanceof Work.Loop loop
                        ? new Work.Loop(loop.count(), within(prefix, loop.body()))
                        : op.work(),
                    op.scope(),
                    op.after().stream()
                        .map(on -> new Dependency(prefix + on.id(), on.kind()))
                        .toList(),
                    op.priority(),
                    op.chunks(),
                    op.lagPs(),
                    op.origin(),
                    op.afterRuns().stream()
                        .map(
                            on ->
                                new RunDependency(
                                    prefix + on.id(),
                                    on.ahead(),
                                    on.every(),
                                    on.first(),
                                    on.skip()))
                        .toList(),
                    op.launch()))
        .toList();
  }
}
