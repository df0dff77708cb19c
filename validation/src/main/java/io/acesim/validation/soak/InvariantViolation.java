package io.acesim.validation.soak;

import java.util.Locale;

/** A run did what no run may. */
final class InvariantViolation extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Invariant rule;

  InvariantViolation(Invariant rule, String format, Object... values) {
    super(String.format(Locale.ROOT, format, values));
    this.rule = rule;
  }

  Invariant rule() {
    return rule;
  }
}
