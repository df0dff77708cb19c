package io.acesim.workloads.format.hlo;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.QueueOrder;
import io.acesim.workloads.format.OpListBuilder;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns instructions that communicate into operations. */
final class HloCollectives {
  private static final Scope ALL = new Scope.All();

  /** XLA queues collectives on a stream. */
  private static final Optional<QueueOrder> ISSUE_ORDER = Optional.of(QueueOrder.FIFO);

  private final ReplicaGroups groups;
  private final int ranks;
  private final ReaderNotes readerNotes;
  private final Map<List<String>, Placed> placed = new HashMap<>();

  private record Placed(List<List<Integer>> groups, List<Scope> scopes) {}

  HloCollectives(ReplicaGroups groups, int ranks, ReaderNotes readerNotes) {
    this.groups = groups;
    this.ranks = ranks;
    this.readerNotes = readerNotes;
  }

  /**
   * Adds a collective, a permutation or a send, and returns the operation that ends it on every
   * rank.
   */
  String add(HloInstruction op, List<String> after, OpListBuilder into) {
    List<String> parts =
        ReplicaGroups.COLLECTIVES.containsKey(op.opcode())
            ? collective(op, after, into)
            : sends(op, after, into);
    if (parts.size() == 1
        && !(into.ops().get(into.ops().size() - 1).scope() instanceof Scope.Listed)) {
      return parts.get(0);
    }
    // A rank that takes no part must still wait for the operands.
    return into.gate(
        op.name() + " done",
        ALL,
        Stream.concat(parts.stream(), after.stream()).toList(),
        op.origin());
  }

  private List<String> collective(HloInstruction op, List<String> after, OpListBuilder into) {
    CollectiveKind kind = Objects.requireNonNull(ReplicaGroups.COLLECTIVES.get(op.opcode()));
    Placed where =
        placed.computeIfAbsent(
            List.of(
                op.opcode(),
                op.attribute("replica_groups"),
                op.attribute("device_ids"),
                op.attribute("use_global_device_ids"),
                "" + op.attribute("channel_id").isEmpty()),
            unused -> place(op, kind));
    int size = where.groups().get(0).size();
    int implied = ReplicaGroups.sizeFromShapes(op);
    if (implied > 0 && implied != size) {
      throw op.error(
          "has shapes for a group of " + implied + ", but its group has " + size + " ranks.");
    }
    double bytes = op.operandBytes() * (kind == CollectiveKind.ALL_GATHER ? size : 1);
    if (op.opcode().equals("ragged-all-to-all")) {
      bytes = op.operand(0).shape().bytes();
      readerNotes.count(
          "Ragged all-to-alls are sized at their upper bound, spread evenly", op.name());
    }
    DataType type = op.operand(0).shape().dataType();
    var parts = new ArrayList<String>();
    for (int i = 0; i < where.scopes().size(); i++) {
      int root = kind.rooted() ? rootPlace(where.groups().get(i)) : 0;
      var work = new Work.Collective(kind, Math.max(1, (long) bytes), type, root, ISSUE_ORDER);
      parts.add(into.add(op.name(), work, where.scopes().get(i), after, op.origin()));
    }
    return parts;
  }

  private Placed place(HloInstruction op, CollectiveKind kind) {
    List<List<Integer>> members = groups.of(op, ranks);
    boolean rootsAgree =
        !kind.rooted() || members.stream().map(HloCollectives::rootPlace).distinct().count() == 1;
    return new Placed(
        members,
        rootsAgree
            ? OpListBuilder.scopes(members, ranks)
            : members.stream().<Scope>map(Scope.Listed::new).toList());
  }

  /** The first member named is the root; scopes hold their members in ascending order. */
  private static int rootPlace(List<Integer> group) {
    return (int) group.stream().filter(member -> member < group.get(0)).count();
  }

  private List<String> sends(HloInstruction op, List<String> after, OpListBuilder into) {
    List<List<Integer>> pairs = groups.pairs(op, ranks);
    if (pairs.isEmpty() && op.opcode().equals("send")) {
      throw op.error(
          "does not say who sends to whom: it has no _xla_send_recv_source_target_pairs.");
    }
    // The in-place form's other operands are its output and its offsets.
    boolean inPlace = op.operands().size() == 4 && op.shape().parts().size() != 4;
    long bytes = Math.max(1, (long) (inPlace ? op.operand(0).shape().bytes() : op.operandBytes()));
    var parts = new ArrayList<String>();
    for (List<Integer> pair : pairs) {
      var send = new Work.Send(bytes, pair.get(0), pair.get(1));
      var copy =
          new Work.Compute(
              new HloCost(0, (double) bytes, (double) bytes, 0).kernel(),
              Work.Compute.DEFAULT_STREAM,
              Work.Compute.ALL_UNITS);
      parts.add(
          into.add(
              op.name() + " " + send.from() + ">" + send.to(),
              send.from() == send.to() ? copy : send,
              new Scope.Listed(pair.stream().distinct().toList()),
              after,
              op.origin()));
    }
    return parts;
  }
}
