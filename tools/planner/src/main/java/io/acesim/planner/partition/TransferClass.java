package io.acesim.planner.partition;

import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.List;

/**
 * Collectives or sends that are alike, as are their surroundings, so that one choice serves them
 * all.
 */
public final class TransferClass {
  /** What makes them alike. It is the same in any graph of one model. */
  public record Signature(Level level, List<Object> traits) {}

  private final Dataflow dataflow;
  final Signature signature;
  final List<Op> members = new ArrayList<>();

  /** The largest member, and its list. */
  Op example;

  OpList list;

  TransferClass(Signature signature, Op example, OpList list, Dataflow dataflow) {
    this.dataflow = dataflow;
    this.signature = signature;
    this.example = example;
    this.list = list;
  }

  Signature signature() {
    return signature;
  }

  /** Its largest member's id, without the stage and chunk if others share the choice. */
  public String name() {
    Dataflow.Transfer transfer = dataflow.transfers().get(example.id());
    return members.size() > 1 && transfer != null ? transfer.name() : example.id();
  }

  String nameOfAll() {
    return name() + (members.size() > 1 ? " and " + (members.size() - 1) + " like it," : "");
  }

  void add(Op op, OpList in) {
    members.add(op);
    if (bytes(op) > bytes(example)) {
      example = op;
      list = in;
    }
  }

  static long bytes(Op op) {
    return op.work() instanceof Work.Collective collective
        ? collective.bytes()
        : ((Work.Send) op.work()).bytes();
  }
}
