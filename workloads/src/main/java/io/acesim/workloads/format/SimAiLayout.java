package io.acesim.workloads.format;

import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The header that SimAI's generator, AICB, gives an ASTRA-sim table. The rows are one pipeline
 * stage's, with every micro-batch written out. Ranks are numbered as in Megatron: tensor, expert,
 * data, then pipeline.
 */
final class SimAiLayout {
  private static final String TENSOR = "model_parallel_NPU_group";
  private static final String OLD_EXPERT = "expert_parallel_npu_group";
  private static final List<String> LISTS = List.of("checkpoints", "checkpoint_initiates");
  private static final List<String> LABELS =
      List.of(
          TENSOR,
          "ep",
          OLD_EXPERT,
          "pp",
          "vpp",
          "ga",
          "all_gpus",
          "mode",
          "pp_comm",
          LISTS.get(0),
          LISTS.get(1));
  private static final int COUNT_LIMIT = 1 << 20;

  /** Its own labels or collectives, or the header for recomputation with nothing to recompute. */
  private static final Pattern MARK =
      Pattern.compile(
          "\\A\\s*+HYBRID_TRANSFORMER.*\\s((ep|pp|vpp|ga|all_gpus|pp_comm):|checkpoints: 0 checkpoint_initiates: 0)|\\d\\s++(BROADCAST|[A-Z]++(_DP)?_EP)\\s++\\d",
          Pattern.CASE_INSENSITIVE);

  private final Map<String, Field> values = new HashMap<>();
  private final Map<String, List<Field>> lists = new HashMap<>();
  private final Origin origin;

  /** Takes the labels and their values, in any order, up to the layer count. */
  SimAiLayout(Tokens tokens, Origin origin) {
    this.origin = origin;
    while (!tokens.peek().matches("\\d*")) {
      Field written = tokens.next("the header's label");
      String label = written.part(written.text().replaceFirst(":$", "")).choice(LABELS);
      Field value = tokens.next(label);
      if (values.put(label.equals(OLD_EXPERT) ? "ep" : label, value) != null) {
        throw written.error(label + " is given twice.");
      } else if (LISTS.contains(label)) {
        lists.put(
            label,
            IntStream.range(0, value.integer(0, COUNT_LIMIT))
                .mapToObj(i -> tokens.next("an index in " + label))
                .toList());
      }
    }
  }

  static boolean marks(String text) {
    return MARK.matcher(text).find();
  }

  OptionalInt ranks() {
    return values.containsKey("all_gpus") ? OptionalInt.of(count("all_gpus")) : OptionalInt.empty();
  }

  boolean hasExperts() {
    return values.containsKey("ep");
  }

  List<Field> checkpoints() {
    return lists.getOrDefault(LISTS.get(0), List.of());
  }

  List<Field> initiators() {
    return lists.getOrDefault(LISTS.get(1), List.of());
  }

  /** The groups of a collective whose name ends in {@code suffix}. */
  Scope.Strided groups(String suffix, boolean weightGradient, int ranks) {
    int tensor = count(TENSOR);
    int data = dataRanks(ranks);
    if (suffix.isEmpty()) {
      return weightGradient ? new Scope.Strided(data, tensor) : new Scope.Strided(tensor, 1);
    }
    int experts = hasExperts() ? count("ep") : data;
    // For inference, experts are also spread over the ranks of a tensor group.
    int stride = data % experts == 0 ? tensor : 1;
    if (data * tensor % experts != 0) {
      throw origin.error(
          "ep: %s does not divide a stage's %s ranks.".formatted(experts, data * tensor));
    }
    return suffix.equals("_EP")
        ? new Scope.Strided(experts, stride)
        : new Scope.Strided(data * tensor / stride / experts, stride * experts);
  }

  /**
   * What the rows leave out of a pipeline, by SimAI's own counts: a transfer each way for each
   * virtual stage of each micro-batch, and a bubble of pp - 1 such stages.
   *
   * @param computePs of all the rows
   */
  List<Op> pipeline(int ranks, double computePs, double commScale, List<String> notes) {
    if (ranks().orElse(ranks) != ranks) {
      notes.add(
          "The table was written for %s GPUs. On %s, its data-parallel groups have %s ranks."
              .formatted(count("all_gpus"), ranks, dataRanks(ranks)));
    }
    int stages = count("pp");
    if (stages == 1) {
      return List.of();
    }
    long turns = (long) count("ga") * count("vpp");
    double share = (stages - 1.0) / turns;
    notes.add(
        String.format(
            Locale.ROOT,
            "Every pipeline stage runs the table's rows, after its transfers and a bubble of %.1f%% of their compute time. The bubble leaves out the same share of their collectives' time.",
            100 * share));
    var ops = new ArrayList<Op>();
    ops.add(op("pipeline bubble", new Work.Delay(Math.round(share * computePs)), new Scope.All()));
    Field size = values.get("pp_comm");
    long bytes = size == null ? 0 : Math.round(commScale * size.number(0, 1e15));
    if (bytes > 0) {
      int each = dataRanks(ranks) * count(TENSOR);
      List<Op> sends =
          IntStream.range(1, stages)
              .mapToObj(
                  stage ->
                      op(
                          "to stage " + stage,
                          new Work.Send(bytes, (stage - 1) * each, stage * each),
                          Scope.Pairs.between((stage - 1) * each, stage * each, each)))
              .toList();
      ops.add(op("pipeline transfers", new Work.Loop(2 * turns, sends), new Scope.All()));
    }
    return ops;
  }

  private Op op(String id, Work work, Scope scope) {
    return new Op(id, work, scope, List.of(), 0, 1, 0, origin);
  }

  private int dataRanks(int ranks) {
    long model = (long) count(TENSOR) * count("pp");
    if (ranks % model != 0) {
      throw origin.error(
          "%s stages of %s tensor-parallel ranks do not divide the machine's %s ranks."
              .formatted(count("pp"), count(TENSOR), ranks));
    }
    return (int) (ranks / model);
  }

  private int count(String label) {
    Field value = values.get(label);
    return value == null ? 1 : value.integer(1, COUNT_LIMIT);
  }
}
