package io.acesim.workloads.ir;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import java.util.Optional;

/** A function of tensors: what it costs one rank, and its rule of differentiation. */
public interface Operator {
  /** Work that visits each element once, so that a chain of it can be one kernel. */
  interface Elementwise extends Operator {
    double flops(Statement step);

    /** Whether its result needs every element, so that nothing after it can share its kernel. */
    boolean reduces();
  }

  /** An input, a view, a loop or the like: whatever it costs, the lowering supplies. */
  interface Structural extends Operator {
    @Override
    default Work work(Statement step, Origin origin) {
      return new Work.Delay(0);
    }
  }

  /** What a rank does for {@code step}. Operations nested in it are given {@code origin}. */
  Work work(Statement step, Origin origin);

  /**
   * Tells {@code backward} how the gradient of each input of {@code step} follows from {@code
   * gradient}, that of its result. Parameters come first, so that their exchange starts early.
   */
  default void differentiate(Statement step, Tensor gradient, Gradients backward) {
    throw new IllegalArgumentException(this + " cannot be part of a forward pass");
  }

  /** False for an input, and for a view, whose result is its first operand's elements. */
  default boolean runs() {
    return true;
  }

  default boolean communicates() {
    return false;
  }

  /** The groups within which it communicates. */
  default MeshAxis axis() {
    return MeshAxis.STAGE;
  }

  /** How it can take its tokens a piece at a time; empty where a token needs others. */
  default Optional<Dataflow.Cut> tokenCut(Statement step) {
    return Optional.empty();
  }
}
