package io.acesim.telemetry.recording;

import io.acesim.simulator.placement.Step;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/**
 * Spans kept as rows of numbers. The collector stops the simulation while it moves what is live,
 * and it moves a few large arrays far faster than an object for each span.
 */
final class SpanTable extends AbstractList<Span> implements RandomAccess {
  private static final int BLOCK_ROWS = 1024;

  private static final class Block {
    final long[] cells = new long[BLOCK_ROWS * Span.CELLS];
    final SpanLog.Track[] tracks = new SpanLog.Track[BLOCK_ROWS];
    final Step[] steps = new Step[BLOCK_ROWS];
  }

  private final List<Block> blocks = new ArrayList<>();
  private int size;

  static SpanTable copyOf(List<Span> spans) {
    var copy = new SpanTable();
    spans.forEach(copy::append);
    return copy;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Span get(int index) {
    Block block = blocks.get(Objects.checkIndex(index, size) / BLOCK_ROWS);
    int row = index % BLOCK_ROWS;
    return Span.stored(block.tracks[row], block.steps[row], block.cells, row * Span.CELLS);
  }

  void append(Span span) {
    if (size == blocks.size() * BLOCK_ROWS) {
      blocks.add(new Block());
    }
    put(size++, span);
  }

  void put(int index, Span span) {
    Block block = blocks.get(index / BLOCK_ROWS);
    int row = index % BLOCK_ROWS;
    block.tracks[row] = span.track;
    block.steps[row] = span.step;
    span.store(block.cells, row * Span.CELLS);
  }

  /** Drops all but the first spans, and keeps their room for later ones. */
  void keepFirst(int spans) {
    size = spans;
  }
}
