package io.acesim.planner.tag;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.lower.FusedKernels;
import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.passes.Unfusing;
import io.acesim.workloads.spmd.Launches;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A training step taken apart into layers, the smallest things that are placed. A layer is one
 * product or convolution with the pointwise work around it, their gradients and their update.
 */
final class Layers {
  /**
   * One layer's steps.
   *
   * @param sparseUpdates change a table in place, from the whole batch's gradient
   * @param gradients of {@code parameters}, one for one, as sums over the samples at hand
   */
  record Layer(
      String name,
      List<Statement> forward,
      List<Statement> backward,
      List<Statement> sparseUpdates,
      List<Tensor> parameters,
      List<Tensor> gradients) {
    long tableBytes() {
      return sparseUpdates.stream().mapToLong(step -> step.inputs().get(0).localBytes()).sum();
    }
  }

  /**
   * A tensor with a row for each sample.
   *
   * @param producer the layer that computes it
   * @param readers the layers that read it, ascending
   */
  record Flow(
      int index, Tensor tensor, long bytesPerSample, int producer, SortedSet<Integer> readers) {}

  private static final Origin ORIGIN = Origin.named("tag");

  private final List<Layer> layers = new ArrayList<>();
  private final Map<String, Flow> flows = new LinkedHashMap<>();
  private final List<Grouping.Edge> edges;
  private final Optimiser optimiser;
  private final Backward backward;
  private final Optional<Unfusing> software;
  private final TensorProgram program;
  private final FusedKernels kernels;
  private final int batch;
  private final Optional<Training.Rebuild> rebuild;
  private final IdentityHashMap<Statement, Integer> places = new IdentityHashMap<>();
  private final Map<Integer, List<Statement>> stepsBySamples = new HashMap<>();

  Layers(Training training) {
    optimiser = training.optimiser();
    TensorProgram forward = training.forward();
    backward = training.backward();
    software = training.software();
    program = training.step();
    List<Statement> steps = program.steps();
    kernels = new FusedKernels(program);
    rebuild = training.rebuild();
    batch =
        rebuild
            .map(Training.Rebuild::batch)
            .orElseGet(() -> Math.toIntExact(steps.get(0).outputs().get(0).shape().get(0)));
    var numbers = new HashMap<String, Integer>();
    var partials = new HashMap<String, Tensor>();
    for (int at = 0; at < steps.size(); at++) {
      Statement step = steps.get(at);
      places.put(step, at);
      int number = numbers.computeIfAbsent(step.layer(), this::addLayer);
      Layer layer = layers.get(number);
      if (step.operator() instanceof Redistribution) {
        for (int i = 0; i < step.inputs().size(); i++) {
          partials.put(step.outputs().get(i).name(), step.inputs().get(i));
        }
      } else if (step.operator() instanceof Optimiser) {
        layer.parameters().addAll(requireNonNull(forward.parameters().get(step.layer())));
        step.inputs()
            .forEach(sum -> layer.gradients().add(requireNonNull(partials.get(sum.name()))));
      } else {
        if (at < forward.statements().size() && number < layers.size() - 1) {
          throw new IllegalArgumentException(
              "the steps of " + step.layer() + " are not consecutive");
        }
        (at < forward.statements().size()
                ? layer.forward()
                : step.outputs().isEmpty() ? layer.sparseUpdates() : layer.backward())
            .add(step);
        noteFlows(step, number);
      }
    }

    edges =
        flows.values().stream()
            .filter(flow -> !flow.readers().isEmpty() && flow.readers().last() > flow.producer())
            .map(
                flow ->
                    new Grouping.Edge(
                        flow.producer(),
                        List.copyOf(flow.readers().tailSet(flow.producer() + 1)),
                        (double) flow.tensor().localBytes()))
            .toList();
  }

  static boolean perSample(Tensor tensor) {
    return tensor.layout() instanceof Layout.Sliced;
  }

  /** The same step on so many samples. */
  Statement resized(Statement step, int samples) {
    if (rebuild.isPresent()) {
      Integer place = places.get(step);
      return place == null
          ? step
          : stepsBySamples
              .computeIfAbsent(
                  samples,
                  unused ->
                      backward.train(rebuild.get().forward().apply(samples), optimiser).steps())
              .get(place);
    }
    return new Statement(
        step.layer(),
        step.action(),
        step.operator(),
        resized(step.inputs(), samples),
        resized(step.outputs(), samples));
  }

  /** One step alone, on so many samples. */
  Work work(Statement step, int samples) {
    return launch(List.of(resized(step, samples)));
  }

  /** Steps that are fused into one operation. */
  Work launch(List<Statement> run) {
    return kernels.work(new Launches.Part(run), ORIGIN);
  }

  /** The kernels that the model's software runs for these steps. */
  List<Statement> asRun(List<Statement> steps) {
    return software.map(each -> each.apply(program.with(steps)).steps()).orElse(steps);
  }

  /** A parameter's gradient in the type in which it is kept and summed. */
  Tensor kept(Tensor gradient) {
    return software.map(each -> gradient.of(each.types().gradients())).orElse(gradient);
  }

  Size size(Tensor tensor) {
    return perSample(tensor)
        ? new Size(0, tensor.localBytes() / batch)
        : new Size(tensor.localBytes(), 0);
  }

  int count() {
    return layers.size();
  }

  Layer get(int layer) {
    return layers.get(layer);
  }

  List<Layer> in(Range range) {
    return layers.subList(range.from(), range.to());
  }

  /** The samples of one iteration. */
  int batch() {
    return batch;
  }

  Optimiser optimiser() {
    return optimiser;
  }

  /** Null for a parameter, a sum over samples, or training data, which is at hand everywhere. */
  @Nullable Flow flow(Tensor tensor) {
    return flows.get(tensor.name());
  }

  /** The forward tensors that pass from one layer to later ones. */
  List<Grouping.Edge> edges() {
    return edges;
  }

  /** Names a range of layers by its ends. */
  String describe(Range range) {
    return get(range.from()).name() + (range.size() > 1 ? " .. " + get(range.to() - 1).name() : "");
  }

  private int addLayer(String name) {
    layers.add(
        new Layer(
            name,
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>()));
    return layers.size() - 1;
  }

  private void noteFlows(Statement step, int layer) {
    step.inputs().stream()
        .map(this::flow)
        .filter(Objects::nonNull)
        .forEach(flow -> flow.readers().add(layer));
    for (Tensor output : step.outputs()) {
      if (perSample(output)) {
        flows.put(
            output.name(),
            new Flow(flows.size(), output, size(output).perSample(), layer, new TreeSet<>()));
      }
    }
  }

  private static List<Tensor> resized(List<Tensor> tensors, int samples) {
    var resized = new ArrayList<Tensor>(tensors.size());
    for (Tensor tensor : tensors) {
      var shape = new ArrayList<>(tensor.shape());
      shape.set(0, perSample(tensor) ? samples : shape.get(0));
      resized.add(new Tensor(tensor.name(), shape, tensor.type(), tensor.layout()));
    }
    return resized;
  }
}
