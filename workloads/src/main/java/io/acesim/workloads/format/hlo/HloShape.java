package io.acesim.workloads.format.hlo;

import io.acesim.core.DataType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An array, or a tuple of shapes.
 *
 * @param type the element type; empty for a tuple
 * @param elements in the array, or in all of the tuple's arrays
 */
record HloShape(
    String type, List<Long> dimensions, List<HloShape> parts, double elements, double bytes) {
  private static final Pattern WIDTH = Pattern.compile("[a-z]+(\\d{1,3}).*");

  /** Empty if the type's name does not give its width. */
  static Optional<HloShape> array(String type, List<Long> dimensions) {
    Matcher width = WIDTH.matcher(type);
    int bits =
        switch (type) {
          case "pred" -> Byte.SIZE;
          case "token", "opaque" -> 0;
          default -> width.matches() ? Integer.parseInt(width.group(1)) : -1;
        };
    double elements = dimensions.stream().mapToDouble(n -> n).reduce(1, (a, b) -> a * b);
    return bits < 0
        ? Optional.empty()
        : Optional.of(
            new HloShape(
                type,
                List.copyOf(dimensions),
                List.of(),
                elements,
                Math.ceil(elements * bits / 8)));
  }

  static HloShape tuple(List<HloShape> parts) {
    return new HloShape(
        "",
        List.of(),
        List.copyOf(parts),
        parts.stream().mapToDouble(HloShape::elements).sum(),
        parts.stream().mapToDouble(HloShape::bytes).sum());
  }

  /** Itself, or the first array within it. */
  HloShape firstArray() {
    return parts.isEmpty() ? this : parts.get(0).firstArray();
  }

  /** The nearest of the types that the machine model knows. */
  DataType dataType() {
    HloShape array = firstArray();
    double width = array.bytes / array.elements;
    if (width == 2) {
      return array.type.equals("bf16") ? DataType.BF16 : DataType.FP16;
    }
    return width < 2 ? DataType.FP8 : DataType.FP32;
  }
}
