package io.acesim.workloads.format.hlo;

import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One line of a computation.
 *
 * @param place its index in the computation
 * @param attributes those that bear on cost or order, as written
 * @param literal what a parameter or a short constant has in its parentheses
 * @param controls the instructions it must follow without using their results
 */
record HloInstruction(
    int place,
    String name,
    HloShape shape,
    String opcode,
    List<HloInstruction> operands,
    List<HloInstruction> controls,
    Map<String, String> attributes,
    String literal,
    Origin origin) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  InputException error(String cause) {
    return origin.error(opcode + " \"" + name + "\" " + cause);
  }

  /** Empty if absent. */
  String attribute(String key) {
    return attributes.getOrDefault(key, "");
  }

  /** A value in {@code backend_config}, whether that is JSON, escaped JSON or a dictionary. */
  Optional<String> setting(String key, String valuePattern) {
    String config = attribute("backend_config");
    if (!config.contains(key)) {
      return Optional.empty();
    }
    Matcher found =
        Pattern.compile("\\b" + key + "[\\\\\"\\s]*+[:=][\\\\\"\\s]*+(" + valuePattern + ")")
            .matcher(config);
    return found.find() ? Optional.of(found.group(1)) : Optional.empty();
  }

  String required(String key) {
    if (attribute(key).isEmpty()) {
      throw error("has no \"" + key + "\".");
    }
    return attribute(key);
  }

  HloInstruction operand(int index) {
    if (index >= operands.size()) {
      throw error("needs at least " + (index + 1) + " operands, but has " + operands.size() + ".");
    }
    return operands.get(index);
  }

  double operandBytes() {
    double bytes = 0;
    for (HloInstruction operand : operands) {
      bytes += operand.shape.bytes();
    }
    return bytes;
  }

  /** The whole numbers in part of this instruction's text. */
  List<Long> numbersIn(String text) {
    try {
      return NUMBER.matcher(text).results().map(each -> Long.parseLong(each.group())).toList();
    } catch (NumberFormatException e) {
      throw error("has a number that is too large.");
    }
  }

  /** The one number in {@code text}, which counts from 0. */
  int indexIn(String text) {
    List<Long> numbers = numbersIn(text);
    if (numbers.size() != 1 || numbers.get(0) < 0 || numbers.get(0) > Integer.MAX_VALUE) {
      throw error("has \"" + text + "\" where a number from 0 belongs.");
    }
    return numbers.get(0).intValue();
  }

  /** The extent of one of {@code of}'s axes, which this instruction's attributes name. */
  long extent(HloShape of, long axis) {
    if (axis < 0 || axis >= of.dimensions().size()) {
      throw error("names axis " + axis + " of a shape with " + of.dimensions().size() + " axes.");
    }
    return of.dimensions().get((int) axis);
  }

  /** A custom call's target; else empty. */
  String target() {
    return attribute("custom_call_target").replace("\"", "");
  }

  /** The same instruction, as another operation with another result. */
  HloInstruction as(String otherOpcode, HloShape result) {
    return new HloInstruction(
        place, name, result, otherOpcode, operands, controls, attributes, literal, origin);
  }

  /** The operation that an asynchronous start stands for, with the result it will have. */
  HloInstruction started() {
    String plain = opcode.substring(0, opcode.length() - "-start".length());
    HloShape result = shape;
    if (!plain.equals("all-reduce") && shape.parts().size() > 1) {
      result = shape.parts().get(plain.equals("copy") ? 0 : 1);
    }
    return as(plain.equals("async") ? "call" : plain, result);
  }
}
