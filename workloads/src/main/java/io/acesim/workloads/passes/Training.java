package io.acesim.workloads.passes;

import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * A model before it is given devices.
 *
 * @param forward built for one rank that holds the whole batch
 * @param rebuild absent if the batch is the first dimension of every sliced tensor, and the kernels
 *     follow from the tensors alone
 * @param software what runs a transformer's operators; absent if each is one kernel of the best
 *     library
 * @param notes how it differs from the model's own graph, for the user to read
 */
public record Training(
    TensorProgram forward,
    Backward backward,
    Optimiser optimiser,
    Optional<Rebuild> rebuild,
    Optional<Unfusing> software,
    List<String> notes) {
  /** Builds the same steps for any other number of samples than the {@code batch} given. */
  public record Rebuild(int batch, IntFunction<TensorProgram> forward) {}

  public Training(TensorProgram forward, Optimiser optimiser) {
    this(forward, Backward.PLAIN, optimiser, Optional.empty(), Optional.empty(), List.of());
  }

  /** The forward pass, the backward pass and the updates. */
  public TensorProgram step() {
    return backward.train(forward, optimiser);
  }
}
