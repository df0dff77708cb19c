package io.acesim.planner.parallelism;

import io.acesim.core.InputException;
import java.util.Optional;
import java.util.function.Supplier;

/** What came of trying a layout: a value, or why the model or the machine refuses it. */
record Attempt<T>(Optional<T> value, Optional<InputException> refusal) {
  static <T> Attempt<T> of(Supplier<T> work) {
    try {
      return new Attempt<>(Optional.of(work.get()), Optional.empty());
    } catch (InputException refused) {
      return new Attempt<>(Optional.empty(), Optional.of(refused));
    }
  }
}
