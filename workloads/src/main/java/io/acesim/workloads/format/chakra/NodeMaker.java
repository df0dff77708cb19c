package io.acesim.workloads.format.chakra;

import io.acesim.core.Division;
import io.acesim.workloads.format.trace.KernelWork;
import io.acesim.workloads.format.trace.Memberships;
import io.acesim.workloads.format.trace.TracedCollective;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.List;

/** Says what an operation is on one rank, in Chakra's own fields. */
record NodeMaker(Memberships memberships) {
  private static final double PS_PER_MICROSECOND = 1e6;

  /** Its id, name, group and dependencies are left to the caller. */
  TraceNode node(Op op, int rank) {
    var node = new TraceNode();
    if (op.work() instanceof Work.Compute compute) {
      KernelWork least = KernelWork.of(compute.kernel());
      node.type = TraceNode.COMPUTE;
      node.durationMicros = Math.round(least.durationPs() / PS_PER_MICROSECOND);
      node.operations = (long) least.flops();
      node.bytes = (long) (least.readBytes() + least.writeBytes());
    } else if (op.work() instanceof Work.Collective collective) {
      TracedCollective exchange = TracedCollective.of(collective.kind());
      node.type = TraceNode.COLLECTIVE;
      node.exchange = TraceNode.EXCHANGES.indexOf(exchange);
      node.bytes =
          Division.ceil(
              collective.bytes(),
              exchange.takesShards() ? memberships.groupOf(op.scope(), rank).size() : 1);
    } else if (op.work() instanceof Work.Send send) {
      List<Integer> ends = memberships.ends(send, op.scope(), rank);
      node.source = ends.get(0);
      node.destination = ends.get(1);
      node.type = node.source == rank ? TraceNode.SEND : TraceNode.RECEIVE;
      node.bytes = send.bytes();
    } else {
      node.durationMicros = Math.round(((Work.Delay) op.work()).durationPs() / PS_PER_MICROSECOND);
      node.type = TraceNode.COMPUTE;
      node.onHost = true;
    }
    return node;
  }
}
