package io.acesim.workloads.format.chakra;

import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.TracedCollective;
import java.util.List;

/**
 * One record of a trace, with the attributes that bear on timing. Numbers that are absent are -1.
 */
final class TraceNode {

  static final int METADATA = 1;
  static final int LOAD = 2;
  static final int STORE = 3;
  static final int COMPUTE = 4;
  static final int SEND = 5;
  static final int RECEIVE = 6;
  static final int COLLECTIVE = 7;

  /** By their {@code comm_type}. */
  static final List<TracedCollective> EXCHANGES =
      List.of(
          TracedCollective.ALL_REDUCE,
          TracedCollective.REDUCE,
          TracedCollective.ALL_GATHER,
          TracedCollective.GATHER,
          TracedCollective.SCATTER,
          TracedCollective.BROADCAST,
          TracedCollective.ALL_TO_ALL,
          TracedCollective.REDUCE_SCATTER,
          TracedCollective.REDUCE_SCATTER,
          TracedCollective.BARRIER);

  static final long[] NONE = {};

  long id;
  String name = "";
  int type;
  long[] controlDeps = NONE;
  long[] dataDeps = NONE;
  long durationMicros;
  boolean onHost;
  long exchange = -1;
  long bytes = -1;
  long operations = -1;
  long source = -1;
  long destination = -1;
  long tag;
  long priority;
  long thread = -1;
  long stream = -1;
  String group = "";
  List<Boolean> dimensions = List.of();
  String operatorClass = "";

  /** What our own writer adds; see {@link Annotations}. */
  String annotation = "";

  boolean communicates() {
    return type == SEND || type == RECEIVE || type == COLLECTIVE;
  }

  String label() {
    return RankStep.shortened(name) + "#" + Long.toUnsignedString(id);
  }

  /** Whether another tool would give these two the same work. */
  boolean worksLike(TraceNode other) {
    return type == other.type
        && onHost == other.onHost
        && durationMicros == other.durationMicros
        && exchange == other.exchange
        && bytes == other.bytes
        && operations == other.operations
        && source == other.source
        && destination == other.destination;
  }
}
