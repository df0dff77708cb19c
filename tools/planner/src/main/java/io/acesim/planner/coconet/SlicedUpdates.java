package io.acesim.planner.coconet;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.Units;
import io.acesim.core.compute.Kernel;
import io.acesim.planner.Candidate;
import io.acesim.planner.Plan;
import io.acesim.planner.Search;
import io.acesim.planner.Trial;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The optimiser's schedule for a data-parallel model: each layer's all-reduce is split, its update
 * reordered in between, and its state kept sliced. Small layers may be better left alone.
 */
final class SlicedUpdates {
  /** The smallest size that is rewritten is tried in steps of this factor. */
  private static final int SIZE_STEP = 8;

  /** A slice is updated as soon as it arrives, beside the backward pass. */
  private static final String STREAM = "updates";

  private record Option(long leastBytes, boolean fused) {}

  private final Graph graph;
  private final int ranks;
  private final Map<String, Op> ops;

  private SlicedUpdates(Graph graph, int ranks) {
    this.graph = graph;
    this.ranks = ranks;
    ops = graph.ops().stream().collect(Collectors.toMap(Op::id, op -> op));
  }

  static Plan plan(Search search, Graph graph) {
    var rewriter = new SlicedUpdates(graph, search.machine().ranks());
    var options = new ArrayList<Option>();
    for (long bytes : graph.dataflow().updates().stream().map(rewriter::bytes).sorted().toList()) {
      if (options.isEmpty() || bytes >= SIZE_STEP * options.get(options.size() - 1).leastBytes()) {
        options.add(new Option(bytes, false));
        if (Coconet.communicationCanCompute(search)) {
          options.add(new Option(bytes, true));
        }
      }
    }
    var plan = new Plan();
    Map<Option, Trial> trials =
        search.costAll(options, option -> new Candidate(rewriter.rewritten(option)));
    trials.entrySet().stream()
        .filter(tried -> tried.getValue().beats(search.baseline()))
        .min(Comparator.comparingDouble(tried -> tried.getValue().seconds()))
        .ifPresent(
            best -> {
              long leastBytes = best.getKey().leastBytes();
              plan.step(
                  "split the all-reduces of "
                      + Units.formatBytes((double) leastBytes)
                      + " or more, reorder past the updates, and keep their state sliced",
                  trials.getOrDefault(new Option(leastBytes, false), best.getValue()));
              if (best.getKey().fused()) {
                plan.step("fuse each update into its all-reduce", best.getValue());
              }
            });
    return plan;
  }

  private Graph rewritten(Option option) {
    var replacements = new HashMap<String, List<Op>>();
    for (Dataflow.Update update : graph.dataflow().updates()) {
      if (bytes(update) >= option.leastBytes()) {
        Op kernel = op(update.update());
        replacements.put(update.allReduce(), sliced(update, option.fused()));
        // The layer's next pass still waits here, now for its gathered weights.
        replacements.put(kernel.id(), List.of(kernel.with(new Work.Delay(0))));
      }
    }
    return graph.rescheduled(
        graph.ops().stream()
            .flatMap(op -> replacements.getOrDefault(op.id(), List.of(op)).stream())
            .toList());
  }

  private List<Op> sliced(Dataflow.Update update, boolean fused) {
    Op allReduce = op(update.allReduce());
    var whole = (Work.Collective) allReduce.work();
    var kernel = (Kernel.Streaming) ((Work.Compute) op(update.update()).work()).kernel();
    // Fused, the gradients arrive and the working copy of the weights leaves in registers.
    long inRegisters = fused ? whole.bytes() : 0;
    long kept = whole.type() == DataType.FP32 ? 0 : inRegisters;
    var slice =
        new Kernel.Streaming(
            kernel.flops() / ranks,
            kernel.pipe(),
            Division.ceil(kernel.readBytes() - inRegisters, ranks),
            Division.ceil(kernel.writeBytes() - kept, ranks),
            0);
    Launch later = fused ? Launch.NONE : Launch.EACH;
    String scatter = allReduce.id() + ".scatter";
    String updated = update.update() + ".slice";
    return List.of(
        like(
            allReduce,
            scatter,
            whole.stage(CollectiveKind.REDUCE_SCATTER, whole.bytes()),
            allReduce.after()),
        like(
                allReduce,
                updated,
                new Work.Compute(slice, STREAM, Work.Compute.ALL_UNITS),
                after(scatter, update.lastReader()))
            .launched(later),
        like(
                allReduce,
                allReduce.id(),
                whole.stage(CollectiveKind.ALL_GATHER, whole.bytes()),
                after(updated))
            .launched(later));
  }

  private static Op like(Op op, String id, Work work, List<Dependency> after) {
    return new Op(id, work, op.scope(), after, op.priority(), 1, 0, op.origin());
  }

  private static List<Dependency> after(String... ids) {
    return Arrays.stream(ids).map(Dependency::whole).toList();
  }

  private long bytes(Dataflow.Update update) {
    return ((Work.Collective) op(update.allReduce()).work()).bytes();
  }

  private Op op(String id) {
    return requireNonNull(ops.get(id));
  }
}
