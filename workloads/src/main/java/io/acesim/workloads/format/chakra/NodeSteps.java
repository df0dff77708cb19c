package io.acesim.workloads.format.chakra;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.QueueOrder;
import io.acesim.core.Time;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.trace.Durations;
import io.acesim.workloads.format.trace.KernelNames;
import io.acesim.workloads.format.trace.MissingSizes;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.TracedCollective;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns one rank's nodes into its program. */
final class NodeSteps {
  /** What ASTRA-sim gives a kernel whose duration was rounded down to nothing. */
  private static final long LEAST_KERNEL_PS = 1000;

  private static final long PS_PER_MICROSECOND = 1_000_000;
  private static final long SIZE_LIMIT = 1L << 60;

  /** The symbolic generator's matrix products, and its attention. */
  private static final Set<String> MATRIX_CLASSES = Set.of("", "M", "CUSTOM");

  /** What the ranks of a trace have in common. */
  record Setting(
      List<Path> files,
      List<Integer> dimensionSizes,
      ProcessGroups groups,
      Durations durations,
      int elementBytes,
      boolean hostGaps,
      ReaderNotes readerNotes) {
    int ranks() {
      return dimensionSizes.stream().reduce(1, Math::multiplyExact);
    }
  }

  private final TraceFile trace;
  private final int rank;
  private final Setting setting;
  private final MissingSizes sizes;

  /** If so, the host's communication nodes are only the calls that launch the device's. */
  private final boolean communicatesOnDevice;

  private final KernelNames names = new KernelNames();
  private final Map<Long, String> streamNames = new HashMap<>();

  NodeSteps(TraceFile trace, int rank, Setting setting, MissingSizes sizes) {
    this.trace = trace;
    this.rank = rank;
    this.setting = setting;
    this.sizes = sizes;
    communicatesOnDevice =
        trace.nodes.stream().anyMatch(node -> !node.onHost && node.communicates());
  }

  List<RankStep> steps() {
    NodeOrder order = NodeOrder.of(trace, setting.readerNotes());
    var steps = new ArrayList<RankStep>(trace.nodes.size());
    var stepOf = new Integer[trace.nodes.size()];
    var lastOfThread = new HashMap<Long, Integer>();
    for (int place : order.places()) {
      TraceNode node = trace.nodes.get(place);
      var after = new ArrayList<Integer>(order.after()[place].length + 1);
      for (int other : order.after()[place]) {
        after.add(stepOf[other]);
      }
      stepOf[place] = steps.size();
      Integer previous = node.onHost ? lastOfThread.put(node.thread, stepOf[place]) : null;
      if (previous != null) {
        after.add(previous);
      }
      steps.add(new RankStep(node.label(), action(node), after, 0, trace.origin));
    }
    sizes.requireAll();
    return steps;
  }

  private RankStep.Action action(TraceNode node) {
    if (node.type == TraceNode.METADATA) {
      return RankStep.GATE;
    } else if (node.onHost && (communicatesOnDevice || !node.communicates() || node.bytes <= 0)) {
      if (node.communicates() && !communicatesOnDevice) {
        setting
            .readerNotes()
            .count(
                "Communication on the host that has no size takes only its recorded time there",
                RankStep.shortened(node.name));
      }
      return new RankStep.Local(
          new Work.Delay(setting.hostGaps() ? durationPs(node) : 0, Work.Delay.Cause.HOST));
    } else if (node.onHost) {
      setting
          .readerNotes()
          .count(
              "Communication that is marked as the host's, in a trace that has none on the device, runs on the device",
              RankStep.shortened(node.name));
    }
    return switch (node.type) {
      case TraceNode.COLLECTIVE -> collective(node);
      case TraceNode.SEND, TraceNode.RECEIVE -> message(node);
      case TraceNode.COMPUTE, TraceNode.LOAD, TraceNode.STORE -> kernel(node);
      default -> {
        setting
            .readerNotes()
            .count("Nodes of an invalid or unknown type are costed as kernels", node.label());
        yield kernel(node);
      }
    };
  }

