package io.acesim.core;

import java.util.OptionalLong;

/**
 * Well-formed input for a job that its machine cannot run: a model that does not fit in memory, or
 * a parallel layout that does not divide.
 */
public final class InfeasibleException extends InputException {
  private static final long serialVersionUID = 1L;

  /** Negative unless memory is the cause. */
  private final long neededBytes;

  /** A layout that does not divide. */
  public InfeasibleException(String message) {
    this(message, -1);
  }

  /** A model that does not fit, whose fullest rank needs {@code neededBytes}. */
  public InfeasibleException(String message, long neededBytes) {
    super(message);
    this.neededBytes = neededBytes;
  }

  /** What the fullest rank would hold, if memory is the cause. */
  public OptionalLong neededBytes() {
    return neededBytes < 0 ? OptionalLong.empty() : OptionalLong.of(neededBytes);
  }
}
