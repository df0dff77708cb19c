package io.acesim.workloads.format.kineto;

import io.acesim.core.CollectiveKind;
import io.acesim.core.QueueOrder;
import io.acesim.core.Skew;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.kineto.CommunicationKernel.Family;
import io.acesim.workloads.format.trace.KernelNames;
import io.acesim.workloads.format.trace.MissingSizes;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.TracedCollective;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds one rank's collectives and transfers, with their kinds and sizes. */
final class Communication {
  static final Key<Boolean> NAMED_ALGORITHMS =
      new Key<>(
          "named_algorithms",
          "true",
          "whether NCCL or RCCL gives way to the library and algorithm that a kernel's name shows",
          "as the job ran",
          Types.BOOLEAN);

  private static final double SIZE_LIMIT = 0x1p60;
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
  private static final Pattern TRANSFER = Pattern.compile("send|recv|nccl:coalesced");

  /** What becomes of a transfer whose size and peer are known. */
  enum Transfers {
    PAIRED,
    KEPT,
    REFUSED
  }

  /**
   * One thing that a kernel does.
   *
   * @param channel equal on all ranks that take part, who meet there in turn; null if it is not
   *     simulated
   */
  record Part(RankStep.Action action, @Nullable Object channel) {}

  private record Route(long from, long to, long tag) {}

  private final int rank;
  private final ProfilerGroups groups;
  private final Transfers transfers;
  private final MissingSizes sizes;
  private final boolean namedAlgorithms;
  private final boolean toRun;
  private final ReaderNotes readerNotes;
  private final Map<String, Optional<CommunicationKernel>> kernels = new HashMap<>();

  Communication(
      Field workload,
      int rank,
      ProfilerGroups groups,
      Transfers transfers,
      MissingSizes sizes,
      boolean toRun,
      ReaderNotes readerNotes) {
    namedAlgorithms = NAMED_ALGORITHMS.in(workload);
    this.rank = rank;
    this.groups = groups;
    this.transfers = transfers;
    this.sizes = sizes;
    this.toRun = toRun;
    this.readerNotes = readerNotes;
  }

  static RankStep.Action lasting(long durationNs) {
    return new RankStep.Local(new Work.Delay(1000 * durationNs, Work.Delay.Cause.COMMUNICATION));
  }

  /**
   * Empty for computation. Call it in order of launch; {@code number} is the event's place there.
   */
  List<Part> of(DeviceEvent event, int number, Origin file) {
    CommunicationKernel kernel =
        kernels.computeIfAbsent(event.name, CommunicationKernel::named).orElse(null);
    if (kernel == null) {
      return List.of();
    } else if (kernel.family() == Family.OTHER) {
      return unsized(event);
    }
    String id = KernelNames.function(event.name) + "#" + number;
    Origin origin = file.atLine(event.line);
    List<CollectiveArgs> calls = event.calls();
    Optional<HostRange> annotation =
        HostRange.find(event.operator(), range -> range.name.startsWith("nccl:"));
    if (!calls.isEmpty() && calls.stream().allMatch(CollectiveArgs::isTransfer)) {
      return transfers(event, calls, id, origin);
    }
    String stated =
        calls.isEmpty() ? annotation.map(range -> range.name).orElse("") : calls.get(0).name;
    Optional<TracedCollective> byHost = TracedCollective.within(stated);
    if (byHost.isEmpty()
        && (TRANSFER.matcher(stated).find() || stated.equals("coalesced"))
        && kernel.kind().orElse(TracedCollective.ALL_TO_ALL) == TracedCollective.ALL_TO_ALL) {
      return unsized(event);
    }
    Optional<HostRange> operator =
        annotation.or(
            () ->
                HostRange.find(
                    event.operator(),
                    range ->
                        range.inputs.tensors() > 0
                            && CommunicationKernel.namesCollective(range.name)));
    // NCCL launches one kernel for many kinds, and names it after any of them, so the host's word
    // counts for more.
    Optional<TracedCollective> known =
        byHost
            .or(() -> operator.flatMap(range -> TracedCollective.within(range.name)))
            .or(kernel::kind);
    TracedCollective kind = known.orElse(TracedCollective.ALL_REDUCE);
    boolean byProcessGroup = !calls.isEmpty() || annotation.isPresent();
    Optional<List<Integer>> found =
        !calls.isEmpty()
            ? Optional.of(groups.of(calls.get(0), id, origin))
            : byProcessGroup ? Optional.of(List.of()) : groups.of(kernel);
    List<Integer> group = found.orElse(List.of());
    int members = groups.recordedMembers(group);

    double bytes = 0;
    String type = operator.map(range -> range.inputs.type()).orElse("");
    if (!calls.isEmpty() && calls.stream().allMatch(CollectiveArgs::isSized)) {
      type = calls.get(0).type;
      bytes = Math.max(1, calls.stream().mapToDouble(args -> bytes(args, kind, members)).sum());
    } else if (operator.isPresent()
        && !(sizes.listed() && !kernel.kind().orElse(kind).equals(kind))) {
      bytes = operator.get().inputs.firstBytes() * (kind.takesShards() ? members : 1);
    }
    long size = checked(bytes, id, origin);
    if (size == 0 && kind != TracedCollective.BARRIER) {
      OptionalLong given =
          byProcessGroup && !sizes.keepsLengths()
              ? OptionalLong.of(
                  sizes.next(
                      id,
                      origin,
                      "The trace has no shapes for it; profile with record_shapes=True to record them, or give sizes: recorded to keep the lengths."))
              : sizes.nextIfGiven(id);
      if (given.isEmpty()) {
        return unsized(event);
      }
      size = given.getAsLong();
    } else if (found.isEmpty() && toRun) {
      throw origin.error(
          "collective \"%s\" does not say which of the %s ranks it spans. Give workload.group_size, such as the tensor-parallel degree."
              .formatted(id, members));
    }
    if (known.isEmpty()) {
      readerNotes.count(
          "NCCL kernels of no known kind are costed as all-reduces",
          KernelNames.function(event.name));
    }
    if (calls.isEmpty() && members > 1) {
      readerNotes.count(
          "Collectives whose groups are not recorded are taken to span "
              + (group.isEmpty() ? "every rank" : members + " consecutive ranks"),
          KernelNames.function(event.name));
    }
    Work.Collective work =
        kind.work(
            size,
            groups.simulatedMembers(group),
            0,
            Inputs.dataType(type),
            Optional.of(QueueOrder.FIFO));
    if (kind == TracedCollective.ALL_TO_ALL && calls.size() == 1) {
      work = uneven(work, calls.get(0).inSplits, members, groups.simulatedMembers(group));
    }
    // NCCL would choose again for another group, and a name of another kind says nothing.
    boolean shown =
        kernel.kind().equals(Optional.of(kind))
            && (kernel.family() != Family.NCCL || members == groups.simulatedMembers(group));
    work = work.tracedAs(kernel.algorithm().filter(unused -> shown && namedAlgorithms));
    return List.of(
        new Part(new RankStep.Collective(work, groups.scopes(group, id, origin)), group));
  }

