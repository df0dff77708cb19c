package io.acesim.workloads.transformer;

import io.acesim.core.compute.AttentionKernel;
import io.acesim.workloads.passes.Fusable;
import java.util.EnumSet;
import java.util.Set;

/**
 * What a framework or a server does where the user does not say. Its numbers are fitted to measured
 * steps.
 */
enum Software {
  /** Megatron-Core or NeMo with Transformer Engine. */
  MEGATRON(10, 0, 0, Habit.OVERLAPS, Habit.SLICES_SEQUENCE, Habit.MEGATRON_GRADIENTS),

  /** Megatron-LM of 2021 and 2022, which overlapped only the gradient of a product's input. */
  MEGATRON_2022(10, 30, 17, Habit.ACCUMULATES_APART, Habit.MEGATRON_GRADIENTS),

  /** PyTorch's own operators under FSDP. */
  PYTORCH(10, 30, 0, Habit.OVERLAPS, Habit.ACCUMULATES_APART),

  /** The same with the first FlashAttention, as in LLM Foundry's benchmarks. */
  PYTORCH_2023(10, 120, 0, Habit.OVERLAPS, Habit.ACCUMULATES_APART),

  /** PyTorch with each layer compiled, as in torchtitan. */
  PYTORCH_COMPILED(10, 30, 0, Habit.OVERLAPS, Habit.ACCUMULATES_APART),

  /** One compiled program for the whole step, as in MaxText. */
  XLA(0, 0, 0, Habit.OVERLAPS, Habit.REPLAYS_GRAPH),

  /** vLLM, whose prefill is launched from Python. */
  VLLM(27, 1, 0, Habit.OVERLAPS, Habit.SERVES),

  /** TensorRT-LLM up to 0.6, before its XQA kernel for grouped queries. */
  TRTLLM_2023(21, 0, 0, Habit.OVERLAPS, Habit.SERVES, Habit.DECODES_EACH_HEAD),

  /** TensorRT-LLM, which schedules a step while the last one runs. */
  TRTLLM(10, 0, 0, Habit.OVERLAPS, Habit.SERVES);

  enum Habit {
    OVERLAPS,
    SLICES_SEQUENCE,
    ACCUMULATES_APART,
    /** Gradients of BF16 weights are FP32, and buckets grow with the replicas. */
    MEGATRON_GRADIENTS,
    REPLAYS_GRAPH,
    /** Its time between steps is that of inference: sampling and scheduling. */
    SERVES,
    DECODES_EACH_HEAD
  }

  final long launchPs;
  final long stepPs;
  final double flopsPerByte;

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Habit> habits;

  Software(long launchUs, long stepMs, double flopsPerByte, Habit... habits) {
    launchPs = launchUs * 1_000_000;
    stepPs = stepMs * 1_000_000_000;
    this.flopsPerByte = flopsPerByte;
    this.habits = Set.of(habits);
  }

  boolean has(Habit habit) {
    return habits.contains(habit);
  }

  double productEfficiency() {
    return switch (this) {
      case MEGATRON, XLA -> 0.91;
      case MEGATRON_2022 -> 0.95;
      case PYTORCH, PYTORCH_COMPILED -> 0.74;
      case PYTORCH_2023 -> 0.81;
      case VLLM, TRTLLM_2023 -> 0.85;
      case TRTLLM -> 1;
    };
  }

  AttentionKernel attention() {
    return switch (this) {
      case MEGATRON, XLA, VLLM, TRTLLM_2023, TRTLLM -> AttentionKernel.NATIVE;
      case PYTORCH, PYTORCH_COMPILED -> AttentionKernel.FLASH_2;
      case MEGATRON_2022, PYTORCH_2023 -> AttentionKernel.FLASH_1;
    };
  }

  Set<Fusable> fuses() {
    return switch (this) {
      case XLA, VLLM, TRTLLM_2023, TRTLLM -> EnumSet.allOf(Fusable.class);
      case MEGATRON_2022 ->
          EnumSet.complementOf(EnumSet.of(Fusable.LOSS, Fusable.ROTARY, Fusable.CAST));
      case PYTORCH, PYTORCH_2023 -> EnumSet.noneOf(Fusable.class);
      case MEGATRON -> EnumSet.complementOf(EnumSet.of(Fusable.CAST));
      case PYTORCH_COMPILED ->
          EnumSet.complementOf(EnumSet.of(Fusable.CAST, Fusable.LOSS, Fusable.REORDER));
    };
  }
}
