package io.acesim.workloads.format.kineto;

import static java.util.Objects.requireNonNull;

import io.acesim.core.QueueOrder;
import io.acesim.core.Units;
import io.acesim.core.input.Origin;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.trace.MissingSizes;
import io.acesim.workloads.format.trace.RankPrograms;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.TracedCollective;
import io.acesim.workloads.graph.Scope;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds one rank's collectives, with their kinds, sizes and groups. */
final class Collectives {
  private static final Pattern OWN_KERNEL =
      Pattern.compile(
          "(?i)all_?reduce|all_?gather|reduce_?scatter|all_?to_?all|cross_device_reduce");
  private static final Pattern SUSPECT =
      Pattern.compile("(?i)nvshmem|deep_ep|multimem|symm_mem|userbuffers|mscclpp|Memcpy PtoP");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,7}");
  private static final double SIZE_LIMIT = 0x1p60;

  private final ProfilerFile trace;
  private final int ranks;
  private final int worldSize;
  private final boolean alone;
  private final MissingSizes sizes;
  private final ReaderNotes readerNotes;
  private final Map<String, Boolean> namesCollective = new HashMap<>();
  private final Map<String, String> functions = new HashMap<>();
  private final Map<String, Optional<TracedCollective>> kinds = new HashMap<>();
  private final Map<String, Boolean> namesLibrary = new HashMap<>();
  private final Map<List<Integer>, Scope> scopes = new HashMap<>();

  /** {@code alone} says that every one of the {@code ranks} runs this trace. */
  Collectives(
      ProfilerFile trace, int ranks, boolean alone, MissingSizes sizes, ReaderNotes readerNotes) {
    this.trace = trace;
    this.ranks = ranks;
    this.alone = alone;
    this.sizes = sizes;
    this.readerNotes = readerNotes;
    worldSize = worldSize(trace);
  }

  /** As the file states it, or else as its largest group implies; 0 if neither does. */
  static int worldSize(ProfilerFile trace) {
    return trace.worldSize > 0
        ? trace.worldSize
        : (int)
            trace.events.stream()
                .flatMap(event -> arguments(event).stream())
                .mapToLong(args -> Math.min(1 << 20, args.groupSize))
                .reduce(0, Math::max);
  }

  /** What an event is simulated as; null for a kernel or a copy. */
  @Nullable TracedCollective kind(DeviceEvent event) {
    if (event.isNccl()) {
      return ncclKind(event);
    }
    boolean named =
        event.kernel
            && namesCollective.computeIfAbsent(
                event.name, name -> OWN_KERNEL.matcher(function(name)).find());
    Optional<TracedCollective> kind =
        named
            ? sizing(event).flatMap(range -> TracedCollective.within(range.name))
            : Optional.empty();
    if (kind.isPresent()) {
      readerNotes.count(
          "Collectives that are not NCCL's are sized by their operators' inputs, and taken to span every rank",
          function(event.name));
    } else if (named
        || namesLibrary.computeIfAbsent(event.name, name -> SUSPECT.matcher(name).find())) {
      readerNotes.count(
          "These look like communication, but the trace does not size them, so they replay as computation",
          RankStep.shortened(event.name));
    }
    return kind.orElse(null);
  }

  private @Nullable TracedCollective ncclKind(DeviceEvent event) {
    String stated =
        arguments(event)
            .map(args -> args.name)
            .or(() -> sizing(event).map(range -> range.name))
            .orElse("");
    String function = functions.computeIfAbsent(event.name, Collectives::function);
    boolean sendRecv = function.contains("SendRecv");
    if (stated.contains("send")
        || stated.contains("recv")
        || (sendRecv && stated.contains("coalesced"))) {
      readerNotes.count(
          "Point-to-point transfers keep their recorded durations, as kernels, and load no link",
          stated);
      return null;
    }
    Optional<TracedCollective> byKernel =
        sendRecv
            ? Optional.of(TracedCollective.ALL_TO_ALL)
            : kinds.computeIfAbsent(function, TracedCollective::within);
    Optional<TracedCollective> byHost = kinds.computeIfAbsent(stated, TracedCollective::within);
    Optional<TracedCollective> kind =
        arguments(event).isPresent() || sizes.trustsAnnotations()
            ? byHost.or(() -> byKernel)
            : byKernel.or(() -> byHost);
    if (kind.isEmpty()) {
      readerNotes.count(
          "NCCL kernels of no known kind are costed as all-reduces", function(event.name));
    }
    return kind.orElse(TracedCollective.ALL_REDUCE);
  }

  RankStep.Action action(DeviceEvent event, String id, Origin origin) {
    TracedCollective kind = requireNonNull(event.collective);
    Optional<CollectiveArgs> arguments = arguments(event);
    List<Integer> group = arguments.map(args -> group(args, id, origin)).orElse(List.of());
    int recordedMembers = group.isEmpty() ? (worldSize > 0 ? worldSize : ranks) : group.size();
    Optional<HostRange> range = sizing(event);
    double bytes = 0;
    String type = range.map(each -> each.inputs.type()).orElse("");
    if (arguments.isPresent()
        && arguments.get().inElements >= 0
        && Inputs.elementBytes(arguments.get().type) > 0) {
      CollectiveArgs args = arguments.get();
      type = args.type;
      double elements =
          kind.takesShards()
              ? (double) args.inElements * recordedMembers
              : (double)
                  (kind == TracedCollective.SCATTER
                      ? Math.max(args.inElements, args.outElements * recordedMembers)
                      : args.inElements);
      bytes = Math.max(1, elements * Inputs.elementBytes(type));
    } else if (range.isPresent()
        && TracedCollective.within(range.get().name).orElse(null) == kind) {
      Inputs inputs = range.get().inputs;
      bytes =
          inputs.resultBytes()
              * (kind.takesShards() && inputs.tensors() == 1 ? recordedMembers : 1);
    }
    if (bytes > SIZE_LIMIT) {
      throw origin.error(
          "collective \"" + id + "\" is too large: its data is over the limit of 1024 PiB.");
    }
    long size =
        bytes > 0 || kind == TracedCollective.BARRIER
            ? (long) bytes
            : sizes.next(id, origin, range.map(Collectives::hint).orElse(""));
    return new RankStep.Collective(
        kind.work(
            size,
            group.isEmpty() ? ranks : group.size(),
            0,
            Inputs.dataType(type),
            Optional.of(QueueOrder.FIFO)),
        List.of(scopes.computeIfAbsent(group, unused -> scope(group, id, origin))));
  }

  private static String hint(HostRange range) {
    return "The annotation around its launch, %s with %s, is of another kind; sizes: annotations takes its word."
        .formatted(range.name, Units.formatBytes(range.inputs.resultBytes()));
  }

  /** Empty for the whole world. */
  private List<Integer> group(CollectiveArgs args, String id, Origin origin) {
    if (args.groupSize <= 0 || args.groupSize == worldSize) {
      return List.of();
    } else if (args.groupSize > worldSize) {
      throw origin.error(
          "collective \"%s\" has a group of %s in a world of %s."
              .formatted(id, args.groupSize, worldSize));
    }
    List<Integer> written =
        NUMBER
            .matcher(args.ranks)
            .results()
            .map(each -> Integer.valueOf(each.group()))
            .distinct()
            .toList();
    List<Integer> configured =
        trace.groupsByName.getOrDefault(args.groupName, List.of()).stream().distinct().toList();
    if (written.size() == args.groupSize || configured.size() == args.groupSize) {
      return written.size() == args.groupSize ? written : configured;
    }
    int size = (int) args.groupSize;
    boolean strided = args.rankStride > 0 && args.rankStride <= worldSize / size;
    if (!strided) {
      readerNotes.count(
          "Groups whose members are not recorded are taken to be consecutive ranks",
          size + " ranks");
    }
    int stride = strided ? (int) args.rankStride : 1;
    int first = trace.rank - trace.rank / stride % size * stride;
    return IntStream.range(0, size).mapToObj(i -> first + i * stride).toList();
  }

  private Scope scope(List<Integer> group, String id, Origin origin) {
    if (group.isEmpty()) {
      return new Scope.All();
    } else if (alone) {
      return RankPrograms.tiled(group, ranks)
          .orElseThrow(
              () ->
                  origin.error(
                      "collective \"%s\" has a group of %s of the trace's %s ranks, which cannot be repeated over a machine of %s."
                          .formatted(id, group.size(), worldSize, ranks)));
    } else if (!group.contains(trace.rank) || Collections.max(group) >= ranks) {
      throw origin.error(
          "collective \"%s\" has the group %s, which is not one of rank %s among %s."
              .formatted(id, group, trace.rank, ranks));
    }
    return new Scope.Listed(group);
  }

  private static Optional<CollectiveArgs> arguments(DeviceEvent event) {
    return !event.isNccl()
        ? Optional.empty()
        : Optional.ofNullable(event.collectiveArgs)
            .or(
                () ->
                    HostRange.find(operator(event), range -> range.collectiveArgs != null)
                        .map(range -> range.collectiveArgs))
            .filter(args -> !args.name.isEmpty());
  }

  /** The operator whose inputs are the collective's. */
  private static Optional<HostRange> sizing(DeviceEvent event) {
    return event.isNccl()
        ? HostRange.find(operator(event), range -> range.name.startsWith("nccl:"))
        : Optional.ofNullable(operator(event))
            .filter(range -> range.inputs.tensors() > 0 && OWN_KERNEL.matcher(range.name).find());
  }

  private static @Nullable HostRange operator(DeviceEvent event) {
    return event.launch == null ? null : event.launch.operator;
  }

  /**
   * Without template arguments, which name the reductions within a block of many ordinary kernels.
   */
  static String function(String kernel) {
    return RankStep.shortened(kernel.replace("(anonymous namespace)::", "").split("[<(]", 2)[0]);
  }
}
