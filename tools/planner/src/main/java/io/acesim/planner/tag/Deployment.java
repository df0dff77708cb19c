package io.acesim.planner.tag;

import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One iteration of a compiled strategy, as tasks in an order that every device keeps. */
final class Deployment {
  private static final int NONE = -1;

  private final List<BlockPlacement> placements;
  private final List<Task> tasks = new ArrayList<>();
  private final int devices;

  Deployment(List<BlockPlacement> placements, int devices) {
    this.placements = placements;
    this.devices = devices;
  }

  /**
   * What a concatenation or a sum does: it reads each of its inputs and writes its result, once.
   */
  static Work.Compute kernel(Task task) {
    long read = task.reads().stream().mapToLong(buffer -> buffer.bytes).sum();
    long written = task.writes().get(0).bytes;
    double additions =
        task instanceof Task.Sum sum
            ? (double) (read - written) / sum.placement().block().exchangedType().bytes()
            : 0;
    return new Work.Compute(
        new Kernel.Streaming(additions, Kernel.Pipe.VECTOR, read, written, 0),
        Work.Compute.DEFAULT_STREAM,
        Work.Compute.ALL_UNITS);
  }

  List<BlockPlacement> placements() {
    return placements;
  }

  List<Task> tasks() {
    return tasks;
  }

  void add(Task task) {
    int index = tasks.size();
    tasks.add(task);
    boolean inOrder = inOrderOn(task) != NONE || task instanceof Task.Split;
    for (Buffer read : task.reads()) {
      read.storage.lastUse = index;
      read.storage.pinned |= !inOrder;
    }
    for (Buffer written : task.writes()) {
      // A view is ready when what it views is.
      written.writer = task instanceof Task.Split ? task.reads().get(0).writer : index;
      written.storage.lastUse = index;
      written.storage.pinned |= !inOrder;
    }
  }

  /**
   * What each task waits for: those that fill its buffers, and the one before it on its device. One
   * that is listed later is meant in the previous iteration.
   */
  int[][] dependencies() {
    int[] last = new int[devices];
    for (int index = 0; index < tasks.size(); index++) {
      int device = inOrderOn(tasks.get(index));
      if (device != NONE) {
        last[device] = index;
      }
    }
    int[][] all = new int[tasks.size()][];
    for (int index = 0; index < all.length; index++) {
      List<Buffer> reads = tasks.get(index).reads();
      int device = inOrderOn(tasks.get(index));
      all[index] = new int[reads.size() + (device == NONE ? 0 : 1)];
      for (int read = 0; read < reads.size(); read++) {
        all[index][read] = reads.get(read).writer;
      }
      if (device != NONE) {
        all[index][reads.size()] = last[device];
        last[device] = index;
      }
    }
    return all;
  }

  /**
   * The most memory that each device holds, whatever the timing. Weights, gradients, optimiser
   * state and whatever is sent or received are held throughout; other tensors until their last use.
   */
  long[] peakBytes() {
    long[] held = new long[devices];
    for (BlockPlacement placement : placements) {
      for (int member = 0; member < placement.batchSplit().members(); member++) {
        boolean updates =
            placement.server() == BlockPlacement.NO_SERVER || placement.server() == member;
        held[placement.batchSplit().devices().get(member)] +=
            placement.block().weightBytes() + (updates ? placement.block().optimiserBytes() : 0);
      }
    }
    long[] live = new long[devices];
    long[] peak = new long[devices];
    long[] freed = new long[tasks.size()];
    for (int index = 0; index < tasks.size(); index++) {
      Task task = tasks.get(index);
      for (Buffer written : task.writes()) {
        if (written.storage.equals(written) && written.pinned) {
          held[written.device] += written.bytes;
        } else if (written.storage.equals(written)) {
          live[written.device] += written.bytes;
          freed[written.lastUse] += written.bytes;
        }
      }
      int device = task instanceof Task.Split ? task.reads().get(0).device : inOrderOn(task);
      if (device != NONE) {
        long scratch =
            task instanceof Task.Run run ? run.pass().scratch().bytes(run.samples().size()) : 0;
        peak[device] = Math.max(peak[device], live[device] + scratch);
        live[device] -= freed[index];
      }
    }
    Arrays.setAll(peak, device -> peak[device] + held[device]);
    return peak;
  }

  /** The device in whose chain of kernels it is, if any. */
  private static int inOrderOn(Task task) {
    if (task instanceof Task.Run run) {
      return run.beside() ? NONE : run.device();
    }
    return task instanceof Task.Concatenate ? task.writes().get(0).device : NONE;
  }
}
