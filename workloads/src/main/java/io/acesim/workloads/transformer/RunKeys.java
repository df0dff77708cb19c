package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.workloads.passes.ContextParallel;
import io.acesim.workloads.passes.Recomputation;
import java.util.List;
import java.util.Optional;

/** The keys that say what is done with a transformer. */
final class RunKeys {
  static final String AUTO = "auto";

  enum Attention {
    FUSED,
    UNFUSED
  }

  enum GradientOrder {
    ACTIVATIONS_FIRST,
    WEIGHTS_FIRST
  }

  enum Accumulation {
    FUSED,
    SEPARATE
  }

  private static final int LIMIT = 1 << 20;
  private static final String MEGATRON = "Megatron-LM";
  private static final String OFF = "off unless asked for";

  static final Key<Run.Mode> MODE =
      choice(
          "mode",
          Run.Mode.TRAIN,
          "train, prefill, decode of one token for each sequence, or generate: a prefill and its decode steps",
          "a training step");
  static final Key<Optional<Integer>> GLOBAL_BATCH =
      optionalCount(
          "global_batch", "sequences in a step, on all ranks together; auto is batch x dp");
  static final Key<Optional<Integer>> BATCH =
      optionalCount(
          "batch",
          "sequences in a step on each replica; auto is one micro-batch for each stage, or two with dualpipe");
  static final Key<Optional<Integer>> MICRO_BATCH =
      optionalCount(
          "micro_batch",
          "sequences in one pass; auto is 1, or in decode a replica's batch divided among the stages; in generate, the prompts that fit in 8192 tokens");
  static final Key<Integer> TP = Key.count("tp", 1, 1 << 12, "ranks that share each product", OFF);
  static final Key<Integer> PP = Key.count("pp", 1, 1 << 12, "pipeline stages", OFF);
  static final Key<Integer> CP = Key.count("cp", 1, 1 << 9, "ranks that share a sequence", OFF);
  static final Key<ContextParallel> CP_EXCHANGE =
      choice(
          "cp_exchange",
          ContextParallel.RING,
          "how they attend: keys and values go round a ring, or an all-to-all trades tokens for heads",
          MEGATRON);
  static final Key<Optional<Integer>> DP =
      optionalCount("dp", "replicas; auto is ranks / (tp x cp x pp)");
  static final Key<Integer> EP =
      Key.count(
          "ep",
          1,
          1 << 12,
          "replicas among which the experts are divided; ranks, if expert_tp is 1",
          OFF);
  static final Key<Integer> VIRTUAL_STAGES =
      Key.count(
          "virtual_stages",
          1,
          1 << 8,
          "chunks of the model on each stage; 1 is plain 1F1B, more are interleaved",
          OFF);
  static final Key<String> PIPELINE_SCHEDULE =
      new Key<>(
          "pipeline_schedule",
          "1f1b",
          "the order of each stage's passes: 1f1b, zero-bubble or dualpipe",
          MEGATRON,
          Types.choice(List.of("1f1b", PipelineReader.ZERO_BUBBLE, PipelineReader.DUALPIPE)));
  static final Key<Integer> ZERO =
      new Key<>(
          "zero",
          "0",
          "what replicas divide: 1 the optimiser's state, 2 gradients too, 3 weights too",
          OFF,
          Types.integer(0, 3));
  static final Key<Optional<Integer>> SHARDS =
      optionalCount(
          "shards", "replicas among which ZeRO divides; auto is dp, and fewer is hybrid sharding");
  static final Key<Optional<Boolean>> SEQUENCE_PARALLEL =
      optional(
          "sequence_parallel",
          "whether tensor-parallel ranks divide the tokens between products; auto is in training with megatron",
          Types.BOOLEAN);
  static final Key<Recomputation> RECOMPUTE =
      choice(
          "recompute",
          Recomputation.NONE,
          "what the backward pass computes again: none, selective, selective-op or full",
          OFF);
  static final Key<Attention> ATTENTION =
      choice(
          "attention",
          Attention.FUSED,
          "fused, or unfused: the scores go through memory",
          "FlashAttention (Dao et al., 2022)");
  static final Key<DataType> DTYPE =
      choice(
          "dtype",
          DataType.BF16,
          "element type; with fp8, fp4 or w4a16, only the layers' products are narrow and the rest is bf16",
          "mixed-precision training");
  static final Key<Optional<DataType>> GRADIENT_DTYPE =
      optional(
          "gradient_dtype",
          "element type in which gradients are held and exchanged; auto is the model's, but fp32 for bf16 under megatron",
          Types.choice(DataType.class));
  static final Key<Optional<DataType>> KV_DTYPE =
      optional(
          "kv_dtype",
          "element type of cached keys and values; auto is the model's",
          Types.choice(DataType.class));
  static final Key<Double> SKEW =
      new Key<>(
          "routing_skew",
          "0",
          "standard deviation of the logarithm of the experts' popularity",
          "perfectly balanced routing",
          Types.number(0, 10));
  static final Key<Long> SEED =
      new Key<>(
          "seed",
          "1",
          "picks the experts' popularity",
          "arbitrary",
          field -> field.whole(0, Long.MAX_VALUE));
  static final Key<Optional<Integer>> GROUP =
      optionalCount(
          "micro_batch_group",
          "micro-batches that go through one interleaved chunk in a row; auto is the fewest from pp up");
  static final Key<Optional<Long>> BUCKET =
      optional(
          "bucket",
          "gradients are exchanged once this much has gathered; auto is Megatron-LM's 40 million values or a million for each replica, or else PyTorch's 25 MiB",
          Types.bytes(1, 1L << 50));
  static final Key<Integer> PREFETCH =
      new Key<>(
          "prefetch",
          "1",
          "layers ahead for which ZeRO 3 gathers weights",
          "PyTorch FSDP",
          Types.integer(0, 1 << 12));
  static final Key<Software> SOFTWARE =
      choice(
          "software",
          Software.MEGATRON,
          "whose habits the keys that are auto follow: megatron, megatron-2022, pytorch, pytorch-2023, pytorch-compiled, xla, vllm, trtllm or trtllm-2023",
          "Megatron-Core with Transformer Engine");
  static final Key<Optional<Boolean>> DP_OVERLAP =
      optional(
          "dp_overlap",
          "whether replicas exchange gradients and weights beside the passes; auto is the software's way",
          Types.BOOLEAN);
  static final Key<Optional<Boolean>> PP_OVERLAP =
      optional(
          "pp_overlap",
          "whether a stage computes while it sends and receives; auto is the software's way",
          Types.BOOLEAN);
  static final Key<Integer> TP_CHUNKS =
      Key.count(
          "tp_chunks",
          1,
          64,
          "pieces in which a tensor-parallel collective overlaps the product beside it",
          OFF);
  static final Key<GradientOrder> GRADIENT_ORDER =
      choice(
          "gradient_order",
          GradientOrder.ACTIVATIONS_FIRST,
          "which of a product's gradients comes first: activations-first or weights-first",
          MEGATRON);
  static final Key<Optional<Accumulation>> ACCUMULATION =
      optional(
          "accumulation",
          "how weight gradients are summed over micro-batches: fused into their product, or separate; auto is the software's way",
          Types.choice(Accumulation.class));

