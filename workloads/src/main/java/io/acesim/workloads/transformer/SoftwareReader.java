package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.compute.AttentionKernel;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.passes.Fusable;
import io.acesim.workloads.passes.HostTime;
import io.acesim.workloads.passes.Unfusing;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The keys that describe software by what it does. Those left on auto follow {@link Software}. */
record SoftwareReader(Field workload) {
  private static final String ALL = "all";
  private static final String NONE = "none";
  private static final long MEGATRON_BUCKET_VALUES = 40_000_000;
  private static final long MEGATRON_BUCKET_VALUES_PER_REPLICA = 1_000_000;
  private static final long PYTORCH_BUCKET_BYTES = 25L << 20;

  static final Key<Optional<Set<Fusable>>> FUSES =
      new Key<>(
          "fuses",
          RunKeys.AUTO,
          "the operators that run as one kernel each; auto is the software's way",
          "follows from the other keys",
          Types.of(
              "auto, all, none, or a list of " + String.join(", ", Names.all(Fusable.class)),
              SoftwareReader::operators));
  static final Key<Optional<AttentionKernel>> ATTENTION_KERNEL =
      RunKeys.optional(
          "attention_kernel",
          "which fused attention runs: flash-1, flash-2, or one that is native to the chip; auto is the software's",
          Types.choice(AttentionKernel.class));
  static final Key<Optional<Double>> POINTWISE_INTENSITY =
      RunKeys.optional(
          "pointwise_intensity",
          "the least vector operations, indexing included, that a kernel between products issues for each byte; auto is fitted for the software",
          Types.number(0, 1000));
  static final Key<Optional<Double>> PRODUCT_EFFICIENCY =
      RunKeys.optional(
          "product_efficiency",
          "the rate of the layers' products, as a share of the best library's; auto is fitted for the software",
          Types.SHARE);
  static final Key<Double> FP8_GRADIENT_EFFICIENCY =
      new Key<>(
          "fp8_gradient_efficiency",
          "0.78",
          "the share of that rate that a gradient's product keeps in FP8, where it moves partial sums to FP32 as it goes",
          "fitted to the measured steps in FP8",
          Types.SHARE);
  static final Key<Optional<Long>> HOST_LAUNCH =
      RunKeys.optional(
          "host_launch",
          "the host's time to launch a kernel or a collective; auto is fitted for the software",
          Types.LATENCY_PS);
  static final Key<Optional<Long>> HOST_STEP =
      RunKeys.optional(
          "host_step",
          "the host's time between steps, while the chip waits; auto is fitted for the software",
          Types.LATENCY_PS);
  static final Key<Optional<Boolean>> GRAPH_REPLAY =
      RunKeys.optional(
          "graph_replay",
          "whether launches are replayed as a graph, which takes the host no time; auto is in decode and with xla",
          Types.BOOLEAN);

  static final List<Key<?>> KEYS =
      List.of(
          FUSES,
          POINTWISE_INTENSITY,
          PRODUCT_EFFICIENCY,
          FP8_GRADIENT_EFFICIENCY,
          ATTENTION_KERNEL,
          HOST_LAUNCH,
          HOST_STEP,
          GRAPH_REPLAY);

  boolean has(Software.Habit habit) {
    return software().has(habit);
  }

  Unfusing unfusing(Shape shape, Run run) {
    Set<Fusable> unfused = EnumSet.allOf(Fusable.class);
    unfused.removeAll(FUSES.in(workload).orElseGet(software()::fuses));
    if (!run.trains() && FUSES.in(workload).isEmpty()) {
      // Inference needs no tensor's maximum, and no copy by columns.
      unfused.remove(Fusable.CAST);
    }
    // Every framework has one kernel for layer normalisation, and one for a plain activation.
    if (shape.traits().norm() == Shape.Norm.LAYER) {
      unfused.remove(Fusable.NORM);
    }
    if (!shape.traits().gated()) {
      unfused.remove(Fusable.ACTIVATION);
    }
    return new Unfusing(
        unfused,
        ATTENTION_KERNEL.in(workload).orElseGet(software()::attention),
        flopsPerByte(),
        productEfficiency(),
        FP8_GRADIENT_EFFICIENCY.in(workload),
        run.precision());
  }

  HostTime host(Run run) {
    boolean replays =
        GRAPH_REPLAY
            .in(workload)
            .orElse(run.mode() == Run.Mode.DECODE || has(Software.Habit.REPLAYS_GRAPH));
    return new HostTime(replays ? 0 : launchPs(), stepPs());
  }

  /** The values in force of the keys that are fitted to measured steps, as YAML. */
  Map<String, String> fitted() {
    var values = new HashMap<String, String>();
    values.put(PRODUCT_EFFICIENCY.name(), Double.toString(productEfficiency()));
    values.put(POINTWISE_INTENSITY.name(), Double.toString(flopsPerByte()));
    values.put(HOST_LAUNCH.name(), launchPs() + " ps");
    values.put(HOST_STEP.name(), stepPs() + " ps");
    if (RunKeys.MODE.in(workload) == Run.Mode.TRAIN
        && Condition.has(workload, RunKeys.DTYPE.name(), "fp8")) {
      values.put(FP8_GRADIENT_EFFICIENCY.name(), FP8_GRADIENT_EFFICIENCY.field(workload).text());
    }
    return values;
  }

  private double productEfficiency() {
    return PRODUCT_EFFICIENCY.in(workload).orElse(isFitted() ? software().productEfficiency() : 1);
  }

  private double flopsPerByte() {
    return POINTWISE_INTENSITY.in(workload).orElse(software().flopsPerByte);
  }

  private long launchPs() {
    return HOST_LAUNCH.in(workload).orElse(software().launchPs);
  }

  private long stepPs() {
    return HOST_STEP.in(workload).orElse(isFitted() ? software().stepPs : 0);
  }

  /** For weights of this type. */
  DataType gradientType(DataType weights) {
    return RunKeys.GRADIENT_DTYPE
        .in(workload)
        .orElse(
            weights == DataType.BF16 && has(Software.Habit.MEGATRON_GRADIENTS)
                ? DataType.FP32
                : weights);
  }

  long bucketBytes(Run run) {
    long values =
        Math.max(
            MEGATRON_BUCKET_VALUES,
            MEGATRON_BUCKET_VALUES_PER_REPLICA * run.mesh().size(MeshAxis.DATA));
    return RunKeys.BUCKET
        .in(workload)
        .orElse(
            has(Software.Habit.MEGATRON_GRADIENTS)
                ? values * run.precision().gradients().bytes()
                : PYTORCH_BUCKET_BYTES);
  }

  /** A framework's numbers are fitted to training, and a server's to inference. */
  private boolean isFitted() {
    return (RunKeys.MODE.in(workload) == Run.Mode.TRAIN) != has(Software.Habit.SERVES);
  }

  private Software software() {
    return RunKeys.SOFTWARE.in(workload);
  }

  private static Optional<Set<Fusable>> operators(Field field) {
    Set<Fusable> fused = EnumSet.noneOf(Fusable.class);
    if (field.node() instanceof Node.Sequence) {
      field.items().forEach(item -> fused.add(item.choice(Fusable.class)));
    } else if (RunKeys.isAuto(field)) {
      return Optional.empty();
    } else if (field.text().equalsIgnoreCase(ALL)) {
      fused.addAll(List.of(Fusable.values()));
    } else if (!field.text().equalsIgnoreCase(NONE)) {
      fused.add(field.choice(Fusable.class));
    }
    return Optional.of(fused);
  }
}
