package io.acesim.validation.soak;

/** What is asked of every scenario. */
public enum Invariant {
  /** It is accepted, and ends without a deadlock, a fault or a hang. */
  FINISHES,
  /** No operation is quicker than its links, arithmetic or memory, and nothing is over-used. */
  BOUNDS,
  /** Every schedule is proved, and every byte that it sends is counted. */
  BYTES,
  /** The parts of the time sum to it, and none is negative. */
  ACCOUNTS,
  /** The scenario in its result gives that result again, on any number of threads. */
  REPEATS,
  /** Simulating every rank gives what folding does. */
  FOLDS
}
