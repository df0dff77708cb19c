package io.acesim.workloads.model;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Type;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.passes.SteadyState;
import io.acesim.workloads.passes.Training;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** Keys that several models take, each with a default of its own. */
final class CommonKeys {
  /** Four bits serve only for inference. */
  private static final List<String> TRAINED =
      Stream.of(DataType.values()).filter(type -> type.exactBytes() >= 1).map(Names::of).toList();

  static final Key<DataType> MIXED_PRECISION =
      type(DataType.FP16, "mixed-precision training (Micikevicius et al., ICLR 2018)");

  static final Key<OptionalInt> GLOBAL_BATCH =
      new Key<>(
          "global_batch",
          "auto",
          "samples on all ranks together; unless auto, it replaces batch",
          "batch times the ranks",
          field ->
              field.text().equalsIgnoreCase("auto")
                  ? OptionalInt.empty()
                  : OptionalInt.of(field.integer(1, 1 << 30)));

  private CommonKeys() {}

  /** The samples of one iteration on all ranks together. */
  static long samples(Field workload, Key<Integer> batch, int ranks) {
    long even = (long) batch.in(workload) * ranks;
    OptionalInt total = GLOBAL_BATCH.in(workload);
    return total.isPresent() ? total.getAsInt() : even;
  }

  /** The training loop of a model whose batch is sliced over {@code ranks}. */
  static Graph dataParallel(Training training, Field workload, int ranks) {
    Graph graph = Lowering.toGraph(SteadyState.apply(training.step()), workload);
    int total = GLOBAL_BATCH.in(workload).orElse(0);
    return total % ranks == 0
        ? graph
        : graph.noting(
            "A global batch of %s does not divide among %s ranks; each is timed with %s samples."
                .formatted(total, ranks, total / ranks + 1));
  }

  static Key<Integer> batch(int fallback) {
    return Key.count(
        "batch",
        fallback,
        1 << 20,
        "samples on each rank in one iteration",
        "the ACE paper (Rashidi et al., ISCA 2021), unconfirmed");
  }

  static Key<DataType> type(DataType fallback, String source) {
    return new Key<>(
        "dtype",
        Names.of(fallback),
        "element type of the model's tensors, gradients included",
        source,
        new Type.Described<>(
            String.join(", ", TRAINED),
            field -> Names.find(DataType.class, field.choice(TRAINED)).orElseThrow(),
            TRAINED));
  }
}
