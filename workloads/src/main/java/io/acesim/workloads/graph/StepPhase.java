package io.acesim.workloads.graph;

/** The part of a training step that an operation belongs to. */
public enum StepPhase {
  FORWARD,
  BACKWARD,
  /** The products that give the weights' gradients, where a schedule runs them apart. */
  WEIGHT_GRADIENT,
  /** Once a step: the exchange of whole gradients, and the optimiser. */
  UPDATE
}
