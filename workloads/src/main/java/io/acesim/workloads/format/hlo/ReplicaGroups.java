package io.acesim.workloads.format.hlo;

import io.acesim.core.CollectiveKind;
import io.acesim.core.input.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which devices a module is for, and which of them each collective joins. */
final class ReplicaGroups {
  static final Map<String, CollectiveKind> COLLECTIVES =
      Map.of(
          "all-reduce",
          CollectiveKind.ALL_REDUCE,
          "all-gather",
          CollectiveKind.ALL_GATHER,
          "reduce-scatter",
          CollectiveKind.REDUCE_SCATTER,
          "all-to-all",
          CollectiveKind.ALL_TO_ALL,
          "ragged-all-to-all",
          CollectiveKind.ALL_TO_ALL,
          "collective-broadcast",
          CollectiveKind.BROADCAST,
          "collective-reduce",
          CollectiveKind.REDUCE);
  static final Set<String> COMMUNICATES =
      Stream.concat(COLLECTIVES.keySet().stream(), Stream.of("collective-permute"))
          .collect(Collectors.toUnmodifiableSet());

  static final int DEVICE_LIMIT = 1 << 20;

  /** The devices that a module needs, and the instruction that shows it, if the header does not. */
  record Need(int devices, Optional<HloInstruction> witness) {}

  private final int partitions;
  private final int replicas;
  private final Map<String, List<List<Integer>>> parsed = new HashMap<>();

  ReplicaGroups(Map<String, String> header, Origin origin) {
    partitions = headerCount(header, "num_partitions", origin);
    replicas = headerCount(header, "replica_count", origin);
    if ((long) partitions * replicas > DEVICE_LIMIT) {
      throw origin.error("is for over the limit of " + DEVICE_LIMIT + " devices.");
    }
  }

  /** The most devices that the header, a group or a change of shape implies; 1 if none does. */
  Need need(Stream<HloInstruction> instructions) {
    var most = new Need(partitions * replicas, Optional.empty());
    for (HloInstruction each : instructions.toList()) {
      HloInstruction op = each.opcode().endsWith("-start") ? each.started() : each;
      int devices = 0;
      if (COLLECTIVES.containsKey(op.opcode())) {
        devices = Math.max(highest(written(op)) + 1, sizeFromShapes(op));
      } else if (op.opcode().equals("collective-permute") || op.opcode().equals("send")) {
        devices = highest(DeviceLists.pairs(op)) + 1;
      }
      if (devices > most.devices()) {
        most = new Need(devices, Optional.of(op));
      }
    }
    return most;
  }

  /** A collective's groups, as ranks. */
  List<List<Integer>> of(HloInstruction op, int ranks) {
    List<List<Integer>> groups = written(op);
    int replicaCount = ranks / partitions;
    boolean global = op.attribute("use_global_device_ids").equals("true");
    boolean channel = !op.attribute("channel_id").isEmpty();
    boolean amongPartitions =
        channel
            && !global
            && !Set.of("all-reduce", "all-gather", "reduce-scatter").contains(op.opcode());
    if (groups.isEmpty()) {
      int count = global || partitions == 1 ? ranks : amongPartitions ? partitions : replicaCount;
      groups = List.of(IntStream.range(0, count).boxed().toList());
    }
    if (global || partitions == 1 || (!amongPartitions && highest(groups) >= replicaCount)) {
      return groups;
    } else if (amongPartitions || !channel) {
      return repeated(groups, amongPartitions, ranks);
    }
    return groups.stream()
        .map(
            group ->
                group.stream()
                    .flatMap(
                        replica ->
                            IntStream.range(0, partitions).mapToObj(p -> replica * partitions + p))
                    .toList())
        .toList();
  }

  /** The senders and receivers of a permutation or a send, as ranks. */
  List<List<Integer>> pairs(HloInstruction op, int ranks) {
    List<List<Integer>> pairs = DeviceLists.pairs(op);
    boolean amongPartitions = !op.attribute("channel_id").isEmpty();
    return partitions == 1 || highest(pairs) >= (amongPartitions ? partitions : ranks / partitions)
        ? pairs
        : repeated(pairs, amongPartitions, ranks);
  }

  /** The size of a group that an all-gather's or reduce-scatter's shapes imply; else 0. */
  static int sizeFromShapes(HloInstruction op) {
    double ratio =
        switch (op.opcode()) {
          case "all-gather" ->
              op.shape().firstArray().elements() / op.operand(0).shape().elements();
          case "reduce-scatter" ->
              op.operand(0).shape().elements() / op.shape().firstArray().elements();
          default -> 0;
        };
    return ratio <= DEVICE_LIMIT ? (int) ratio : 0;
  }

  /** Lists of partitions in every replica, or of replicas in every partition. */
  private List<List<Integer>> repeated(List<List<Integer>> lists, boolean ofPartitions, int ranks) {
    return IntStream.range(0, ofPartitions ? ranks / partitions : partitions)
        .boxed()
        .flatMap(
            other ->
                lists.stream()
                    .map(
                        list ->
                            list.stream()
                                .map(
                                    id ->
                                        ofPartitions
                                            ? other * partitions + id
                                            : id * partitions + other)
                                .toList()))
        .toList();
  }

  private List<List<Integer>> written(HloInstruction op) {
    return parsed.computeIfAbsent(
        op.attribute("replica_groups") + op.attribute("device_ids"),
        text -> DeviceLists.groups(op, text));
  }

  private static int highest(List<List<Integer>> lists) {
    return lists.stream().flatMap(List::stream).mapToInt(id -> id).max().orElse(-1);
  }

  private static int headerCount(Map<String, String> header, String key, Origin origin) {
    String text = header.getOrDefault(key, "1");
    if (!text.matches("[1-9]\\d{0,6}")) {
      throw origin.error(key + " must be a count of devices, found \"" + text + "\".");
    }
    return Integer.parseInt(text);
  }
}
