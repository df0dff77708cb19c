package io.acesim.workloads.graph;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.Skew;
import io.acesim.core.TokenRouting;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import java.util.List;

/** Refuses a graph that cannot run, in time linear in its size. */
public final class GraphCheck {
  /** The most operations in one kernel: weeks of work for any chip. */
  public static final double FLOP_LIMIT = 1e22;

  private static final double BYTE_LIMIT = 0x1p60;
  private static final double REPEAT_LIMIT = 1e12;

  private final int ranks;

  private GraphCheck(int ranks) {
    this.ranks = ranks;
  }

  /**
   * Throws an {@link InputException} at the first fault.
   *
   * @param origin what to blame if there is no operation to blame
   */
  public static void require(Graph graph, int ranks, Origin origin) {
    if (graph.ops().isEmpty()) {
      throw origin.error("the workload is empty: it has no operation to run.");
    }
    new GraphCheck(ranks).list(graph.ops(), graph.steadyState(), 1);
    NestingCheck.require(graph.ops(), ranks);
  }

  /** Refuses an operation whose ranks the machine does not have. */
  public static void requireScope(Op op, int ranks) {
    new GraphCheck(ranks).scope(op);
  }

  static InputException error(Op op, String cause) {
    return op.origin().error("operation \"" + op.id() + "\" " + cause);
  }

  private void list(List<Op> ops, boolean iterates, double repeats) {
    for (Op op : ops) {
      work(op, repeats);
      scope(op);
    }
    DependencyCheck.require(ops, iterates);
  }

  private void work(Op op, double repeats) {
    if (op.work() instanceof Work.Compute compute) {
      if (compute.kernel().flops() > FLOP_LIMIT) {
        throw error(op, "is too large: it is over the limit of 1e22 floating-point operations.");
      }
      requireAddressable(op, footprintBytes(compute.kernel()));
    } else if (op.work() instanceof Work.Collective collective) {
      requireAddressable(op, (double) collective.bytes());
    } else if (op.work() instanceof Work.Send send && send.from() == send.to()) {
      throw error(op, "sends from rank " + send.from() + " to itself.");
    } else if (op.work() instanceof Work.Loop loop) {
      if (loop.body().isEmpty()) {
        throw error(op, "is an empty loop.");
      } else if (repeats * loop.count() > REPEAT_LIMIT) {
        throw error(op, "repeats its body over the limit of 1e12 times.");
      }
      list(loop.body(), true, repeats * loop.count());
    }
  }

  private void scope(Op op) {
    int groupSize = ranks;
    if (op.scope() instanceof Scope.Listed listed) {
      members(op, listed.members());
      groupSize = listed.members().size();
    } else if (op.scope() instanceof Scope.Strided groups) {
      if (ranks % ((long) groups.size() * groups.stride()) != 0) {
        throw error(
            op,
            "has groups of size %s and stride %s, whose product does not divide the %s ranks."
                .formatted(groups.size(), groups.stride(), ranks));
      }
      groupSize = groups.size();
    } else if (op.scope() instanceof Scope.Span span) {
      requireRank(op, (long) span.first() + span.count() - 1);
      groupSize = span.within().size();
      if (span.count() % ((long) groupSize * span.within().stride()) != 0) {
        throw error(op, "has groups whose size times stride does not divide their count of ranks.");
      }
    } else if (op.scope() instanceof Scope.Pairs pairs) {
      requireRank(op, (long) pairs.upper() + pairs.count() - 1);
      groupSize = 2;
      if (pairs.lower() + pairs.count() > pairs.upper()) {
        throw error(op, "pairs two ranges of ranks that overlap.");
      }
    }
    if (op.work() instanceof Work.Collective collective
        && collective.skew().isPresent()
        && collective.skew().get().members() != groupSize) {
      throw error(
          op,
          "has weights for %s ranks, but its group has %s."
              .formatted(collective.skew().get().members(), groupSize));
    }
    if (op.work() instanceof Work.Collective collective && collective.routing().isPresent()) {
      TokenRouting routing = collective.routing().get();
      Skew.Form loads = routing.combines() ? Skew.Form.FROM : Skew.Form.TO;
      if (routing.experts() % groupSize != 0) {
        throw error(
            op,
            "has %s experts, which its %s ranks cannot share evenly."
                .formatted(routing.experts(), groupSize));
      } else if (collective.skew().filter(skew -> skew.form() != loads).isPresent()) {
        throw error(
            op,
            "is a %s, whose weights are the experts' loads. Give them as \"%s\"."
                .formatted(Names.of(routing.phase()), Names.of(loads)));
      }
    }
    if (op.work() instanceof Work.Collective collective && collective.root() >= groupSize) {
      throw error(
          op,
          "has root %s, outside its group. The root is a place in the group, from 0 to %s."
              .formatted(collective.root(), groupSize - 1));
    }
  }

  private void members(Op op, List<Integer> ascending) {
    if (ascending.isEmpty()) {
      throw error(op, "has an empty list of ranks.");
    }
    int previous = -1;
    for (int rank : ascending) {
      requireRank(op, rank);
      if (rank == previous) {
        throw error(op, "names rank " + rank + " twice.");
      }
      previous = rank;
    }
  }

  private void requireRank(Op op, long rank) {
    if (rank < 0 || rank >= ranks) {
      throw error(op, "names rank " + rank + ", but ranks run from 0 to " + (ranks - 1) + ".");
    }
  }

  private static void requireAddressable(Op op, double bytes) {
    if (bytes > BYTE_LIMIT) {
      throw error(op, "is too large: its data is over the limit of 1024 PiB.");
    }
  }

  private static double footprintBytes(Kernel kernel) {
    if (kernel instanceof Kernel.Gemm gemm) {
      double elements = ((double) gemm.m() + gemm.n()) * gemm.k() + (double) gemm.m() * gemm.n();
      return elements * gemm.batch() * gemm.type().bytes();
    } else if (kernel instanceof Kernel.Conv conv) {
      double input = (double) conv.height() * conv.width() * conv.inChannels();
      double output = (double) conv.outHeight() * conv.outWidth() * conv.outChannels();
      double filter =
          (double) conv.filterHeight() * conv.filterWidth() * conv.inChannels() / conv.groups();
      return ((input + output) * conv.batch() + filter * conv.outChannels()) * conv.type().bytes();
    } else if (kernel instanceof Kernel.Attention attention) {
      return attention.queryBytes() + attention.keyValueBytes() + attention.resultBytes();
    } else if (kernel instanceof Kernel.Streaming streaming) {
      return (double) streaming.readBytes() + streaming.writeBytes();
    }
    return 0;
  }
}
