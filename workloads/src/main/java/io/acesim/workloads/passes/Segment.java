package io.acesim.workloads.passes;

/**
 * A block that is run {@code count} times in a row, each time with weights of its own.
 *
 * @param tiedElements of its weights on one rank, those that are the embedding's table
 */
public record Segment(String name, Kind kind, Block block, int count, long tiedElements) {
  public enum Kind {
    EMBEDDING,
    LAYER,
    HEAD
  }

  public boolean isLayer() {
    return kind == Kind.LAYER;
  }

  public Segment times(int others) {
    return new Segment(name, kind, block, others, tiedElements);
  }
}
