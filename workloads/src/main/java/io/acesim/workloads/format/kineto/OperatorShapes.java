package io.acesim.workloads.format.kineto;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import java.util.List;
import java.util.Optional;

/** The kernel that an ATen operator's recorded shapes describe. */
final class OperatorShapes {
  /** Larger sides are no real tensor's, and their products would overflow. */
  private static final long SIDE_LIMIT = 1L << 30;

  private static final double ELEMENT_LIMIT = 1e13;

  private OperatorShapes() {}

  /** Empty unless it is a product, a two-dimensional convolution or fused attention. */
  static Optional<Kernel> of(String operator, List<List<Long>> shapes, DataType type) {
    return switch (operator) {
      case "aten::mm", "aten::bmm", "aten::_scaled_mm" ->
          operands(shapes, 0, 2).flatMap(two -> product(two, type));
      case "aten::addmm", "aten::baddbmm", "aten::_addmm_activation" ->
          operands(shapes, 1, 2).flatMap(two -> product(two, type));
      case "aten::convolution_backward" ->
          operands(shapes, 0, 3).flatMap(three -> convolutionBackward(three, type));
      case "aten::_flash_attention_forward", "aten::_efficient_attention_forward" ->
          operands(shapes, 0, 3).flatMap(qkv -> attention(qkv, 2, Kernel.Pass.FORWARD, type));
      case "aten::_flash_attention_backward", "aten::_efficient_attention_backward" ->
          operands(shapes, 1, 3).flatMap(qkv -> attention(qkv, 2, Kernel.Pass.BACKWARD, type));
      case "aten::_scaled_dot_product_cudnn_attention" ->
          operands(shapes, 0, 3).flatMap(qkv -> attention(qkv, 1, Kernel.Pass.FORWARD, type));
      case "aten::_scaled_dot_product_cudnn_attention_backward" ->
          operands(shapes, 1, 3).flatMap(qkv -> attention(qkv, 1, Kernel.Pass.BACKWARD, type));
      default -> Optional.empty();
    };
  }

  /** A forward convolution, whose stride only the operator's concrete inputs give. */
  static Optional<Kernel> convolution(List<List<Long>> shapes, long stride, DataType type) {
    return operands(shapes, 0, 2)
        .flatMap(two -> convolution(two.get(0), two.get(1), stride, Kernel.ConvPass.FORWARD, type));
  }

  private static Optional<List<List<Long>>> operands(List<List<Long>> shapes, int from, int count) {
    return Optional.of(shapes.stream().skip(from).limit(count).toList())
        .filter(some -> some.size() == count && some.stream().allMatch(OperatorShapes::isSound));
  }

  private static boolean isSound(List<Long> shape) {
    return shape.size() > 1
        && shape.stream().allMatch(side -> side > 0 && side < SIDE_LIMIT)
        && Inputs.elements(shape) < ELEMENT_LIMIT;
  }

  private static Optional<Kernel> product(List<List<Long>> operands, DataType type) {
    List<Long> left = operands.get(0);
    List<Long> right = operands.get(1);
    int rank = left.size();
    return Optional.of(
        new Kernel.Gemm(
            left.get(rank - 2),
            right.get(right.size() - 1),
            left.get(rank - 1),
            (long) Inputs.elements(left.subList(0, rank - 2)),
            type));
  }

  /** Its operands are the output's gradient, the input and the filter. */
  private static Optional<Kernel> convolutionBackward(List<List<Long>> operands, DataType type) {
    List<Long> output = operands.get(0);
    List<Long> input = operands.get(1);
    double stride = (double) input.get(input.size() - 1) / output.get(output.size() - 1);
    return convolution(
        input, operands.get(2), Math.round(stride), Kernel.ConvPass.INPUT_GRADIENT, type);
  }

  private static Optional<Kernel> convolution(
      List<Long> input, List<Long> filter, long stride, Kernel.ConvPass pass, DataType type) {
    if (input.size() != 4 || filter.size() != 4 || stride < 1 || stride >= SIDE_LIMIT) {
      return Optional.empty();
    }
    long groups = input.get(1) / filter.get(1);
    if (groups * filter.get(1) != input.get(1)
        || filter.get(0) % groups != 0
        || filter.get(2) > input.get(2)
        || filter.get(3) > input.get(3)) {
      return Optional.empty();
    }
    return Optional.of(
        new Kernel.Conv(
            input.get(0),
            input.get(2).intValue(),
            input.get(3).intValue(),
            input.get(1).intValue(),
            filter.get(0).intValue(),
            filter.get(2).intValue(),
            filter.get(3).intValue(),
            (int) stride,
            (int) stride,
            (int) (Math.min(filter.get(2), filter.get(3)) - 1) / 2,
            (int) groups,
            pass,
            type));
  }

  /**
   * The heads are on axis 1 or 2, and the sequence on the other. A mask scales both chips alike.
   */
  private static Optional<Kernel> attention(
      List<List<Long>> operands, int headAxis, Kernel.Pass pass, DataType type) {
    if (operands.stream().anyMatch(shape -> shape.size() != 4)
        || operands.get(0).get(headAxis) % operands.get(1).get(headAxis) != 0) {
      return Optional.empty();
    }
    List<Long> query = operands.get(0);
    List<Long> key = operands.get(1);
    return Optional.of(
        new Kernel.Attention(
            query.get(0),
            query.get(headAxis).intValue(),
            key.get(headAxis).intValue(),
            query.get(3 - headAxis),
            key.get(3 - headAxis),
            query.get(3).intValue(),
            operands.get(2).get(3).intValue(),
            /* causal= */ false,
            /* latent= */ false,
            pass,
            type));
  }

  /** The same work on other operands or, for a convolution, in another pass. */
  static Kernel as(Kernel kernel, DataType type, boolean weightGradient) {
    if (kernel instanceof Kernel.Gemm gemm) {
      return new Kernel.Gemm(gemm.m(), gemm.n(), gemm.k(), gemm.batch(), type);
    } else if (kernel instanceof Kernel.Conv conv) {
      return new Kernel.Conv(
          conv.batch(),
          conv.height(),
          conv.width(),
          conv.inChannels(),
          conv.outChannels(),
          conv.filterHeight(),
          conv.filterWidth(),
          conv.stride(),
          conv.strideAcross(),
          conv.padding(),
          conv.groups(),
          weightGradient ? Kernel.ConvPass.WEIGHT_GRADIENT : conv.pass(),
          type);
    }
    return kernel;
  }
}
