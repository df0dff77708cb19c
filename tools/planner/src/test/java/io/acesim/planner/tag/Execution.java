package io.acesim.planner.tag;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.planner.interpreter.DenseTensor;
import io.acesim.planner.interpreter.Interpreter;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a deployment in the reference interpreter. An update subtracts a share of the gradient. */
final class Execution {
  static final double RATE = 0.05;

  private final Deployment deployment;
  private final Layers layers;
  private final Map<Tensor, DenseTensor> given;
  private final Interpreter devices;
  private final Map<Buffer, String> names = new HashMap<>();

  Execution(Deployment deployment, Layers layers, int deviceCount, Map<Tensor, DenseTensor> given) {
    this.deployment = deployment;
    this.layers = layers;
    this.given = given;
    devices = new Interpreter(deviceCount);
    for (BlockPlacement placement : deployment.placements()) {
      placement.block().forward().steps().stream()
          .flatMap(step -> step.inputs().stream())
          .filter(input -> given.containsKey(input) && !Layers.perSample(input))
          .forEach(
              parameter ->
                  placement
                      .batchSplit()
                      .devices()
                      .forEach(
                          device ->
                              devices.put(
                                  device, parameter.name(), requireNonNull(given.get(parameter)))));
    }
  }

  /** Runs one iteration, and returns each parameter's gradient on every device that applies it. */
  Map<String, List<DenseTensor>> iterate() {
    var gradients = new HashMap<String, List<DenseTensor>>();
    var updatesOfNextIteration = new ArrayList<Task.Run>();
    for (Task task : deployment.tasks()) {
      if (!(task instanceof Task.Run run)) {
        move(task);
      } else if (!run.pass().equals(run.placement().block().update())) {
        compute(run, gradients);
      } else if (run.beside()) {
        update(run, gradients);
      } else {
        updatesOfNextIteration.add(run);
      }
    }
    updatesOfNextIteration.forEach(run -> update(run, gradients));
    return gradients;
  }

  private void compute(Task.Run run, Map<String, List<DenseTensor>> gradients) {
    int device = run.device();
    run.reads().stream()
        .filter(buffer -> buffer.content instanceof Buffer.Rows)
        .forEach(
            buffer -> {
              assertThat(List.of(buffer.device, buffer.samples()))
                  .containsExactly(device, run.samples());
              load(buffer);
            });
    for (Statement step : run.pass().steps()) {
      step.inputs().stream()
          .filter(input -> given.containsKey(input) && Layers.perSample(input))
          .forEach(
              data ->
                  devices.put(
                      device,
                      data.name(),
                      requireNonNull(given.get(data))
                          .slice(0, run.samples().from(), run.samples().to())));
      if (step.outputs().isEmpty()) {
        Tensor table = step.inputs().get(0);
        devices.compute(
            device,
            step.operator(),
            step.inputs().stream().map(Tensor::name).toList(),
            "rows",
            DenseTensor.shapeOf(table));
        descend(device, table, "rows", gradients);
      } else {
        devices.run(List.of(device), List.of(layers.resized(step, run.samples().size())));
      }
    }
    run.writes().stream()
        .filter(buffer -> !(buffer.content instanceof Buffer.Stash))
        .forEach(
            buffer ->
                tensors(buffer)
                    .forEach(
                        tensor ->
                            devices.send(device, device, tensor.name(), name(buffer, tensor))));
  }

  private void update(Task.Run run, Map<String, List<DenseTensor>> gradients) {
    run.reads().forEach(this::load);
    for (Layers.Layer layer : layers.in(run.placement().block().range())) {
      for (int i = 0; i < layer.parameters().size(); i++) {
        descend(
            run.device(), layer.parameters().get(i), layer.gradients().get(i).name(), gradients);
      }
    }
  }

  private void descend(
      int device, Tensor parameter, String gradient, Map<String, List<DenseTensor>> gradients) {
    DenseTensor slope = devices.get(device, gradient);
    gradients.computeIfAbsent(parameter.name(), unused -> new ArrayList<>()).add(slope);
    devices.put(
        device,
        parameter.name(),
        devices.get(device, parameter.name()).plus(slope.map(x -> -RATE * x)));
  }

  private void move(Task task) {
    Buffer first = task.reads().get(0);
    for (Buffer result : task.writes()) {
      for (Tensor tensor : tensors(result)) {
        boolean travels = task instanceof Task.Send || task instanceof Task.Collective;
        List<DenseTensor> read =
            task.reads().stream()
                .map(
                    buffer ->
                        devices.get(travels ? buffer.device : result.device, name(buffer, tensor)))
                .toList();
        DenseTensor values;
        if (task instanceof Task.Split) {
          values =
              read.get(0)
                  .slice(
                      0,
                      result.samples().from() - first.samples().from(),
                      result.samples().to() - first.samples().from());
        } else {
          values =
              result.content instanceof Buffer.Rows
                  ? DenseTensor.concatenate(0, read)
                  : DenseTensor.sum(read);
        }
        devices.put(result.device, name(result, tensor), values);
      }
    }
  }

  private void load(Buffer buffer) {
    tensors(buffer)
        .forEach(
            tensor ->
                devices.send(buffer.device, buffer.device, name(buffer, tensor), tensor.name()));
  }

  private List<Tensor> tensors(Buffer buffer) {
    if (buffer.content instanceof Buffer.Weights weights) {
      return layers.in(weights.block().range()).stream()
          .flatMap(layer -> layer.parameters().stream())
          .toList();
    }
    return buffer.content instanceof Buffer.Gradients sums
        ? sums.block().exchanged()
        : List.of(((Buffer.Rows) buffer.content).flow().tensor());
  }

  /** Weights are used where they lie. */
  private String name(Buffer buffer, Tensor tensor) {
    return buffer.content instanceof Buffer.Weights
        ? tensor.name()
        : names.computeIfAbsent(buffer, unused -> "#" + names.size()) + tensor.name();
  }
}
