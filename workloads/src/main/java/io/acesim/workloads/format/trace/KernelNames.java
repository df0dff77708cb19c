package io.acesim.workloads.format.trace;

import io.acesim.core.DataType;
import io.acesim.workloads.graph.TracedKernel;
import io.acesim.workloads.graph.TracedKernel.Kind;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Sorts kernels into classes by the names that CUDA's and ROCm's libraries give them. */
public final class KernelNames {
  private static final Pattern MATRIX =
      Pattern.compile(
          "(?i)gemm|xmma|nvjet|Cijk_|cutlass|matmul|wgrad|dgrad|fprop|winograd|conv(?!ert)|marlin|triton_tem|^bmm_");
  private static final Pattern ATTENTION =
      Pattern.compile("(?i)flash(?!infer)|fmha|attention|attn|sdpa");

  /** A decoding step's attention reads its cache once, and a matrix-vector product its matrix. */
  private static final Pattern MEMORY =
      Pattern.compile(
          "(?i)elementwise|reduce|norm|bn_|softmax|copy|memcpy|memset|index|gather|scatter|embedding"
              + "|multi_tensor|triton_(poi|red|per)|pool|transpose|permute|nchwTo|nhwcTo|dropout"
              + "|rotary|rope|act_and_mul|cache|gemv|paged_attention|decode");

  private static final Pattern FP8 = Pattern.compile("(?i)fp8|e4m3|e5m2|_F8");
  private static final Pattern HALF = Pattern.compile("(?i)f16|fp16|half|bfloat|h884|h1688|h16816");
  private static final Pattern TF32 = Pattern.compile("(?i)tf32|s1688gemm");
  private static final Pattern FP32 = Pattern.compile("(?i)sgemm|scudnn|f32|fp32|_S_B_|_SB_");

  private final Map<String, TracedKernel> known = new HashMap<>();

  /** Without its arguments and template arguments, which name much that a kernel is not. */
  public static String function(String kernel) {
    return RankStep.shortened(
        kernel
            .replace("(anonymous namespace)::", "")
            .replace("<unnamed>::", "")
            .split("[<(]", 2)[0]);
  }

  /** Its class, with 16-bit operands unless the name says otherwise. */
  public TracedKernel classOf(String name) {
    return known.computeIfAbsent(
        name, unused -> new TracedKernel(kind(name), type(name), Optional.empty()));
  }

  private static Kind kind(String name) {
    String function = function(name);
    if (MATRIX.matcher(function).find()) {
      return ATTENTION.matcher(name).find() ? Kind.ATTENTION : Kind.MATRIX;
    } else if (MEMORY.matcher(function).find()) {
      return Kind.MEMORY;
    }
    return ATTENTION.matcher(function).find() ? Kind.ATTENTION : Kind.OTHER;
  }

  private static DataType type(String name) {
    if (FP8.matcher(name).find()) {
      return DataType.FP8;
    } else if (HALF.matcher(name).find()) {
      return DataType.BF16;
    } else if (TF32.matcher(name).find()) {
      return DataType.TF32;
    }
    return FP32.matcher(name).find() ? DataType.FP32 : DataType.BF16;
  }
}
