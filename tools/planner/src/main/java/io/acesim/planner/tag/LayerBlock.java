package io.acesim.planner.tag;

import io.acesim.core.DataType;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Consecutive layers that are placed alike, as the passes that a device runs for them.
 *
 * @param repeat what every replica does again on the whole batch: steps whose factors are
 *     broadcast, and sparse updates
 * @param stash what the forward pass keeps for its own backward pass alone
 * @param exchanged the gradients that replicas must sum
 * @param weightBytes the parameters and their gradients
 */
record LayerBlock(
    Range range,
    KernelSequence forward,
    KernelSequence backward,
    KernelSequence repeat,
    KernelSequence update,
    Size stash,
    List<Tensor> exchanged,
    DataType exchangedType,
    long exchangedBytes,
    long weightBytes,
    long optimiserBytes) {
  /**
   * The steps of {@code repeated} are run on the whole batch, and their gradients not exchanged.
   */
  static LayerBlock of(Layers layers, Range range, List<Statement> repeated) {
    var forward = new ArrayList<Statement>();
    var backward = new ArrayList<Statement>();
    var repeat = new ArrayList<>(repeated);
    var update = new ArrayList<Statement>();
    var gradients = new ArrayList<Tensor>();
    long weightBytes = 0;
    long optimiserBytes = 0;
    for (Layers.Layer layer : layers.in(range)) {
      forward.addAll(layer.forward());
      backward.addAll(0, layer.backward());
      repeat.addAll(layer.sparseUpdates());
      gradients.addAll(layer.gradients());
      weightBytes += layer.tableBytes();
      for (Tensor parameter : layer.parameters()) {
        weightBytes += parameter.localBytes() + layers.kept(parameter).localBytes();
        optimiserBytes +=
            parameter.localElements() * layers.optimiser().stateBytes(parameter.type());
      }
      if (!layer.gradients().isEmpty()) {
        update.add(update(layers, layer));
      }
    }
    Set<String> sums = names(gradients.stream());
    Set<String> complete = made(repeated);
    complete.retainAll(sums);
    backward.removeIf(step -> complete.contains(step.outputs().get(0).name()));
    gradients.removeIf(gradient -> complete.contains(gradient.name()));

    List<Layers.Flow> factors = needed(layers, repeat, Set.of());
    List<Layers.Flow> activations = exported(layers, range, forward, factors);
    Set<String> stashed = made(forward);
    stashed.retainAll(names(backward.stream().flatMap(step -> step.inputs().stream())));
    stashed.removeAll(names(activations.stream().map(Layers.Flow::tensor)));
    Size stash =
        Stream.concat(forward.stream(), backward.stream())
            .flatMap(step -> step.inputs().stream())
            .filter(
                input ->
                    stashed.contains(input.name())
                        || (Layers.perSample(input) && layers.flow(input) == null))
            .distinct()
            .map(layers::size)
            .reduce(Size.NONE, Size::plus);

    return new LayerBlock(
        range,
        new KernelSequence(
            forward, needed(layers, forward, Set.of()), activations, stashed, layers),
        new KernelSequence(
            backward,
            needed(layers, backward, stashed),
            exported(layers, range, backward, factors),
            sums,
            layers),
        new KernelSequence(repeat, factors, List.of(), sums, layers),
        new KernelSequence(update, List.of(), List.of(), made(update), layers),
        stash,
        gradients,
        gradients.stream()
            .findFirst()
            .map(first -> layers.kept(first).type())
            .orElse(DataType.FP32),
        gradients.stream().map(layers::kept).mapToLong(Tensor::localBytes).sum(),
        weightBytes,
        optimiserBytes);
  }

  private static Statement update(Layers layers, Layers.Layer layer) {
    Tensor first = layer.parameters().get(0);
    long elements = layer.parameters().stream().mapToLong(Tensor::localElements).sum();
    return new Statement(
        layer.name(),
        "update",
        layers.optimiser(),
        layer.gradients().stream().map(layers::kept).toList(),
        List.of(
            new Tensor(
                layer.name() + ".weights", List.of(elements), first.type(), first.layout())));
  }

  /** The forward and the backward pass, each alone. */
  double timePs(Cluster cluster, int device, int samples) {
    return forward.timePs(cluster, device, samples) + backward.timePs(cluster, device, samples);
  }

  /** Roughly what one device needs for it, before transfers. */
  long footprintBytes(int samples) {
    long bytes = weightBytes + optimiserBytes + stash.bytes(samples);
    for (Layers.Flow output : forward.outputs()) {
      bytes += output.bytesPerSample() * samples;
    }
    return bytes;
  }

  private static List<Layers.Flow> needed(
      Layers layers, List<Statement> steps, Set<String> stashed) {
    Set<String> seen = made(steps);
    seen.addAll(stashed);
    return steps.stream()
        .flatMap(step -> step.inputs().stream())
        .filter(input -> seen.add(input.name()))
        .map(layers::flow)
        .filter(Objects::nonNull)
        .toList();
  }

  private static List<Layers.Flow> exported(
      Layers layers, Range range, List<Statement> steps, List<Layers.Flow> factors) {
    return steps.stream()
        .flatMap(step -> step.outputs().stream())
        .map(layers::flow)
        .filter(Objects::nonNull)
        .filter(
            flow -> factors.contains(flow) || !flow.readers().stream().allMatch(range::contains))
        .toList();
  }

  private static Set<String> made(List<Statement> steps) {
    return names(steps.stream().flatMap(step -> step.outputs().stream()));
  }

  private static Set<String> names(Stream<Tensor> tensors) {
    return tensors.map(Tensor::name).collect(Collectors.toCollection(HashSet::new));
  }
}
