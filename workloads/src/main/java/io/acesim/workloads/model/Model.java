package io.acesim.workloads.model;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.passes.Training;
import java.util.List;
import java.util.Optional;

/** A workload that is built from a few keys. Implementations hold no state. */
public interface Model {
  /** What {@code workload.model} calls it. */
  String name();

  /** One line, for a listing. */
  String description();

  List<Key<?>> keys();

  /** One iteration on {@code ranks} ranks. */
  Graph build(Field workload, int ranks);

  /** The same model with the batch of all {@code ranks} in one place, if its tensors are known. */
  default Optional<Training> training(Field workload, int ranks) {
    return Optional.empty();
  }
}
