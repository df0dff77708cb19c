package io.acesim.validation;

import io.acesim.core.CollectiveKind;
import io.acesim.core.InputException;
import io.acesim.core.input.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One run in an nccl-tests log, and what can be worked out about the job behind it. */
final class LoggedRun {
  /**
   * One row.
   *
   * @param fourth the column after the type: the reduction, in the layouts that have it
   */
  record Size(
      Origin origin,
      long bytes,
      long count,
      String type,
      String fourth,
      String timeUs,
      double busGigabytes) {
    /**
     * Bus bandwidth over algorithm bandwidth, which is recomputed because it is printed rounded.
     */
    double busFactor() {
      return busGigabytes * 1e3 * Double.parseDouble(timeUs) / bytes;
    }
  }

  static final String HOST_TIME =
      "the run reports cputime, which is the host's time to launch and not the collective's. Measure again without -C 1.";

  /** By a word of the device's name. */
  private static final List<Map.Entry<String, String>> MACHINES =
      List.of(
          Map.entry("GB300", "gb200-nvl72"),
          Map.entry("GB200", "gb200-nvl72"),
          Map.entry("B300", "dgx-b300"),
          Map.entry("B200", "dgx-b200"),
          Map.entry("H200", "dgx-h200"),
          Map.entry("H100", "dgx-h100"),
          Map.entry("A100", "dgx-a100"),
          Map.entry("V100", "dgx2-v100"),
          Map.entry("MI300X", "mi300x"));

  private static final Map<String, Integer> TYPE_BYTES =
      Map.of(
          "float",
          4,
          "half",
          2,
          "bfloat16",
          2,
          "double",
          8,
          "int8",
          1,
          "uint8",
          1,
          "int32",
          4,
          "uint32",
          4,
          "int64",
          8,
          "uint64",
          8);

  /**
   * A count of wrong elements; old versions print the largest error there, far under 1 if sound.
   */
  private static final Pattern WRONG = Pattern.compile("[1-9][\\d.]*(e\\+?\\d+)?|-?nan|inf");

  /** A bandwidth has two decimals, and a time five or more digits. */
  private static final double BANDWIDTH_ROUNDING = 0.005;

  private static final double TIME_ROUNDING = 2e-4;

  final NcclEnvironment environment = new NcclEnvironment();
  Optional<String> collective = Optional.empty();

  /** For a file that lists no devices. */
  Optional<String> usualMachine = Optional.empty();

  /** Whether its footer has been read. */
  boolean ended;

  int statedRanks;
  int statedNodes = 1;

  private final List<Size> sizes = new ArrayList<>();
  private final List<Size> wrongSizes = new ArrayList<>();
  private final Map<Integer, String> hosts = new TreeMap<>();
  private final Map<Integer, String> groups = new TreeMap<>();
  private String device = "";

  void addRank(int rank, String group, String host, String deviceName) {
    hosts.put(rank, host);
    groups.put(rank, group);
    device = deviceName;
  }

  /** {@code check} is the row's {@code #wrong}. */
  void add(Size size, String check) {
    (WRONG.matcher(check).matches() ? wrongSizes : sizes).add(size);
  }

  boolean hasReached(long bytes) {
    return !sizes.isEmpty() && sizes.get(sizes.size() - 1).bytes() >= bytes;
  }

  /** Another run of the same collective on the same ranks. */
  LoggedRun again() {
    var next = new LoggedRun();
    next.collective = collective;
    next.hosts.putAll(hosts);
    next.groups.putAll(groups);
    next.device = device;
    return next;
  }

  boolean hasRows() {
    return !sizes.isEmpty() || !wrongSizes.isEmpty();
  }