  private RankStep.Action kernel(TraceNode node) {
    long bytes = bytes(node, 1);
    long read =
        node.type == TraceNode.LOAD ? bytes : node.type == TraceNode.STORE ? 0 : bytes - bytes / 2;
    var work =
        new Kernel.Streaming(
            (double) Math.max(0, node.operations),
            MATRIX_CLASSES.contains(node.operatorClass) ? Kernel.Pipe.MATRIX : Kernel.Pipe.VECTOR,
            read,
            bytes - read,
            0);
    Kernel kernel =
        setting
            .durations()
            .kernel(durationPs(node), work)
            .orElseGet(
                () -> {
                  setting
                      .readerNotes()
                      .count(
                          "Kernels with neither a duration nor an amount of work take 1 ns",
                          RankStep.shortened(node.name));
                  return setting.durations().timed().kernel(LEAST_KERNEL_PS);
                });
    String stream =
        streamNames.computeIfAbsent(
            Math.max(0, node.stream >= 0 ? node.stream : node.thread), String::valueOf);
    return new RankStep.Local(
        new Work.Compute(
            kernel,
            stream,
            Work.Compute.ALL_UNITS,
            kernel instanceof Kernel.Timed
                    && !node.name.contains("HtoD")
                    && !node.name.contains("DtoH")
                ? Optional.of(names.classOf(node.name))
                : Optional.empty()));
  }

  private RankStep.Action collective(TraceNode node) {
    TracedCollective exchange = exchange(node);
    Scope scope = setting.groups().of(trace, node, rank, setting.dimensionSizes());
    int members =
        scope instanceof Scope.Listed listed
            ? listed.members().size()
            : scope instanceof Scope.Strided strided ? strided.size() : setting.ranks();
    if (node.bytes <= 0 && sizes.keepsLengths() && node.durationMicros > 0) {
      return recordedLength(node, "Collectives without a size");
    }
    // Converters write 0 where they found no size.
    long bytes =
        node.bytes > 0 || exchange == TracedCollective.BARRIER
            ? Math.max(1, bytes(node, exchange.takesShards() ? members : 1))
            : sizes.next(node.label(), trace.origin, "");
    if (node.priority != 0) {
      setting.readerNotes().count("comm_priority is not honoured", RankStep.shortened(node.name));
    }
    // A recorded collective was queued on a stream.
    Optional<QueueOrder> order =
        Math.max(node.stream, node.thread) >= 0 ? Optional.of(QueueOrder.FIFO) : Optional.empty();
    DataType type =
        node.name.contains("_float(") || node.name.contains("_f32_")
            ? DataType.FP32
            : DataType.FP16;
    return new RankStep.Collective(exchange.work(bytes, members, 0, type, order), List.of(scope));
  }

  private TracedCollective exchange(TraceNode node) {
    if (node.exchange >= 0 && node.exchange < TraceNode.EXCHANGES.size()) {
      return TraceNode.EXCHANGES.get((int) node.exchange);
    }
    TracedCollective guess = TracedCollective.within(node.name).orElse(TracedCollective.ALL_REDUCE);
    setting
        .readerNotes()
        .count(
            "Collectives with no known comm_type are costed as " + Names.of(guess), node.label());
    return guess;
  }

  private RankStep.Action message(TraceNode node) {
    boolean sends = node.type == TraceNode.SEND;
    long peer = sends ? node.destination : node.source;
    if (peer < 0 || peer > Integer.MAX_VALUE) {
      if (node.durationMicros == 0) {
        throw trace.error(node, "has no " + (sends ? "comm_dst." : "comm_src."));
      }
      return recordedLength(node, "Sends and receives that name no peer");
    } else if (setting.files().size() == 1 || peer >= setting.files().size()) {
      throw trace.error(
          node,
          "exchanges a message with rank %s, so needs its program. %s"
              .formatted(peer, RankFiles.missing(setting.files().get(0), (int) peer)));
    }
    long bytes = node.bytes >= 0 ? bytes(node, 1) : sizes.next(node.label(), trace.origin, "");
    return sends
        ? new RankStep.Send((int) peer, node.tag, bytes)
        : new RankStep.Receive((int) peer, node.tag, bytes);
  }

  private RankStep.Action recordedLength(TraceNode node, String which) {
    setting
        .readerNotes()
        .count(
            which + " keep their recorded lengths, on any endpoint and fabric",
            RankStep.shortened(node.name));
    return new RankStep.Local(new Work.Delay(durationPs(node), Work.Delay.Cause.COMMUNICATION));
  }

  private long bytes(TraceNode node, int times) {
    if (node.bytes > SIZE_LIMIT / times / setting.elementBytes()) {
      throw trace.error(node, "is too large: its data is over the limit of 1024 PiB.");
    }
    return Math.max(0, node.bytes) * times * setting.elementBytes();
  }

  private long durationPs(TraceNode node) {
    if (node.durationMicros < 0 || node.durationMicros > Time.LIMIT_PS / PS_PER_MICROSECOND) {
      throw trace.error(node, "lasts over the limit of 26 days.");
    }
    return node.durationMicros * PS_PER_MICROSECOND;
  }
}
