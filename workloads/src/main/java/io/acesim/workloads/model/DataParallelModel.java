package io.acesim.workloads.model;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.lower.Via;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A model whose tensors are known, trained with its batch sliced over the ranks. */
abstract class DataParallelModel implements Model {
  static final int IMAGENET_CLASSES = 1000;

  private final String name;
  private final String description;
  private final Key<Integer> batch;
  private final Optimiser optimiser;
  private final List<Key<?>> shapeKeys;

  /** A classifier of ImageNet's images, trained by SGD with momentum. */
  DataParallelModel(String name, String what) {
    this(name, what, CommonKeys.batch(32), Optimiser.SGD_WITH_MOMENTUM, List.of());
  }

  DataParallelModel(
      String name, String what, Key<Integer> batch, Optimiser optimiser, List<Key<?>> shapeKeys) {
    this.name = name;
    this.description = what + ", data parallel, from its architecture";
    this.batch = batch;
    this.optimiser = optimiser;
    this.shapeKeys = shapeKeys;
  }

  /** Adds the layers to {@code net}, and ends with its loss. */
  abstract TensorProgram forward(LayerBuilder net, Field workload);

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public List<Key<?>> keys() {
    return Stream.<Key<?>>concat(
            Stream.of(batch, CommonKeys.GLOBAL_BATCH, CommonKeys.MIXED_PRECISION, Via.DP),
            shapeKeys.stream())
        .toList();
  }

  @Override
  public Graph build(Field workload, int ranks) {
    return CommonKeys.dataParallel(training(workload, ranks, ranks), workload, ranks);
  }

  @Override
  public Optional<Training> training(Field workload, int ranks) {
    return Optional.of(training(workload, ranks, 1));
  }

  private Training training(Field workload, int ranks, int slices) {
    long samples = CommonKeys.samples(workload, batch, ranks);
    var net = LayerBuilder.ofSamples(slices, samples, CommonKeys.MIXED_PRECISION.in(workload));
    return new Training(forward(net, workload), optimiser);
  }
}
