package io.acesim.workloads.format.paragraph;

import static java.util.Objects.requireNonNull;

import io.acesim.core.DataType;
import io.acesim.core.Time;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.format.OperationBudget;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.trace.Durations;
import io.acesim.workloads.format.trace.MissingSizes;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.StartOrder;
import io.acesim.workloads.format.trace.TracedCollective;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.paragraph.Instruction;
import io.acesim.workloads.paragraph.Opcode;
import io.acesim.workloads.paragraph.ParaGraph;
import io.acesim.workloads.paragraph.Subroutine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Makes a program of a graph's leaves. Calls are inlined, loops stay loops, and instructions that
 * cost nothing hand their dependences on.
 */
final class GraphFlattener {
  /** Longer lists are joined, or a chain of free instructions would cost its square. */
  private static final int MOST_HANDED_ON = 4;

  private static final double SIZE_LIMIT = 0x1p60;

  /**
   * What the graphs of a workload have in common.
   *
   * @param groups gives the scopes in which a collective runs
   * @param visits counts instructions, for each processor and each way through a loop
   */
  record Setting(
      Durations durations,
      long seed,
      Function<Instruction, List<Scope>> groups,
      ReaderNotes readerNotes,
      OperationBudget visits) {}

  private final Setting setting;
  private final Origin file;
  private final MissingSizes sizes;
  private final List<RankStep> steps = new ArrayList<>();

  private GraphFlattener(Setting setting, Origin file, MissingSizes sizes) {
    this.setting = setting;
    this.file = file;
    this.sizes = sizes;
  }

  static List<RankStep> of(ParaGraph graph, Origin file, Setting setting, MissingSizes sizes) {
    var flattening = new GraphFlattener(setting, file, sizes);
    flattening.inline(graph.entry(), List.of(), ExecutionPath.of(graph.entry(), setting.seed()));
    sizes.requireAll();
    return flattening.steps;
  }

