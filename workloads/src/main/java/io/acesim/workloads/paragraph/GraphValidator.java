package io.acesim.workloads.paragraph;

import io.acesim.core.input.Origin;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.StartOrder;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/** Refuses a graph that breaks the format's rules. */
final class GraphValidator {
  private static final double PROBABILITY_TOLERANCE = 1e-6;
  private static final double COST_LIMIT = 1e30;

  private final boolean composite;
  private final int processor;
  private final Origin file;
  private final Set<Long> ids = new HashSet<>();

  private GraphValidator(ParaGraph graph, Origin file) {
    this.composite = graph.isComposite();
    this.processor = graph.processor();
    this.file = file;
  }

  static void require(ParaGraph graph, Origin file) {
    new GraphValidator(graph, file).check(graph.entry());
  }

  private void check(Subroutine subroutine) {
    List<Instruction> list = subroutine.instructions();
    int[][] operands = subroutine.operandPlaces();
    for (int place = 0; place < list.size(); place++) {
      Instruction each = list.get(place);
      require(ids.add(each.id()), each, "has the id of an earlier instruction.");
      for (int i = 0; i < operands[place].length; i++) {
        if (operands[place][i] < 0) {
          throw each.error(
              file, "has operand " + each.operands().get(i) + ", which is not in its subroutine.");
        }
      }
      costs(each);
      subroutines(each);
      groups(each);
      each.subroutines().forEach(this::check);
    }
    if (list.stream().noneMatch(each -> each.id() == subroutine.rootId())) {
      throw file.atLine(list.isEmpty() ? 0 : list.get(0).line())
          .error(
              "subroutine \"%s\" has root %s, which is none of its instructions. Is the file cut short?"
                  .formatted(RankStep.shortened(subroutine.name()), subroutine.rootId()));
    }
    OptionalInt inCycle = StartOrder.of(operands, Comparator.naturalOrder()).inCycle();
    if (inCycle.isPresent()) {
      throw list.get(inCycle.getAsInt()).error(file, "is in a cycle of operands.");
    }
  }

  private void costs(Instruction each) {
    Instruction.Cost cost = each.cost();
    for (double amount :
        new double[] {
          cost.ops(), cost.bytesIn(), cost.bytesOut(), cost.transcendentals(), cost.seconds()
        }) {
      require(
          amount >= 0 && amount <= COST_LIMIT,
          each,
          "has a cost that is not a number from 0 to 1e30.");
    }
  }

  private void subroutines(Instruction each) {
    List<Subroutine> inner = each.subroutines();
    switch (each.opcode()) {
      case DELAY -> require(inner.isEmpty(), each, "cannot have subroutines.");
      case CALL -> require(!inner.isEmpty(), each, "needs a subroutine.");
      case WHILE -> {
        require(inner.size() == 2, each, "needs two subroutines: its body, then its condition.");
        require(
            inner.get(0).count() >= 1, each, "needs an execution_count of 1 or more on its body.");
      }
      case CONDITIONAL ->
          require(
              inner.size() >= 2
                  && inner.stream().allMatch(branch -> branch.probability() >= 0)
                  && Math.abs(inner.stream().mapToDouble(Subroutine::probability).sum() - 1)
                      <= PROBABILITY_TOLERANCE,
              each,
              "needs two or more subroutines whose execution_probability sums to 1.");
      default -> require(inner.size() <= 1, each, "can have only one subroutine.");
    }
  }

  private void groups(Instruction each) {
    List<List<Integer>> groups = each.groups();
    if (!each.communicates()) {
      require(groups.isEmpty(), each, "does not communicate, so cannot have groups.");
      return;
    }
    require(
        !groups.isEmpty() && groups.stream().noneMatch(List::isEmpty),
        each,
        "needs communication_groups with group_ids.");
    require(
        composite || groups.size() == 1,
        each,
        "has several groups, as only a graph with processor_id -1 may.");
    if (each.opcode().isCollective()) {
      List<Integer> members = groups.stream().flatMap(List::stream).toList();
      require(Set.copyOf(members).size() == members.size(), each, "names a processor twice.");
      require(
          composite || members.contains(processor), each, "leaves out the graph's own processor.");
      return;
    }
    int size = (each.opcode() == Opcode.SENDRECV ? 2 : 1) + (composite ? 1 : 0);
    var selves = new HashSet<Integer>();
    for (List<Integer> group : groups) {
      if (group.size() != size) {
        throw each.error(
            file,
            "needs %s processors in each group of a graph with processor_id %s."
                .formatted(size, processor));
      }
      int self = composite ? group.get(each.opcode().onlySends() ? 0 : 1) : processor;
      require(
          Collections.frequency(group, self) == (composite ? 1 : 0),
          each,
          "makes a processor its own peer.");
      require(selves.add(self), each, "gives one processor two groups.");
    }
  }

  private void require(boolean holds, Instruction each, String cause) {
    if (!holds) {
      throw each.error(file, cause);
    }
  }
}
