package io.acesim.workloads.format.hlo;

import io.acesim.core.compute.Kernel;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The arithmetic of matrix products, convolutions and attention. */
final class Products {
  static final Set<String> DOTS = Set.of("dot", "ragged-dot", "scaled-dot");

  private static final Set<String> BLOCK_SCALED_CALLS =
      Set.of("__op$block_scaled_dot", "__cudnn$blockScaledDot");
  private static final long WINDOW_LIMIT = 1 << 20;
  private static final Pattern LABELS = Pattern.compile("([bf0-9]+)_([io0-9]+)->([bf0-9]+)");

  /** Five products of the forward pass's size, one of them recomputed, against its two. */
  private static final double BACKWARD_OVER_FORWARD = 2.5;

  private Products() {}

  /** The product that a {@code dot} of any kind or a library's call for one is. */
  static Optional<Kernel.Gemm> gemm(HloInstruction op) {
    String target = op.target();
    if (DOTS.contains(op.opcode())) {
      return gemm(op, op.attribute("lhs_contracting_dims"), op.attribute("lhs_batch_dims"));
    } else if (target.startsWith("__cublas$gemm") || target.startsWith("__cublas$lt$")) {
      return op.setting("lhs_contracting_dimensions", "\\[[^]]*")
          .flatMap(
              summed ->
                  gemm(op, summed, op.setting("lhs_batch_dimensions", "\\[[^]]*").orElse("")));
    } else if (BLOCK_SCALED_CALLS.contains(target)) {
      int axes = op.operand(0).shape().dimensions().size();
      return gemm(op, Integer.toString(axes - 1), axes > 2 ? "0" : "");
    }
    return Optional.empty();
  }

  /** The matrix FLOPs of a library call other than cuBLAS's, if it is one that is known. */
  static OptionalDouble libraryFlops(HloInstruction call) {
    String target = call.target();
    HloShape result = call.shape().firstArray();
    if (target.startsWith("__cudnn$conv")) {
      HloShape first = call.operand(0).shape();
      HloShape second = call.operand(1).shape();
      return OptionalDouble.of(
          switch (target) {
            case "__cudnn$convBackwardInput" -> convolution(call, result, second, first);
            case "__cudnn$convBackwardFilter" -> convolution(call, first, result, second);
            default -> convolution(call, first, second, result);
          });
    } else if (target.startsWith("te_fused_attn_")) {
      double flops =
          2
              * number(call, "input_batch")
              * number(call, "attn_heads")
              * number(call, "q_max_seqlen")
              * number(call, "kv_max_seqlen")
              * (number(call, "qk_head_dim") + number(call, "v_head_dim"));
      double mask = number(call, "mask_type");
      return attention(flops, mask == 2 || mask == 3, target.contains("backward"));
    } else if (target.startsWith("__cudnn$fmha")) {
      return cudnnAttention(call, target.contains("Backward"));
    }
    return OptionalDouble.empty();
  }

  /** Counts only the pairs of positions that touch the input, not its padding or dilation. */
  static double convolution(HloInstruction op, HloShape input, HloShape kernel, HloShape output) {
    Matcher labels = LABELS.matcher(op.required("dim_labels"));
    if (!labels.matches()) {
      throw op.error("has dim_labels that are not of the form b01f_01io->b01f.");
    }
    String in = labels.group(1);
    String out = labels.group(3);
    double flops =
        2.0
            * op.extent(input, in.indexOf('f'))
            / groups(op, "feature_group_count")
            * op.extent(output, out.indexOf('f'))
            * op.extent(input, in.indexOf('b'))
            / groups(op, "batch_group_count");
    for (int axis = 0; axis < in.length() - 2; axis++) {
      char label = (char) ('0' + axis);
      flops *=
          validPairs(
              op,
              axis,
              op.extent(input, in.indexOf(label)),
              op.extent(kernel, labels.group(2).indexOf(label)),
              op.extent(output, out.indexOf(label)));
    }
    return flops;
  }

  /** The number of elements under a window. */
  static double windowSize(HloInstruction op) {
    return op.numbersIn(windowField(op, "size")).stream()
        .mapToDouble(n -> n)
        .reduce(1, (a, b) -> a * b);
  }