  static final List<Key<?>> ALL =
      List.of(
          MODE,
          GLOBAL_BATCH,
          BATCH,
          MICRO_BATCH,
          TP,
          PP,
          CP,
          CP_EXCHANGE,
          DP,
          EP,
          VIRTUAL_STAGES,
          ExpertReader.EXPERT_TP,
          ExpertReader.DISPATCH,
          ExpertReader.DISPATCH_DTYPE,
          ExpertReader.OVERLAP,
          ExpertReader.LAUNCH,
          PIPELINE_SCHEDULE,
          ZERO,
          SHARDS,
          SEQUENCE_PARALLEL,
          RECOMPUTE,
          ATTENTION,
          DTYPE,
          GRADIENT_DTYPE,
          KV_DTYPE,
          SKEW,
          SEED,
          GROUP,
          SOFTWARE,
          BUCKET,
          PREFETCH,
          DP_OVERLAP,
          PP_OVERLAP,
          TP_CHUNKS,
          GRADIENT_ORDER,
          ACCUMULATION);

  private RunKeys() {}

  static InputException error(Field workload, Key<?> key, String cause) {
    return key.given(workload).orElse(workload).error(cause);
  }

  /** An error for values that are each allowed, which a sweep or a search passes over. */
  static InfeasibleException infeasible(Field workload, Key<?> key, String cause) {
    return new InfeasibleException(String.valueOf(error(workload, key, cause).getMessage()));
  }

  static boolean isAuto(Field field) {
    return field.text().equalsIgnoreCase(AUTO);
  }

  private static <E extends Enum<E>> Key<E> choice(
      String name, E fallback, String meaning, String source) {
    return new Key<>(
        name, Names.of(fallback), meaning, source, Types.choice(fallback.getDeclaringClass()));
  }

  private static Key<Optional<Integer>> optionalCount(String name, String meaning) {
    return optional(name, meaning, Types.integer(1, LIMIT));
  }

  static <T> Key<Optional<T>> optional(String name, String meaning, Type<T> type) {
    return new Key<>(name, AUTO, meaning, "follows from the other keys", type.or(AUTO));
  }
}
