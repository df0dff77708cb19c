package io.acesim.workloads.graph;

import io.acesim.core.Names;
import io.acesim.core.compute.Kernel;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one rank's device does in a graph, with loops counted out. Mere waits are not its work. */
public final class DeviceCounts {
  /** Transfers of one kind; the bytes are whole buffers, as a collective's size counts them. */
  public record Transfers(double count, double bytes) {}

  private final int rank;
  private final Map<String, Transfers> transfers = new TreeMap<>();
  private double ops;
  private double flops;
  private double timedPs;

  public DeviceCounts(Graph graph, int rank) {
    this.rank = rank;
    add(graph.ops(), 1);
  }

  /** Kernels, collectives, sends and receives. */
  public double ops() {
    return ops;
  }

  public double flops() {
    return flops;
  }

  /** The sum of the kernels known only by their duration. */
  public double timedPs() {
    return timedPs;
  }

  /** By the collective's name, or {@code send} or {@code receive}. */
  public Map<String, Transfers> transfers() {
    return transfers;
  }

  private void add(List<Op> list, double repeats) {
    for (Op op : list) {
      if (op.work() instanceof Work.Loop loop) {
        add(loop.body(), repeats * loop.count());
      } else if ((!(op.work() instanceof Work.Delay) || op.work().isTimedCommunication())
          && op.scope().includes(rank)) {
        add(op.work(), repeats);
      }
    }
  }

  private void add(Work work, double repeats) {
    ops += repeats;
    if (work instanceof Work.Compute compute) {
      flops += repeats * compute.kernel().flops();
      timedPs += compute.kernel() instanceof Kernel.Timed timed ? repeats * timed.durationPs() : 0;
    } else if (work instanceof Work.Collective collective) {
      transfer(Names.of(collective.kind()), collective.bytes(), repeats);
    } else if (work instanceof Work.Send send) {
      transfer(send.from() == rank ? "send" : "receive", send.bytes(), repeats);
    }
  }

  private void transfer(String kind, long bytes, double repeats) {
    transfers.merge(
        kind,
        new Transfers(repeats, repeats * bytes),
        (one, other) -> new Transfers(one.count() + other.count(), one.bytes() + other.bytes()));
  }
}