  private static Optional<Kernel.Gemm> gemm(
      HloInstruction op, String summedAxes, String batchAxes) {
    HloShape left = op.operand(0).shape();
    double results = op.shape().firstArray().elements();
    if (left.elements() == 0 || op.operand(1).shape().elements() == 0 || results == 0) {
      return Optional.empty();
    }
    double k = extents(op, left, summedAxes);
    double batch = extents(op, left, batchAxes);
    double m = left.elements() / k / batch;
    double n = results / m / batch;
    if (m < 1 || n != Math.floor(n)) {
      throw op.error("has a result whose shape does not fit its operands.");
    }
    if (op.opcode().equals("ragged-dot") || op.target().endsWith("groupedMatmul")) {
      // Groups, taken as even, part the rows if each has its own right operand, and the depth if
      // each has its own result.
      double groups = op.operand(1).shape().elements() / (batch * k * n);
      if (groups > 1) {
        batch *= Math.min(groups, m);
        m = Math.ceil(m / groups);
      } else if (groups < 1) {
        groups = Math.rint(1 / groups);
        batch *= groups;
        n = Math.ceil(n / groups);
        k = Math.ceil(k / groups);
      }
    }
    OperandPrecision precision = OperandPrecision.of(op);
    return Optional.of(
        new Kernel.Gemm(
            (long) m, (long) n, (long) (k * precision.passes()), (long) batch, precision.type()));
  }

  private static double extents(HloInstruction op, HloShape shape, String axes) {
    return op.numbersIn(axes).stream()
        .mapToDouble(axis -> op.extent(shape, axis))
        .reduce(1, (a, b) -> a * b);
  }

  private static double validPairs(
      HloInstruction op, int axis, long input, long kernel, long output) {
    long stride = window(op, "stride", axis, 1);
    long inputDilation = window(op, "lhs_dilate", axis, 1);
    long kernelDilation = window(op, "rhs_dilate", axis, 1);
    long lowPadding = window(op, "pad", 2 * axis, 0);
    if (Math.min(stride, Math.min(inputDilation, kernelDilation)) < 1 || kernel > WINDOW_LIMIT) {
      throw op.error(
          "has a stride or dilation under 1, or a window over " + WINDOW_LIMIT + " wide.");
    }
    // Output o reads place o * stride + offset, which must be a multiple of the input's dilation.
    var dilation = BigInteger.valueOf(inputDilation);
    long common = dilation.gcd(BigInteger.valueOf(stride)).longValue();
    long period = inputDilation / common;
    long inverse =
        BigInteger.valueOf(stride / common).modInverse(BigInteger.valueOf(period)).longValue();
    double pairs = 0;
    for (long tap = 0; tap < kernel; tap++) {
      long offset = tap * kernelDilation - lowPadding;
      long first = Math.max(0, -Math.floorDiv(offset, stride));
      long last = Math.min(output - 1, Math.floorDiv((input - 1) * inputDilation - offset, stride));
      if (offset % common == 0 && first <= last) {
        long phase = Math.floorMod(-offset / common, period) * inverse % period;
        pairs +=
            (double)
                (Math.floorDiv(last - phase, period) - Math.floorDiv(first - 1 - phase, period));
      }
    }
    return pairs;
  }

  private static long window(HloInstruction op, String field, int index, long fallback) {
    List<Long> values = op.numbersIn(windowField(op, field));
    return index < values.size() ? values.get(index) : fallback;
  }

  private static String windowField(HloInstruction op, String field) {
    Matcher found = Pattern.compile("\\b" + field + "=([-\\dx_]+)").matcher(op.attribute("window"));
    return found.find() ? found.group(1) : "";
  }

  private static double groups(HloInstruction op, String key) {
    return op.attribute(key).isEmpty() ? 1 : Math.max(1, op.indexIn(op.attribute(key)));
  }

  /**
   * The scores' shape is in the configuration; without it, operands are batch, heads, length,
   * width.
   */
  private static OptionalDouble cudnnAttention(HloInstruction call, boolean backward) {
    HloShape query = call.operand(0).shape();
    HloShape key = call.operand(1).shape();
    if (query.dimensions().size() != 4 || key.dimensions().size() != 4) {
      return OptionalDouble.empty();
    }
    List<Long> scores =
        call.setting("intermediate_tensor_shape", "\\{[^]]*")
            .map(shape -> call.numbersIn(shape.substring(shape.indexOf('[') + 1)))
            .orElse(List.of());
    double keys = scores.size() == 4 ? scores.get(3) : call.extent(key, 2);
    boolean causal = call.setting("mask_type", "\\w+").orElse("").contains("CAUSAL");
    return attention(4 * query.elements() * keys, causal, backward);
  }

  private static OptionalDouble attention(double forwardFlops, boolean causal, boolean backward) {
    return forwardFlops > 0
        ? OptionalDouble.of(
            forwardFlops * (causal ? 0.5 : 1) * (backward ? BACKWARD_OVER_FORWARD : 1))
        : OptionalDouble.empty();
  }

  static double number(HloInstruction call, String key) {
    return call.setting(key, "\\d+").map(Double::parseDouble).orElse(0.0);
  }
}