  /**
   * The runs as a table of collectives. Adds to {@code notes} whatever was left out or inferred.
   */
  static Table table(
      List<LoggedRun> all,
      Origin file,
      LogHints hints,
      Optional<String> machine,
      List<String> notes) {
    List<Size> wrong = all.stream().flatMap(run -> run.wrongSizes.stream()).toList();
    List<LoggedRun> runs = all.stream().filter(run -> !run.sizes.isEmpty()).toList();
    if (runs.isEmpty()) {
      throw wrong.isEmpty()
          ? file.error("this looks like an nccl-tests log, but no row has a size and a time.")
          : wrong
              .get(0)
              .origin()
              .error(
                  "every row's #wrong column shows wrong results, so the run measured no working collective. Mend it and measure again.");
    } else if (!wrong.isEmpty()) {
      notes.add(
          "Rows with wrong results are no measurements, and were left out: %s, the first on line %s."
              .formatted(wrong.size(), wrong.get(0).origin().line()));
    }
    var rows = new ArrayList<Row>();
    for (int index = 0; index < runs.size(); index++) {
      rows.addAll(
          runs.get(index)
              .rows(runs.size() == 1 ? "" : "run " + (index + 1) + ": ", hints, machine, notes));
    }
    return new Table(file, List.copyOf(rows.get(0).cells().keySet()), rows);
  }

  /**
   * {@code NCCL_TESTS_SPLIT} makes a communicator of each group, and the first one's are printed.
   */
  private void keepFirstGroup(Consumer<String> note) {
    List<String> names = groups.values().stream().distinct().toList();
    if (names.size() > 1) {
      hosts.keySet().removeIf(rank -> !names.get(0).equals(groups.get(rank)));
      List<String> kept = List.copyOf(hosts.values());
      hosts.clear();
      kept.forEach(host -> hosts.put(hosts.size(), host));
      note.accept(
          "The ranks are split into %s groups. The first is predicted, as if it ran alone."
              .formatted(names.size()));
    }
  }

  /** {@code label} goes before each row's name and each note. */
  private List<Row> rows(
      String label, LogHints hints, Optional<String> givenMachine, List<String> notes) {
    Consumer<String> note = text -> notes.add(label + text);
    keepFirstGroup(note);
    Size largest = Collections.max(sizes, Comparator.comparingLong(Size::bytes));
    String name =
        hints.collective().or(() -> collective).orElseGet(() -> inferredCollective(largest, note));
    int ranks = hints.ranks().orElseGet(() -> ranks(name, largest, note));
    String perNode =
        hints.ranksPerNode().or(() -> ranksPerNode(ranks)).map(String::valueOf).orElse("");
    String machine = givenMachine.orElseGet(() -> machine(note));
    String algorithm = environment.algorithm(name, note);
    if (perNode.isEmpty()) {
      note.accept(
          "The log does not show its nodes, so the machine's own are filled in turn. --ranks-per-node changes that.");
    }
    return sizes.stream()
        .map(
            size ->
                new Row(
                    size.origin(),
                    Map.of(
                        "id",
                        label + size.bytes(),
                        "machine",
                        machine,
                        "ranks",
                        Integer.toString(ranks),
                        "ranks_per_node",
                        perNode,
                        "collective",
                        name,
                        "algorithm",
                        algorithm,
                        "bytes",
                        Long.toString(size.bytes()),
                        CollectiveTable.TIME,
                        size.timeUs())))
        .toList();
  }

  /**
   * Only an all-reduce has a bus factor above 1, and only a reduce-scatter both adds and counts a
   * share.
   */
  private String inferredCollective(Size largest, Consumer<String> note) {
    boolean adds = List.of("sum", "prod", "max", "min", "avg").contains(largest.fourth());
    String name =
        largest.busFactor() > 1.1
            ? "all-reduce"
            : adds && shares(largest).orElse(1L) > 1 ? "reduce-scatter" : "";
    if (name.isEmpty()) {
      throw refusal(
          "the log does not name its collective. Give it, as in --collective all-gather.");
    }
    note.accept("The log does not name its collective; its columns show that it is " + name + ".");
    return name;
  }

