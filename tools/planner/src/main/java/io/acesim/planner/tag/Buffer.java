package io.acesim.planner.tag;

/** Some bytes on one device, and the task that fills them. Equal only to itself. */
final class Buffer {
  /** What a buffer holds. */
  sealed interface Content {}

  /** Some samples of a tensor. */
  record Rows(Layers.Flow flow, Range samples) implements Content {}

  /** What a block's forward pass keeps for its backward pass. */
  record Stash(LayerBlock block) implements Content {}

  /** A block's gradients. */
  record Gradients(LayerBlock block) implements Content {}

  /** A block's parameters. */
  record Weights(LayerBlock block) implements Content {}

  static final int UNWRITTEN = -1;

  final Content content;
  final int device;
  final long bytes;

  /** The buffer whose memory this one lies in: itself, unless it is a view or is made in place. */
  final Buffer storage;

  /** A reader that comes before it reads what the previous iteration wrote. */
  int writer = UNWRITTEN;

  /** The last task that needs the storage. */
  int lastUse;

  /** Whether the storage is held for good, as it is if a transfer may use it at any time. */
  boolean pinned;

  Buffer(Content content, int device, long bytes) {
    this.content = content;
    this.device = device;
    this.bytes = bytes;
    storage = this;
  }

  /** Takes no memory beyond that of {@code base}. */
  Buffer(Content content, long bytes, Buffer base) {
    this.content = content;
    this.device = base.device;
    this.bytes = bytes;
    storage = base.storage;
  }

  static Buffer of(Layers.Flow flow, Range samples, int device) {
    return new Buffer(new Rows(flow, samples), device, flow.bytesPerSample() * samples.size());
  }

  Range samples() {
    return ((Rows) content).samples();
  }
}
