package io.acesim.workloads.format.hlo;

import io.acesim.core.DataType;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How XLA multiplies an instruction's first two operands.
 *
 * @param passes the products of that type that make up one of a wider type
 */
record OperandPrecision(DataType type, int passes) {
  private static final Pattern ALGORITHM =
      Pattern.compile("dot_(?:any_)?(f8|f16|bf16|tf32|f32|f64)_\\w*?(?:_x([369]))?");

  /** An algorithm decides if one is named. Else f32 runs as TF32, but at the highest precision. */
  static OperandPrecision of(HloInstruction op) {
    Matcher algorithm = ALGORITHM.matcher(stated(op, "algorithm", "\\w+").replace("alg_", ""));
    if (algorithm.matches()) {
      DataType type =
          switch (algorithm.group(1)) {
            case "f8" -> DataType.FP8;
            case "f16" -> DataType.FP16;
            case "bf16" -> DataType.BF16;
            case "tf32" -> DataType.TF32;
            default -> DataType.FP32;
          };
      return new OperandPrecision(
          type, algorithm.group(2) == null ? 1 : Integer.parseInt(algorithm.group(2)));
    }
    HloShape left = op.operand(0).shape();
    HloShape right = op.operand(1).shape();
    HloShape wider = right.dataType().bytes() > left.dataType().bytes() ? right : left;
    boolean highest = stated(op, "operand_precision", "\\[[^]]*").contains("highest");
    return new OperandPrecision(
        wider.type().equals("f32") && !highest ? DataType.TF32 : wider.dataType(), 1);
  }

  /** A library call keeps in its configuration what a {@code dot} has as an attribute. */
  private static String stated(HloInstruction op, String key, String valuePattern) {
    return (op.attribute(key) + op.setting(key, valuePattern).orElse("")).toLowerCase(Locale.ROOT);
  }
}
