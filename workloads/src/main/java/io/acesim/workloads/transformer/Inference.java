package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What only inference has.
 *
 * @param outputTokens of each sequence, in a whole generation
 * @param splitsTokens whether a layer runs on two halves of its tokens in turn
 * @param groupsQueries whether decode reads cached keys once for all the heads that share them
 * @param unquantised the products that stay in 16 bits
 */
record Inference(
    int outputTokens, boolean splitsTokens, boolean groupsQueries, Set<Part> unquantised) {
  static final Inference NONE = new Inference(1, false, true, Set.of());

  /** The products of a layer that are quantised together. */
  enum Part {
    QKV,
    OUTPUT,
    FFN,
    SHARED,
    EXPERTS
  }

  static final Key<Integer> OUTPUT_TOKENS =
      Key.count(
          "output_tokens",
          128,
          1 << 23,
          "with mode generate, the tokens that each sequence is given",
          "assumed: a short answer");
  static final Key<Boolean> SPLIT_TOKENS =
      new Key<>(
          "split_tokens",
          "false",
          "in inference, whether one half of the tokens is exchanged while the other is computed",
          "off unless asked for",
          Types.BOOLEAN);
  static final Key<Optional<Boolean>> GROUPED_DECODE =
      RunKeys.optional(
          "grouped_decode",
          "whether decode reads cached keys once for all the heads that share them; auto is the software's way",
          Types.BOOLEAN);
  static final Key<List<Part>> UNQUANTISED =
      new Key<>(
          "unquantised",
          "[]",
          "in inference, the products that stay in 16 bits: any of qkv, output, ffn, shared and experts",
          "none unless a checkpoint says so",
          Types.list(Types.choice(Part.class)));

  static final List<Key<?>> KEYS =
      List.of(OUTPUT_TOKENS, SPLIT_TOKENS, GROUPED_DECODE, UNQUANTISED);

  static Inference read(Field workload, Run run) {
    var read =
        new Inference(
            OUTPUT_TOKENS.in(workload),
            SPLIT_TOKENS.in(workload),
            GROUPED_DECODE
                .in(workload)
                .orElse(!new SoftwareReader(workload).has(Software.Habit.DECODES_EACH_HEAD)),
            Set.copyOf(UNQUANTISED.in(workload)));
    if (run.trains() && run.precision().products().exactBytes() < DataType.FP8.bytes()) {
      throw RunKeys.error(
          workload,
          RunKeys.DTYPE,
          "4-bit types are for inference. Set mode to prefill, decode or generate.");
    } else if (run.precision().gradients().exactBytes() < DataType.FP8.bytes()) {
      throw RunKeys.error(workload, RunKeys.GRADIENT_DTYPE, "4-bit types are for inference.");
    } else if (run.precision().cache() == DataType.W4A16) {
      throw RunKeys.error(
          workload, RunKeys.KV_DTYPE, "w4a16 is a type of weights. Use fp4 or fp8.");
    } else if (run.trains() && (read.splitsTokens || !read.unquantised.isEmpty())) {
      throw RunKeys.error(
          workload,
          read.splitsTokens ? SPLIT_TOKENS : UNQUANTISED,
          "is for inference. Set mode to prefill, decode or generate.");
    } else if (read.splitsTokens && (run.mesh().tp() == 1 || run.mesh().cp() > 1)) {
      throw RunKeys.infeasible(workload, SPLIT_TOKENS, "needs tp of 2 or more, and no cp.");
    } else if (run.mode() == Run.Mode.GENERATE && run.mesh().pp() * run.mesh().cp() > 1) {
      throw RunKeys.infeasible(
          workload,
          RunKeys.MODE,
          "a generation under pp or cp is not modelled. Run prefill and decode by themselves.");
    }
    return read;
  }
}
