package io.acesim.aceengine.cycle;

import io.acesim.aceengine.endpoint.Part;
import io.acesim.core.plugin.EndpointDesign;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shares an endpoint's SRAM and state machines among queues, so that the oldest unfinished chunk
 * never waits for a younger one.
 *
 * <p>Chunks join their queues in order of grant. While a queue has any, room for one chunk behind
 * each of its gates is set aside, and a chunk waits to join until that can be done. All other room
 * goes to the oldest chunk that it fits. So the oldest chunk of all finds either an empty endpoint,
 * or its next gate empty and the room behind it set aside.
 */
final class BufferAllocator {
  record Capacity(long bytes, long fsms) {
    static final Capacity UNLIMITED = new Capacity(Long.MAX_VALUE, Long.MAX_VALUE);

    static Capacity of(EndpointDesign.Buffer buffer) {
      return buffer.split() == EndpointDesign.Split.NONE
          ? UNLIMITED
          : new Capacity(buffer.bytes(), buffer.stateMachines());
    }

    /** Otherwise each queue has buffers of its own. */
    boolean isShared() {
      return !equals(UNLIMITED);
    }
  }

  final Capacity capacity;

  /** What chunks hold now. */
  final Gauge bytes;

  final Gauge fsms;

  private final ArrayDeque<ChunkState> granted = new ArrayDeque<>();
  private final List<ChunkQueue> queues = new ArrayList<>();

  /** Neither held nor set aside. */
  private long spareBytes;

  private long spareFsms;

  /** The bytes at which it counts as wholly in use. */
  private long fullBytes;

  BufferAllocator(Capacity capacity, Clock clock) {
    this.capacity = capacity;
    fullBytes = capacity.isShared() ? capacity.bytes() : 1;
    spareBytes = capacity.bytes();
    spareFsms = capacity.fsms();
    bytes = new Gauge(clock, () -> fullBytes);
    fsms = new Gauge(clock);
  }

  /** Notes a queue's own buffers. The largest count as full, though together they hold more. */
  void stage(long programBytes) {
    fullBytes = Math.max(fullBytes, programBytes);
  }

  double busyPs(Part part) {
    if (part == Part.FSMS) {
      return fsms.levelPs() / capacity.fsms();
    }
    return part == (capacity.isShared() ? Part.SRAM : Part.STAGING)
        ? bytes.levelPs() / fullBytes
        : 0;
  }

  void grant(ChunkState state) {
    granted.add(state);
  }

  /** Lets chunks through gates until none can pass. */
  void settle() {
    while (true) {
      joinGranted();
      ChunkState state = oldestThatFits();
      if (state == null) {
        return;
      }
      int gate = state.gate;
      state.queue.pass(state);
      count(state, gate, 1);
      if (gate > 0 && !ChunkQueue.isFsm(gate)) {
        release(state, gate - 2);
      }
      state.passGate();
    }
  }

  /** Gives back what a chunk holds behind a gate. */
  void release(ChunkState state, int gate) {
    count(state, gate, -1);
  }

  void leave(ChunkState state) {
    ChunkQueue queue = state.queue;
    release(state, queue.gates() - 1);
    if (--queue.chunks == 0) {
      queues.remove(queue);
      spareBytes += queue.least(false);
      spareFsms += queue.least(true);
    }
  }

  private void joinGranted() {
    while (!granted.isEmpty()) {
      ChunkQueue queue = granted.element().queue;
      if (queue.chunks == 0) {
        if (queue.least(false) > spareBytes || queue.least(true) > spareFsms) {
          return;
        }
        spareBytes -= queue.least(false);
        spareFsms -= queue.least(true);
        queues.add(queue);
      }
      queue.join(granted.remove());
    }
  }

  private @Nullable ChunkState oldestThatFits() {
    ChunkState oldest = null;
    for (int i = 0; i < queues.size(); i++) {
      ChunkQueue queue = queues.get(i);
      for (int gate = 0; gate < queue.gates(); gate++) {
        ChunkState state = queue.heads[gate];
        if (state != null
            && state.atGate
            && state.gate == gate
            && fits(state)
            && (oldest == null || state.chunk.grant < oldest.chunk.grant)) {
          oldest = state;
        }
      }
    }
    return oldest;
  }

  private boolean fits(ChunkState state) {
    ChunkQueue queue = state.queue;
    long spare = ChunkQueue.isFsm(state.gate) ? spareFsms : spareBytes;
    return queue.hasRoom(state)
        && (queue.inside[state.gate] == 0 || queue.sizes[state.gate] <= spare);
  }

  private void count(ChunkState state, int gate, int change) {
    ChunkQueue queue = state.queue;
    long size = change * queue.sizes[gate];
    boolean setAside = queue.inside[gate] == (change > 0 ? 0 : 1);
    queue.count(state, gate, change);
    if (ChunkQueue.isFsm(gate)) {
      fsms.add(size);
      spareFsms -= setAside ? 0 : size;
    } else {
      bytes.add(size);
      spareBytes -= setAside ? 0 : size;
    }
  }
}
