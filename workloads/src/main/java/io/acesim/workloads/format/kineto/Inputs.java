package io.acesim.workloads.format.kineto;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an operator's recorded shapes come to.
 *
 * @param tensors how many inputs have a shape
 * @param firstBytes the first tensor's
 * @param resultBytes of a matrix product; for anything else, its largest input's
 * @param shape present for a product, a convolution or attention
 */
record Inputs(
    int tensors,
    double bytes,
    double firstBytes,
    double resultBytes,
    String type,
    Optional<Kernel> shape) {
  static final Inputs NONE = new Inputs(0, 0, 0, 0, "", Optional.empty());

  private static final Pattern FIRST_NUMBER = Pattern.compile("\\[(\\d{1,6})");

  /** Where {@code aten::convolution} has its stride. */
  private static final int STRIDE = 3;

  static Inputs of(EventFields operator) {
    List<List<Long>> shapes = operator.shapes;
    int tensors = 0;
    double bytes = 0;
    double first = 0;
    double largest = 0;
    String type = "";
    for (int i = 0; i < Math.min(shapes.size(), operator.types.size()); i++) {
      double size =
          shapes.get(i).isEmpty()
              ? 0
              : elements(shapes.get(i)) * elementBytes(operator.types.get(i));
      tensors += size > 0 ? 1 : 0;
      bytes += size;
      first = first > 0 ? first : size;
      if (size > largest) {
        largest = size;
        type = operator.types.get(i);
      }
    }
    if (tensors == 0) {
      return NONE;
    }
    Optional<Kernel> shape =
        operator.name.equals("aten::convolution")
            ? OperatorShapes.convolution(shapes, stride(operator.values), dataType(type))
            : OperatorShapes.of(operator.name, shapes, dataType(type));
    double result =
        shape.orElse(null) instanceof Kernel.Gemm gemm
            ? (double) gemm.batch() * gemm.m() * gemm.n() * elementBytes(type)
            : largest;
    return new Inputs(tensors, bytes, first, result, type, shape);
  }

  private static long stride(List<String> values) {
    Matcher number = FIRST_NUMBER.matcher(values.size() > STRIDE ? values.get(STRIDE) : "");
    return number.lookingAt() ? Long.parseLong(number.group(1)) : 1;
  }

  /** For C++'s names and PyTorch's; 0 if it is neither. */
  static int elementBytes(String type) {
    String name =
        type.toLowerCase(Locale.ROOT)
            .replace("c10::", "")
            .replace("unsigned ", "")
            .replace("signed ", "");
    return switch (name) {
      case "bool", "byte", "char", "int8", "uint8", "qint8", "quint8" -> 1;
      case "half", "bfloat16", "float16", "short", "short int", "uint16" -> 2;
      case "float", "float32", "int", "int32", "uint32" -> 4;
      case "double", "long", "long int", "int64", "uint64", "complexfloat", "complex<float>" -> 8;
      case "complexdouble", "complex<double>" -> 16;
      default -> name.startsWith("float8") ? 1 : 0;
    };
  }

  static DataType dataType(String type) {
    int bytes = elementBytes(type);
    return bytes == 1
        ? DataType.FP8
        : bytes > 2 ? DataType.FP32 : type.contains("BFloat") ? DataType.BF16 : DataType.FP16;
  }

  static double elements(List<Long> shape) {
    double elements = 1;
    for (long side : shape) {
      elements *= (double) Math.max(0, side);
    }
    return elements;
  }
}
