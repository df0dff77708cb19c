package io.acesim.workloads.format.hlo;

import io.acesim.workloads.format.OperationBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the collectives that the compiler has put inside fusions. */
final class FusedCollectives {
  /**
   * What a fusion holds. A TPU's asynchronous collective is written out in a fusion that starts it,
   * in each that runs beside it, and in one that ends it.
   */
  record Contents(List<HloInstruction> collectives, boolean starts, boolean ends) {}

  private final HloModule module;
  private final Map<String, Contents> known = new HashMap<>();

  FusedCollectives(HloModule module) {
    this.module = module;
  }

  Contents in(HloInstruction fusion) {
    return in(fusion, 1);
  }

  /** The same for each appearance of one asynchronous collective. */
  static List<Object> identity(HloInstruction collective) {
    String chain =
        collective
            .attribute("frontend_attributes")
            .replaceFirst("(?s)^(?:.*(chain_id=\"\\d+\"))?.*", "$1");
    return List.of(
        collective.opcode(),
        collective.shape(),
        chain.isEmpty() ? collective.attribute("channel_id") : chain);
  }

  private Contents in(HloInstruction fusion, int depth) {
    HloModule.requireDepth(fusion, depth);
    HloComputation fused = module.callee(fusion);
    Contents contents = known.get(fused.name());
    if (contents == null) {
      var collectives = new ArrayList<HloInstruction>();
      boolean starts = false;
      boolean ends = false;
      for (HloInstruction op : fused.instructions()) {
        starts |= op.target().equals("AsyncCollectiveStart");
        ends |= op.target().equals("AsyncCollectiveDone");
        if (op.opcode().equals("fusion")) {
          collectives.addAll(in(op, depth + 1).collectives());
          OperationBudget.require(collectives.size(), op.origin());
        } else if (ReplicaGroups.COMMUNICATES.contains(op.opcode())) {
          collectives.add(asRun(op, fused));
        }
      }
      contents = new Contents(collectives, starts, ends);
      known.put(fused.name(), contents);
    }
    return contents;
  }

  /** An all-reduce of which each device keeps only a slice is a reduce-scatter. */
  private static HloInstruction asRun(HloInstruction op, HloComputation fused) {
    List<HloInstruction> users =
        fused.instructions().stream()
            .filter(user -> !CostAnalysis.isView(user))
            .filter(
                user ->
                    user.operands().stream()
                        .anyMatch(each -> CostAnalysis.behindViews(each).place() == op.place()))
            .toList();
    // Padding may make the slice differ from an even share, so its shape is not passed on.
    return op.opcode().equals("all-reduce")
            && !users.isEmpty()
            && users.stream().allMatch(user -> user.opcode().equals("dynamic-slice"))
        ? op.as("reduce-scatter", HloShape.tuple(List.of()))
        : op;
  }
}
