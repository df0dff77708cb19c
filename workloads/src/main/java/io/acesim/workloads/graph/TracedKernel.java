package io.acesim.workloads.graph;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import java.util.Optional;

/**
 * What a trace tells of a kernel beside its duration, from which its time on another chip follows.
 *
 * @param type of a product's or attention's operands
 * @param shape present if its operator's shapes were recorded
 */
public record TracedKernel(Kind kind, DataType type, Optional<Kernel> shape) {
  /** What bounds it. */
  public enum Kind {
    MATRIX,
    ATTENTION,
    MEMORY,
    /** Only its assumed demand is known. */
    OTHER
  }
}