  private static double bytes(CollectiveArgs args, TracedCollective kind, int members) {
    double elements =
        kind.takesShards()
            ? (double) args.inElements * members
            : kind == TracedCollective.SCATTER
                ? Math.max((double) args.inElements, (double) args.outElements * members)
                : (double) args.inElements;
    return elements * Inputs.elementBytes(args.type);
  }

  private static long checked(double bytes, String id, Origin origin) {
    if (bytes > SIZE_LIMIT) {
      throw origin.error(
          "collective \"" + id + "\" is too large: its data is over the limit of 1024 PiB.");
    }
    return (long) bytes;
  }

  /** Splits count rows or elements, as the caller chose, so only their proportions are used. */
  private Work.Collective uneven(Work.Collective even, String splits, int recorded, int members) {
    var weights = new ArrayList<Double>();
    NUMBER.matcher(splits).results().forEach(each -> weights.add(Double.valueOf(each.group())));
    if (weights.stream().distinct().count() < 2) {
      return even;
    } else if (splits.contains("...") && weights.size() < recorded) {
      readerNotes.count(
          "All-to-alls whose splits PyTorch abridged send the mean of those shown to the other members",
          recorded + " ranks");
      double mean = weights.stream().mapToDouble(each -> each).average().orElseThrow();
      int shown =
          (int) NUMBER.matcher(splits.substring(0, splits.indexOf("..."))).results().count();
      weights.addAll(shown, Collections.nCopies(recorded - weights.size(), mean));
    }
    if (weights.size() != members) {
      readerNotes.count(
          "Uneven all-to-alls run as even ones in a group of another size", members + " ranks");
      return even;
    }
    return new Work.Collective(
        CollectiveKind.ALL_TO_ALL,
        even.bytes(),
        even.type(),
        0,
        even.order(),
        Optional.of(new Skew(Skew.Form.TO, weights)));
  }

  private List<Part> transfers(
      DeviceEvent event, List<CollectiveArgs> calls, String id, Origin origin) {
    var parts = new ArrayList<Part>();
    for (CollectiveArgs args : calls) {
      long peer = peer(args, id, origin);
      if (peer < 0 || peer > Integer.MAX_VALUE || peer == rank || !args.isSized()) {
        return unsized(event);
      } else if (transfers == Transfers.REFUSED) {
        throw origin.error(
            "\"%s\" is a transfer with rank %s, which cannot be paired without that rank's trace. Put every rank's file in this folder and give the machine the trace's %s ranks, or set workload.alone to keep transfers at their recorded lengths."
                .formatted(id, peer, groups.recordedMembers(List.of())));
      }
      double elements = (double) Math.max(args.inElements, args.outElements);
      long bytes = checked(elements * Inputs.elementBytes(args.type), id, origin);
      // Each process group keeps its own order.
      long tag = Integer.toUnsignedLong(args.groupName.hashCode());
      parts.add(
          args.name.equals("send")
              ? new Part(new RankStep.Send((int) peer, tag, bytes), new Route(rank, peer, tag))
              : new Part(
                  new RankStep.Receive((int) peer, tag, bytes, /* posted= */ true),
                  new Route(peer, rank, tag)));
    }
    return transfers == Transfers.PAIRED ? parts : unsized(event);
  }

  /** Negative if the trace does not say. */
  private long peer(CollectiveArgs args, String id, Origin origin) {
    if (args.peer >= 0 || args.groupSize <= 0) {
      return args.peer;
    }
    List<Integer> group = groups.of(args, id, origin);
    long place =
        args.groupSize == 2 ? 1 - (group.isEmpty() ? rank : group.indexOf(rank)) : args.place;
    return place < 0 || place >= args.groupSize
        ? -1
        : group.isEmpty() ? place : group.get((int) place);
  }

  private List<Part> unsized(DeviceEvent event) {
    readerNotes.count(
        "Communication that the trace does not size or pair keeps its recorded length, on any endpoint and fabric",
        KernelNames.function(event.name).strip());
    return List.of(new Part(lasting(event.durationNs()), null));
  }
}