  /** Returns the steps that end it. */
  private List<Integer> inline(Subroutine subroutine, List<Integer> start, ExecutionPath path) {
    int[][] operands = subroutine.operandPlaces();
    var ends = new ArrayList<List<Integer>>(Collections.nCopies(operands.length, List.of()));
    var used = new BitSet();
    for (int place : StartOrder.of(operands, Comparator.naturalOrder()).places()) {
      var after = new LinkedHashSet<>(operands[place].length == 0 ? start : List.of());
      for (int operand : operands[place]) {
        used.set(operand);
        after.addAll(ends.get(operand));
      }
      ends.set(place, add(subroutine.instructions().get(place), List.copyOf(after), path));
    }
    return IntStream.range(0, operands.length)
        .filter(place -> !used.get(place))
        .mapToObj(ends::get)
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private List<Integer> add(Instruction each, List<Integer> after, ExecutionPath path) {
    setting.visits().take(1, file);
    if (each.isLeaf()) {
      return leaf(each, after);
    }
    List<Integer> last = joined(each, " start", after);
    if (each.opcode() == Opcode.WHILE) {
      int way = 0;
      for (Map.Entry<ExecutionPath, Long> iterations :
          path.loops()
              .getOrDefault(
                  each.id(), Map.of(ExecutionPath.STRAIGHT, each.subroutines().get(0).count()))
              .entrySet()) {
        last =
            loop(
                each,
                way++ == 0 ? "" : " way " + way,
                iterations.getKey(),
                iterations.getValue(),
                last);
      }
      return last;
    } else if (each.opcode() == Opcode.CONDITIONAL) {
      setting
          .readerNotes()
          .count(
              "Branches are drawn with seed " + setting.seed() + " (workload.seed)",
              "conditionals");
      return inTurn(
          each,
          List.of(each.subroutines().get(requireNonNull(path.branches().get(each.id())))),
          last,
          path);
    }
    return inTurn(each, each.subroutines(), last, path);
  }

  private List<Integer> inTurn(
      Instruction owner, List<Subroutine> subroutines, List<Integer> after, ExecutionPath path) {
    List<Integer> last = after;
    for (int turn = 0; turn < subroutines.size(); turn++) {
      last = joined(owner, " end " + turn, inline(subroutines.get(turn), last, path));
    }
    return last;
  }

  private List<Integer> loop(
      Instruction each, String way, ExecutionPath path, long count, List<Integer> after) {
    var body = new GraphFlattener(setting, file, sizes);
    body.inTurn(each, each.subroutines(), List.of(), path);
    return body.steps.isEmpty()
        ? after
        : step(each, way, new RankStep.Loop(each.name() + way, count, body.steps), after);
  }

  /**
   * As SuperSim runs them: a start injects its message and finishes, and only a receive's done
   * waits.
   */
  private List<Integer> leaf(Instruction each, List<Integer> after) {
    if (each.opcode().isCollective()) {
      return step(each, "", collective(each), after);
    }
    return switch (each.opcode()) {
      case NULL, SEND_DONE, RECV_START -> joined(each, "", after);
      case SEND -> send(each, after);
      case SEND_START -> {
        send(each, after);
        yield joined(each, "", after);
      }
      case RECV, RECV_DONE -> receive(each, after);
      case SENDRECV -> List.of(send(each, after).get(0), receive(each, after).get(0));
      default -> kernel(each, after);
    };
  }

  private List<Integer> send(Instruction each, List<Integer> after) {
    List<Integer> peers = each.groups().get(0);
    return step(
        each,
        " send",
        new RankStep.Send(
            peers.get(peers.size() - 1), each.tag(), bytes(each, each.cost().bytesIn())),
        after);
  }

  private List<Integer> receive(Instruction each, List<Integer> after) {
    return step(
        each,
        " receive",
        new RankStep.Receive(
            each.groups().get(0).get(0), each.tag(), bytes(each, each.cost().bytesOut())),
        after);
  }

  private List<Integer> kernel(Instruction each, List<Integer> after) {
    Instruction.Cost cost = each.cost();
    if (cost.seconds() * Time.PS_PER_SECOND >= (double) Time.LIMIT_PS) {
      throw each.error(file, "lasts over the limit of 26 days.");
    }
    var work =
        new Kernel.Streaming(
            cost.ops() + cost.transcendentals(),
            Kernel.Pipe.MATRIX,
            bytes(each, cost.bytesIn()),
            bytes(each, cost.bytesOut()),
            0);
    return setting
        .durations()
        .kernel(Time.ceilPs(cost.seconds() * Time.PS_PER_SECOND), work)
        .map(
            kernel ->
                step(
                    each,
                    "",
                    new RankStep.Local(
                        new Work.Compute(
                            kernel, Work.Compute.DEFAULT_STREAM, Work.Compute.ALL_UNITS)),
                    after))
        .orElseGet(() -> joined(each, "", after));
  }

  /** The first member named is the root. */
  private RankStep.Action collective(Instruction each) {
    List<Integer> group = each.groups().get(0);
    int root = (int) group.stream().filter(member -> member < group.get(0)).count();
    TracedCollective kind = TracedCollective.valueOf(each.opcode().name());
    long bytes =
        each.cost().bytesOut() > 0 || kind == TracedCollective.BARRIER
            ? bytes(each, each.cost().bytesOut())
            : sizes.next(
                id(each), file.atLine(each.line()), "A collective's size is its bytes_out.");
    return new RankStep.Collective(
        kind.work(bytes, group.size(), root, DataType.FP32, Optional.empty()),
        setting.groups().apply(each));
  }

  /** Rounded up, but not past the noise of having been divided. */
  private long bytes(Instruction each, double amount) {
    if (amount > SIZE_LIMIT) {
      throw each.error(file, "is too large: its data is over the limit of 1024 PiB.");
    }
    return (long) Math.ceil(amount * (1 - 1e-15));
  }

  private List<Integer> joined(Instruction each, String suffix, List<Integer> after) {
    return after.size() <= MOST_HANDED_ON ? after : step(each, suffix, RankStep.GATE, after);
  }

  private List<Integer> step(
      Instruction each, String suffix, RankStep.Action action, List<Integer> after) {
    steps.add(
        new RankStep(
            id(each) + suffix,
            action,
            after,
            0,
            each.line() == 0 ? file : file.atLine(each.line())));
    return List.of(steps.size() - 1);
  }

  private static String id(Instruction each) {
    return RankStep.shortened(each.name()) + "#" + each.id();
  }
}
