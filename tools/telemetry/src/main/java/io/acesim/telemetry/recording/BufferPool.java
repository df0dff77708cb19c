package io.acesim.telemetry.recording;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jctools.queues.SpscArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * A fixed set of reusable buffers that pass between one writer and one reader. The writer never
 * waits, locks or allocates; when the reader has every item, the writer gets none.
 */
final class BufferPool<T> {
  private final SpscArrayQueue<T> empty;
  private final SpscArrayQueue<T> filled;

  BufferPool(int items, Supplier<T> maker) {
    // With room to spare, an offer cannot fail.
    empty = new SpscArrayQueue<>(2 * items);
    filled = new SpscArrayQueue<>(2 * items);
    for (int i = 0; i < items; i++) {
      empty.add(maker.get());
    }
  }

  @Nullable T claim() {
    return empty.relaxedPoll();
  }

  /** Also takes items made elsewhere, up to as many again, which then join the pool. */
  void send(T item) {
    filled.add(item);
  }

  /** Shows the reader each item that was sent, in order. It must not keep them. */
  void drain(Consumer<T> reader) {
    for (T item = filled.poll(); item != null; item = filled.poll()) {
      reader.accept(item);
      empty.add(item);
    }
  }
}
