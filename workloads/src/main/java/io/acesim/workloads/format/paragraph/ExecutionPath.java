package io.acesim.workloads.format.paragraph;

import io.acesim.workloads.paragraph.Branches;
import io.acesim.workloads.paragraph.Instruction;
import io.acesim.workloads.paragraph.Opcode;
import io.acesim.workloads.paragraph.Subroutine;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The way that one pass through a subroutine goes.
 *
 * @param branches by the conditional's id
 * @param loops for each loop with a conditional in it, how many iterations go each way
 */
record ExecutionPath(Map<Long, Integer> branches, Map<Long, Map<ExecutionPath, Long>> loops) {
  static final ExecutionPath STRAIGHT = new ExecutionPath(Map.of(), Map.of());

  /** The iterations of nested loops that are drawn one by one. More go in the same proportions. */
  private static final long MOST_DRAWN = 10_000;

  /** Draws as a {@link Scheduler} with this seed would. */
  static ExecutionPath of(Subroutine entry, long seed) {
    return new Drawing(seed).path(List.of(entry), MOST_DRAWN);
  }

  private static final class Drawing {
    private final long seed;
    private final Map<Long, Long> runs = new HashMap<>();
    private final IdentityHashMap<Subroutine, List<Instruction>> branching =
        new IdentityHashMap<>();

    Drawing(long seed) {
      this.seed = seed;
    }

    ExecutionPath path(List<Subroutine> subroutines, long budget) {
      var path = new ExecutionPath(new HashMap<>(), new HashMap<>());
      subroutines.forEach(each -> follow(each, path, budget));
      return path;
    }

    private void follow(Subroutine subroutine, ExecutionPath path, long budget) {
      for (Instruction each : branching(subroutine)) {
        if (each.opcode() == Opcode.CONDITIONAL) {
          int branch = Branches.draw(seed, each, runs.merge(each.id(), 1L, Long::sum) - 1);
          path.branches().put(each.id(), branch);
          follow(each.subroutines().get(branch), path, budget);
        } else if (each.opcode() == Opcode.WHILE) {
          path.loops().put(each.id(), tally(each, budget));
        } else {
          each.subroutines().forEach(inner -> follow(inner, path, budget));
        }
      }
    }

    private Map<ExecutionPath, Long> tally(Instruction loop, long budget) {
      long count = loop.subroutines().get(0).count();
      long drawn = Math.min(count, budget);
      var tally = new LinkedHashMap<ExecutionPath, Long>();
      for (long i = 0; i < drawn; i++) {
        tally.merge(
            path(loop.subroutines(), Math.max(1, budget / drawn)),
            count / drawn + (i < count % drawn ? 1 : 0),
            Long::sum);
      }
      return tally;
    }

    private List<Instruction> branching(Subroutine subroutine) {
      List<Instruction> known = branching.get(subroutine);
      if (known == null) {
        known =
            subroutine.instructions().stream()
                .filter(
                    each ->
                        each.opcode() == Opcode.CONDITIONAL
                            || (!each.isLeaf()
                                && each.subroutines().stream()
                                    .anyMatch(inner -> !branching(inner).isEmpty())))
                .toList();
        branching.put(subroutine, known);
      }
      return known;
    }
  }
}
