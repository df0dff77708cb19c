package io.acesim.aceengine.endpoint;

import io.acesim.core.DataType;
import io.acesim.core.Division;

/**
 * A buffer cut into equal chunks.
 *
 * @param largestBytes the size that the endpoint's buffers are laid out for
 */
public record Chunks(long totalBytes, long largestBytes, long count, DataType type) {
  /** An even number of them, so that both directions of a ring carry the same. */
  public Chunks(long totalBytes, long largestBytes, DataType type) {
    this(
        totalBytes,
        largestBytes,
        2 * Math.max(1, Division.ceil(totalBytes, 2 * largestBytes)),
        type);
  }

  public double bytes() {
    return (double) totalBytes / count;
  }
}