  private int ranks(String name, Size largest, Consumer<String> note) {
    int listed = hosts.keySet().stream().mapToInt(rank -> rank + 1).max().orElse(statedRanks);
    Optional<CollectiveKind> kind = CollectiveTable.kind(name).filter(found -> !found.rooted());
    long shown =
        kind.map(
                found ->
                    found == CollectiveKind.ALL_REDUCE
                        ? ranksByBusFactor(largest, 2, listed)
                        : shares(largest).orElseGet(() -> ranksByBusFactor(largest, 1, listed)))
            .orElse(0L);
    if (shown < 2 || shown > CollectiveTable.RANK_LIMIT) {
      if (listed == 0) {
        throw refusal("the log does not show how many ranks took part. Give --ranks.");
      }
      return listed;
    } else if (shown != listed) {
      note.accept(
          "The log lists %s ranks, but its columns show about %s, which is used. --ranks changes that."
              .formatted(listed, shown));
    }
    return (int) shown;
  }

  /**
   * The listed count if the rounded columns allow it, or else the roundest count that they do; 0 if
   * they say nothing. The bus factor of n ranks is {@code passes} (n - 1) / n.
   */
  private static long ranksByBusFactor(Size largest, double passes, int listed) {
    if (largest.busGigabytes() == 0) {
      return 0;
    }
    double slack =
        largest.busFactor() * (BANDWIDTH_ROUNDING / largest.busGigabytes() + TIME_ROUNDING);
    LongPredicate fits =
        ranks -> ranks > 0 && Math.abs(passes * (ranks - 1) / ranks - largest.busFactor()) <= slack;
    double estimate = passes / (passes - largest.busFactor());
    return LongStream.concat(
            LongStream.of(listed),
            IntStream.iterate(1 << 12, step -> step > 1, step -> step / 2)
                .mapToLong(step -> step * Math.round(estimate / step)))
        .filter(fits)
        .findFirst()
        .orElse(Math.round(estimate));
  }

  /** The size over the bytes that the count stands for. */
  private static Optional<Long> shares(Size size) {
    return Optional.ofNullable(TYPE_BYTES.get(size.type()))
        .filter(bytes -> size.count() > 0)
        .map(bytes -> size.bytes() / size.count() / bytes);
  }

  /** Known if the list is whole, or goes on from the first rank to a second host without a gap. */
  private Optional<Integer> ranksPerNode(int ranks) {
    if (ranks == statedRanks && statedNodes > 1) {
      return Optional.of(ranks / statedNodes);
    }
    int together = 0;
    while (hosts.containsKey(together) && Objects.equals(hosts.get(together), hosts.get(0))) {
      together++;
    }
    if (hosts.size() == ranks) {
      return Optional.of(Collections.frequency(hosts.values(), hosts.get(0)));
    }
    return together > 0 && hosts.containsKey(together) ? Optional.of(together) : Optional.empty();
  }

  private String machine(Consumer<String> note) {
    if (device.isEmpty() && usualMachine.isPresent()) {
      note.accept(
          "The file does not name its GPUs, so %s is taken. --machine changes that."
              .formatted(usualMachine.get()));
      return usualMachine.get();
    }
    String name = device.toUpperCase(Locale.ROOT);
    List<String> words = List.of(name.split("[^A-Z0-9]", -1));
    String machine =
        MACHINES.stream()
            .filter(
                entry -> words.stream().anyMatch(word -> word.matches(entry.getKey() + "[A-Z]?")))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElseThrow(
                () ->
                    refusal(
                        (device.isEmpty()
                                ? "the log does not name its GPUs"
                                : "no bundled machine has the GPU \"" + device + "\"")
                            + ". Give --machine; acesim list names the machines."));
    note.accept(
        "Its GPU, %s, is taken to be in a %s. %s"
            .formatted(
                device,
                machine,
                name.contains("PCIE") || words.contains("NVL")
                    ? "That has faster links than such a card; calibrate can fit them."
                    : "--machine changes that."));
    return machine;
  }

  private InputException refusal(String cause) {
    return sizes.get(0).origin().error(cause);
  }
}
