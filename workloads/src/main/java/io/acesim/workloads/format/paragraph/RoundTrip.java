package io.acesim.workloads.format.paragraph;

import io.acesim.core.input.Origin;
import io.acesim.workloads.format.Annotations;
import io.acesim.workloads.format.trace.AnnotatedOps;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.GraphCheck;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.paragraph.Instruction;
import io.acesim.workloads.paragraph.Opcode;
import io.acesim.workloads.paragraph.ParaGraph;
import io.acesim.workloads.paragraph.Subroutine;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives back the graph that our writer was given, unless its files have changed since. */
final class RoundTrip {
  /** The one instruction of each subroutine that stands for no operation. */
  static final String ROOT = "root";

  private static final Pattern NAME = Pattern.compile("acesim_([1-9]\\d{0,6})_ranks");
  private static final String STEADY = "_steady";
  private static final String ANNOTATION = " {\"op\":";

  private final InstructionMaker maker;
  private final Annotations annotations = new Annotations();

  private RoundTrip(int ranks) {
    maker = new InstructionMaker(ranks);
  }

  static String name(int ranks, Graph graph) {
    return "acesim_" + ranks + "_ranks" + (graph.steadyState() ? STEADY : "");
  }

  /** Empty if the graph is not one of ours. */
  static OptionalInt ranks(ParaGraph graph) {
    Matcher name = NAME.matcher(graph.name());
    return name.lookingAt() ? OptionalInt.of(Integer.parseInt(name.group(1))) : OptionalInt.empty();
  }

  static Optional<Graph> restore(List<ParaGraph> graphs, List<Origin> files, int ranks) {
    var written = new RoundTrip(ranks);
    var annotated = new AnnotatedOps();
    ParaGraph first = graphs.get(0);
    boolean intact =
        IntStream.range(0, graphs.size())
                .allMatch(
                    i ->
                        written.add(
                            graphs.get(i).entry(),
                            graphs.get(i).processor(),
                            files.get(i),
                            annotated))
            && (first.isComposite() || annotated.isWhole(ranks));
    return intact
        ? Optional.of(new Graph(annotated.ops(), first.name().contains(STEADY), List.of()))
        : Optional.empty();
  }

  private boolean add(Subroutine subroutine, int processor, Origin file, AnnotatedOps into) {
    List<Instruction> list = subroutine.instructions();
    int[][] operands = subroutine.operandPlaces();
    for (int place = 0; place < list.size(); place++) {
      Instruction each = list.get(place);
      if (isRoot(each)) {
        continue;
      } else if (!each.name().contains(ANNOTATION)) {
        return false;
      }
      Op op = annotations.parse(each.name().substring(id(each).length()), file);
      GraphCheck.requireScope(op, maker.ranks());
      boolean runs =
          processor == ParaGraph.COMPOSITE
              ? !(op.work() instanceof Work.Send)
              : op.scope().includes(processor);
      boolean same =
          runs
              && maker.fields(op, processor).equals(InstructionMaker.Fields.of(each))
              && into.add(
                  each.id(),
                  id(each),
                  op,
                  Arrays.stream(operands[place])
                      .mapToObj(operand -> id(list.get(operand)))
                      .toList())
              && (op.work() instanceof Work.Loop loop
                  ? loop.count() == each.subroutines().get(0).count()
                      && each.subroutines().get(1).instructions().stream()
                          .allMatch(RoundTrip::isRoot)
                      && add(each.subroutines().get(0), processor, file, into.body(each.id()))
                  : each.isLeaf());
      if (!same) {
        return false;
      }
    }
    return true;
  }

  private static boolean isRoot(Instruction each) {
    return each.name().equals(ROOT) && each.opcode() == Opcode.NULL && each.isLeaf();
  }

  private static String id(Instruction each) {
    return each.name().substring(0, Math.max(0, each.name().lastIndexOf(ANNOTATION)));
  }
}
