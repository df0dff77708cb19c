package io.acesim.simulator.scenario;

/** How closely a run follows the hardware. */
public enum Fidelity {
  FLOW,
  CYCLE,
  SAMPLED
}
