package io.acesim.workloads.model;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Convolution;
import io.acesim.workloads.ir.MatMul;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.keys.TimedShares;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.table.LayerTable;
import io.acesim.workloads.table.LayerTable.Pass;
import io.acesim.workloads.table.Parallelism;
import io.acesim.workloads.table.TrainingLoop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** ResNet-50's layers as a table of durations, with as little compute as ASTRA-sim's table has. */
public final class ResNet50Table implements Model {
  private static final String AUTHORS_TABLE = "ASTRA-sim's Resnet50_DataParallel.txt (07d5d19)";
  private static final Key<Long> COMPUTE_TIME =
      new Key<>(
          "compute_time",
          "1.1 ms",
          "an iteration's compute time, spread over layers and passes by their FLOPs",
          "the total of " + AUTHORS_TABLE,
          Field::picoseconds);
  private static final Key<DataType> TYPE = CommonKeys.type(DataType.FP32, AUTHORS_TABLE);

  @Override
  public String name() {
    return "resnet50-table";
  }

  @Override
  public String description() {
    return "ResNet-50 by durations alone, in ASTRA-sim's proportions: 1.1 ms of compute to 102 MB";
  }

  @Override
  public List<Key<?>> keys() {
    return TimedShares.keysWith(COMPUTE_TIME, TYPE);
  }

  @Override
  public Graph build(Field workload, int ranks) {
    Origin origin = workload.node().origin();
    DataType type = TYPE.in(workload);
    TimedShares timed = TimedShares.in(workload);
    TensorProgram forward = ResNet.DEPTH_50.forward(new LayerBuilder(1, 1, type));
    var flops = new HashMap<String, Double>();
    for (Statement step : forward.steps()) {
      if (step.operator() instanceof Convolution || step.operator() instanceof MatMul) {
        flops.merge(step.layer(), ((Work.Compute) step.work()).kernel().flops(), Double::sum);
      }
    }
    List<String> names = List.copyOf(forward.parameters().keySet());
    double[] passFlops = names.stream().mapToDouble(n -> requireNonNull(flops.get(n))).toArray();
    // Each of a layer's three products costs the same, and the first layer needs only two.
    double psPerFlop =
        COMPUTE_TIME.in(workload) / (3 * Arrays.stream(passFlops).sum() - passFlops[0]);

    var layers = new ArrayList<LayerTable.Layer>();
    for (List<Tensor> parameters : forward.parameters().values()) {
      int index = layers.size();
      Kernel.Timed kernel = timed.kernel(Math.round(psPerFlop * passFlops[index]));
      long bytes = parameters.stream().mapToLong(Tensor::localBytes).sum();
      var sum =
          new LayerTable.Exchange(
              CollectiveKind.ALL_REDUCE, bytes, type, Optional.of(new Scope.All()));
      Map<Pass, LayerTable.Step> steps =
          Map.of(
              Pass.FORWARD,
              new LayerTable.Step(kernel, Optional.empty()),
              Pass.INPUT_GRADIENT,
              new LayerTable.Step(index == 0 ? timed.kernel(0) : kernel, Optional.empty()),
              Pass.WEIGHT_GRADIENT,
              new LayerTable.Step(kernel, Optional.of(sum)));
      layers.add(new LayerTable.Layer(names.get(index), steps, 0, origin));
    }
    return TrainingLoop.of(
        new LayerTable(Parallelism.DATA, layers, 0, Map.of()), List.of(), OptionalInt.empty());
  }
}
