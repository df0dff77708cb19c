package io.acesim.planner.tag;

import io.acesim.core.CollectiveKind;
import java.util.List;

/** One step of a compiled strategy. */
sealed interface Task {
  List<Buffer> reads();

  List<Buffer> writes();

  /**
   * A pass on one device. The first buffers read are its inputs, and the first written its outputs.
   *
   * @param beside whether it runs as soon as it can, rather than in the device's own order
   */
  record Run(
      BlockPlacement placement,
      KernelSequence pass,
      int device,
      Range samples,
      boolean beside,
      List<Buffer> reads,
      List<Buffer> writes)
      implements Task {}

  /** Some samples of a buffer. They lie together in it, so this takes neither time nor memory. */
  record Split(List<Buffer> reads, List<Buffer> writes) implements Task {}

  /** Copies consecutive samples into one buffer. */
  record Concatenate(List<Buffer> reads, List<Buffer> writes) implements Task {}

  /** Adds gradients on their server, as soon as they are all there. */
  record Sum(BlockPlacement placement, List<Buffer> reads, List<Buffer> writes) implements Task {}

  /** Copies one buffer to another device. */
  record Send(List<Buffer> reads, List<Buffer> writes) implements Task {}

  /** An all-reduce of gradients or an all-gather of samples; it writes a buffer on each member. */
  record Collective(
      CollectiveKind kind,
      List<Integer> devices,
      long bytes,
      List<Buffer> reads,
      List<Buffer> writes)
      implements Task {
    /** Samples hold up this iteration, whereas gradients are not needed until the next. */
    int priority() {
      return kind == CollectiveKind.ALL_GATHER ? 1 : 0;
    }
  }
}
