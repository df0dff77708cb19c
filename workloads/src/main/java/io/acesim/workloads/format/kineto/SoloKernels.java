package io.acesim.workloads.format.kineto;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.format.trace.KernelNames;
import io.acesim.workloads.graph.TracedKernel;
import io.acesim.workloads.graph.TracedKernel.Kind;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.keys.TimedShares;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Says what each kernel would take alone, and what it then uses. */
final class SoloKernels {
  /** Communication never has all of a GPU. */
  private static final double MOST_HELD = 0.9;

  private static final long BYTE_LIMIT = 1L << 50;

  private final TimedShares timed;
  private final double multiprocessors;

  /** Each instant at which the rate of loss changes, and the time lost before it. */
  private final long[] instantsNs;

  private final double[] lostNs;
  private final Map<Long, String> streamNames = new HashMap<>();
  private final KernelNames names = new KernelNames();
  private final Map<Optional<TracedKernel>, Optional<TracedKernel>> known = new HashMap<>();
  private double removedNs;

  /**
   * While kernels ask for more multiprocessors than collectives have left, each is taken to have
   * been slowed in that ratio. This is the inverse of what a run then adds.
   */
  SoloKernels(List<DeviceEvent> events, double multiprocessors, TimedShares timed) {
    this.timed = timed;
    this.multiprocessors = multiprocessors;
    instantsNs =
        events.stream()
            .flatMapToLong(event -> LongStream.of(event.startNs, event.endNs))
            .sorted()
            .toArray();
    double[] held = new double[instantsNs.length];
    double[] asked = new double[instantsNs.length];
    for (DeviceEvent event : events) {
      double[] changes = event.communicates() ? held : asked;
      double share =
          !event.communicates()
              ? timed.units() * width(event)
              : event.communication.get(0).channel() != null
                      && event.blocks > 0
                      && multiprocessors > 0
                  ? width(event)
                  : 0;
      changes[place(event.startNs)] += share;
      changes[place(event.endNs)] -= share;
    }
    lostNs = new double[instantsNs.length];
    for (int i = 1; i < instantsNs.length; i++) {
      double left = 1 - Math.min(MOST_HELD, held[i - 1]);
      double loss = asked[i - 1] > left + 1e-9 ? 1 - left / asked[i - 1] : 0;
      lostNs[i] = lostNs[i - 1] + loss * (double) (instantsNs[i] - instantsNs[i - 1]);
      held[i] += held[i - 1];
      asked[i] += asked[i - 1];
    }
  }

  /** The contention taken out of the kernels made so far. */
  double removedNs() {
    return removedNs;
  }

  Work.Compute work(DeviceEvent event) {
    double lost = event.kernel ? lostNs[place(event.endNs)] - lostNs[place(event.startNs)] : 0;
    removedNs += lost;
    long soloPs = Math.max(1, 1000 * event.durationNs() - Math.round(1000 * lost));
    Inputs inputs = inputs(event);
    // A copy within the device reads each byte there and writes it there.
    double bytes =
        event.kernel
            ? inputs.bytes() + inputs.resultBytes()
            : (event.name.contains("DtoD") ? 2.0 : 1.0) * event.bytes;
    var kernel =
        new Kernel.Timed(
            soloPs,
            timed.units() * width(event),
            timed.hbm() * (event.kernel ? width(event) : 1),
            (long) bytes,
            inputs.shape().filter(Kernel.Gemm.class::isInstance).map(Kernel::flops).orElse(0.0));
    return new Work.Compute(
        kernel,
        streamNames.computeIfAbsent(event.stream, String::valueOf),
        Work.Compute.ALL_UNITS,
        traced(event, inputs, (long) bytes));
  }

  /** Empty for a copy to or from the host, whose link is no part of the chip. */
  private Optional<TracedKernel> traced(DeviceEvent event, Inputs own, long bytes) {
    if (!event.kernel && !event.name.contains("DtoD") && !event.name.contains("Memset")) {
      return Optional.empty();
    }
    TracedKernel named = names.classOf(event.name);
    Optional<Kernel> shape =
        named.kind() == Kind.MEMORY && own.shape().isEmpty()
            ? Optional.empty()
            : HostRange.find(event.operator(), range -> range.inputs.shape().isPresent())
                .flatMap(range -> shaped(range.inputs, event, named));
    if (shape.isEmpty() && bytes > 0 && bytes < BYTE_LIMIT) {
      long written = event.kernel ? (long) own.resultBytes() : event.bytes;
      shape = Optional.of(new Kernel.Streaming(0, Kernel.Pipe.VECTOR, bytes - written, written, 0));
    }
    return known.computeIfAbsent(
        Optional.of(new TracedKernel(named.kind(), named.type(), shape)), same -> same);
  }

  /** Only a kernel's name says whether 32-bit operands ran as TF32, and which gradient it made. */
  private static Optional<Kernel> shaped(Inputs inputs, DeviceEvent event, TracedKernel named) {
    DataType type = Inputs.dataType(inputs.type());
    return inputs
        .shape()
        .map(
            shape ->
                OperatorShapes.as(
                    shape,
                    type == DataType.FP32 && named.type() == DataType.TF32 ? DataType.TF32 : type,
                    event.name.contains("wgrad") || event.name.contains("wrw")));
  }

  /**
   * The share of the multiprocessors that its grid can occupy. Copies have engines of their own.
   */
  private double width(DeviceEvent event) {
    return !event.kernel
        ? 0
        : event.blocks > 0 && multiprocessors > 0 ? Math.min(1, event.blocks / multiprocessors) : 1;
  }

  /**
   * Shapes give the traffic only of a kernel that is all of its operator and touches all its
   * inputs.
   */
  private static Inputs inputs(DeviceEvent event) {
    HostRange operator = event.operator();
    if (!event.kernel || operator == null || operator.kernels != 1) {
      return Inputs.NONE;
    }
    boolean pointwise =
        event.name.contains("elementwise_kernel")
            && !operator.name.contains("index")
            && !operator.name.contains("gather")
            && !operator.name.contains("scatter");
    return operator.inputs.shape().filter(shape -> !(shape instanceof Kernel.Conv)).isPresent()
            || pointwise
        ? operator.inputs
        : Inputs.NONE;
  }

  /** The same place for equal instants, whichever it is. */
  private int place(long instantNs) {
    return Arrays.binarySearch(instantsNs, instantNs);
  }
}
