package io.acesim.workloads.format.paragraph;

import io.acesim.core.Time;
import io.acesim.workloads.format.trace.KernelWork;
import io.acesim.workloads.format.trace.Memberships;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.paragraph.Instruction;
import io.acesim.workloads.paragraph.Opcode;
import io.acesim.workloads.paragraph.ParaGraph;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Says what an operation is in ParaGraph's own fields. */
record InstructionMaker(int ranks, Memberships memberships) {
  /** Other simulators need seconds. ParaGraph's own scripts give a TPU v3 core these rates. */
  private static final double FLOPS_PER_SECOND = 61.5e12;

  private static final double BYTES_PER_SECOND = 450.0 * (1L << 30);

  /** An instruction without its place in a graph. */
  record Fields(Opcode opcode, Instruction.Cost cost, List<List<Integer>> groups) {
    static Fields of(Instruction instruction) {
      return new Fields(instruction.opcode(), instruction.cost(), instruction.groups());
    }
  }

  InstructionMaker(int ranks) {
    this(ranks, new Memberships(ranks));
  }

  /** {@code processor} runs the operation, or is {@link ParaGraph#COMPOSITE} if it is no send. */
  Fields fields(Op op, int processor) {
    if (op.work() instanceof Work.Compute compute) {
      return new Fields(Opcode.DELAY, cost(KernelWork.of(compute.kernel())), List.of());
    } else if (op.work() instanceof Work.Delay delay) {
      return new Fields(
          delay.durationPs() == 0 ? Opcode.NULL : Opcode.DELAY,
          cost(new KernelWork(0, 0, 0, delay.durationPs())),
          List.of());
    } else if (op.work() instanceof Work.Send send) {
      List<Integer> ends = memberships.ends(send, op.scope(), processor);
      return ends.get(0) == processor
          ? new Fields(
              Opcode.SEND,
              Instruction.Cost.ofBytes((double) send.bytes(), 0),
              List.of(ends.subList(1, 2)))
          : new Fields(
              Opcode.RECV,
              Instruction.Cost.ofBytes(0, (double) send.bytes()),
              List.of(ends.subList(0, 1)));
    } else if (op.work() instanceof Work.Collective collective) {
      List<List<Integer>> groups =
          processor == ParaGraph.COMPOSITE
              ? op.scope().groups(ranks)
              : List.of(memberships.groupOf(op.scope(), processor));
      return new Fields(
          Opcode.valueOf(collective.kind().name()),
          Instruction.Cost.ofBytes(0, (double) collective.bytes()),
          groups.stream().map(group -> rootFirst(group, collective.root())).toList());
    }
    return new Fields(Opcode.WHILE, Instruction.Cost.NONE, List.of());
  }

  /** Adding two tensors of this size. */
  static Instruction.Cost reduction(Work.Collective collective) {
    double bytes = (double) collective.bytes();
    return cost(new KernelWork(bytes / collective.type().bytes(), 2 * bytes, bytes, 0));
  }

  private static Instruction.Cost cost(KernelWork least) {
    double seconds =
        least.durationPs() > 0
            ? Time.seconds((double) least.durationPs())
            : Math.max(
                least.flops() / FLOPS_PER_SECOND,
                (least.readBytes() + least.writeBytes()) / BYTES_PER_SECOND);
    return new Instruction.Cost(least.flops(), least.readBytes(), least.writeBytes(), 0, seconds);
  }

  private static List<Integer> rootFirst(List<Integer> group, int root) {
    var turned = new ArrayList<>(group);
    Collections.rotate(turned, -root);
    return turned;
  }
}
