package io.acesim.aceengine.cycle;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one member's endpoint is laid out for one plan: a row of gates, which its chunks pass in
 * order of grant. Each phase has a gate to its partition and one to its state machines, and a last
 * gate leads to the partition that results are stored from.
 */
final class ChunkQueue {
  final BufferAllocator room;

  /** The compute units it works on. */
  final int units;

  /** For each gate, the oldest chunk that has not passed it. */
  final @Nullable ChunkState[] heads;

  /** What one chunk behind each gate takes from the endpoint: bytes, or a state machine. */
  final long[] sizes;

  /** The chunks behind each gate. */
  final long[] inside;

  /** Chunks that have joined the row and not yet left it. */
  long chunks;

  private final Map<MessageAction, List<PathStage>> paths;
  private final boolean countsBytes;
  private final long[] limits;
  private final long[] used;
  private @Nullable ChunkState youngest;

  /** {@code countsBytes} says whether limits are in bytes of chunks, instead of chunks. */
  ChunkQueue(
      BufferAllocator room,
      Map<MessageAction, List<PathStage>> paths,
      int phases,
      int units,
      boolean countsBytes) {
    this.room = room;
    this.paths = paths;
    this.units = units;
    this.countsBytes = countsBytes;
    int gates = 2 * phases + 1;
    heads = new ChunkState[gates];
    sizes = new long[gates];
    inside = new long[gates];
    used = new long[gates];
    limits = new long[gates];
    Arrays.fill(limits, Long.MAX_VALUE);
  }

  static boolean isFsm(int gate) {
    return gate % 2 == 1;
  }

  int gates() {
    return heads.length;
  }

  void limitPartition(int stage, long limit, long slotBytes) {
    limits[2 * stage] = limit;
    sizes[2 * stage] = slotBytes;
  }

  List<PathStage> path(MessageAction task) {
    return requireNonNull(paths.get(task));
  }

  void limitFsms(int phase, long fsms) {
    limits[2 * phase + 1] = fsms;
    sizes[2 * phase + 1] = 1;
  }

  /** What one chunk behind every gate takes, in state machines or in bytes. */
  long least(boolean fsms) {
    long least = 0;
    for (int gate = fsms ? 1 : 0; gate < gates(); gate += 2) {
      least += sizes[gate];
    }
    return least;
  }

  void join(ChunkState state) {
    if (youngest != null) {
      youngest.younger = state;
    }
    youngest = state;
    chunks++;
    for (int gate = 0; gate < gates(); gate++) {
      if (heads[gate] == null) {
        heads[gate] = state;
      }
    }
  }

  /** Moves the row on past its head at a gate. */
  void pass(ChunkState state) {
    heads[state.gate] = state.younger;
    if (state.gate == gates() - 1) {
      // A spare message may still name this state, and must not keep all later ones alive.
      youngest = state.younger == null ? null : youngest;
      state.younger = null;
    }
  }

  boolean hasRoom(ChunkState state) {
    return inside[state.gate] == 0 || weight(state) <= limits[state.gate] - used[state.gate];
  }

  /** Counts a chunk in behind a gate, with a {@code change} of 1, or out with -1. */
  void count(ChunkState state, int gate, int change) {
    inside[gate] += change;
    used[gate] += change * weight(state);
  }

  private long weight(ChunkState state) {
    return countsBytes ? state.chunk.bytes : 1;
  }
}
