package io.acesim.workloads.format.hlo;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An HLO module: the program that every device runs.
 *
 * @param header the attributes after the module's name
 * @param entryMarked false if the last computation stands in for a missing ENTRY
 */
record HloModule(
    Map<String, String> header,
    Map<String, HloComputation> computations,
    HloComputation entry,
    boolean entryMarked) {
  /** A header attribute that the compiler writes and people do not. */
  static final String ENTRY_LAYOUT = "entry_computation_layout";

  /** How deep calls, loops, fusions and tuples may nest. */
  static final int DEPTH_LIMIT = 100;

  /** Whether instructions run in the order of the text. */
  boolean scheduled() {
    return "true".equals(header.get("is_scheduled"));
  }

  Stream<HloInstruction> instructions() {
    return computations.values().stream().flatMap(each -> each.instructions().stream());
  }

  /** The computation that an attribute names. */
  HloComputation called(HloInstruction caller, String key) {
    return named(caller, caller.required(key));
  }

  /** What a call or a fusion runs. */
  HloComputation callee(HloInstruction caller) {
    return called(caller, caller.attribute("calls").isEmpty() ? "to_apply" : "calls");
  }

  /** A conditional's branches, in the order of the operands that feed them. */
  List<HloComputation> branches(HloInstruction conditional) {
    if (conditional.attribute("branch_computations").isEmpty()) {
      return List.of(
          called(conditional, "true_computation"), called(conditional, "false_computation"));
    }
    return Stream.of(
            conditional.attribute("branch_computations").replaceAll("[{}\\s]", "").split(",", -1))
        .map(name -> named(conditional, name))
        .toList();
  }

  static void requireDepth(HloInstruction caller, int depth) {
    if (depth > DEPTH_LIMIT) {
      throw caller.error("calls itself, or is nested over the limit of " + DEPTH_LIMIT + " deep.");
    }
  }

  private HloComputation named(HloInstruction caller, String written) {
    String name = written.startsWith("%") ? written.substring(1) : written;
    HloComputation found = computations.get(name);
    if (found == null) {
      throw caller.error("calls \"" + name + "\", which the file does not define.");
    }
    return found;
  }
}
