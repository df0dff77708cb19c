package io.acesim.validation.soak;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The keys of a {@code workload}, and the collectives that they ask for. */
final class RandomWorkload {
  private final SeededRandom random;
  private final int ranks;
  private final long mostBytes;
  private final Map<String, Double> bytesByKind = new TreeMap<>();
  private final Map<String, Object> keys;

  /** Only if it may be {@code lengthy} is it ever a model, a steady state or one long loop. */
  RandomWorkload(SeededRandom random, int ranks, long mostBytes, boolean lengthy) {
    this.random = random;
    this.ranks = ranks;
    this.mostBytes = mostBytes;
    int sort = lengthy && ranks <= 16 ? random.between(0, 19) : -1;
    keys =
        switch (sort) {
          case 0, 4, 5 -> new RandomTransformer(random, ranks).keys();
          case 1 ->
              Documents.map(
                  "steady_state", true, "ops", chained(ops("op", random.between(1, 4), 1)));
          case 2, 3 ->
              Documents.map(
                  "ops",
                  List.of(
                      Documents.map(
                          "id",
                          "rounds",
                          "op",
                          "loop",
                          "count",
                          5,
                          "ops",
                          chained(ops("op", random.between(1, 4), 5)))));
          default -> Documents.map("ops", ops("op", random.between(1, 9), 1));
        };
  }

  Map<String, Object> keys() {
    return keys;
  }

  /**
   * For operations that run once, the buffers of each kind of collective, summed over the ranks.
   */
  Optional<Map<String, Double>> bytesByKind() {
    return keys.keySet().equals(Set.of("ops")) ? Optional.of(bytesByKind) : Optional.empty();
  }

  /** Each depends only on earlier ones, so nothing here excuses a deadlock. */
  private List<Map<String, Object>> ops(String prefix, int count, int rounds) {
    var ops = new ArrayList<Map<String, Object>>();
    for (int index = 0; index < count; index++) {
      Map<String, Object> op = Documents.map("id", prefix + index);
      int sort = random.between(0, 19);
      if (sort == 0 && rounds == 1) {
        int passes = random.between(2, 3);
        op.putAll(
            Documents.map(
                "op",
                "loop",
                "count",
                passes,
                "ops",
                ops(prefix + index + "-", random.between(1, 3), passes)));
      } else if (sort == 1) {
        op.putAll(Documents.map("op", "delay", "time", 5 * size() + " ps"));
        place(op);
      } else {
        if (sort < 8) {
          kernel(op);
        } else {
          communication(op, sort < 10, rounds);
        }
        sometimes(op, "chunks", random.between(2, 4));
        if (op.containsKey("chunks")) {
          op.put("launch", random.pick("each", "once"));
        }
        sometimes(op, "priority", random.between(-1, 1));
        sometimes(op, "lag", random.between(1, 2000) + " ns");
      }
      List<String> after =
          random.some(random.between(0, Math.min(2, index)), index).stream()
              .map(earlier -> prefix + earlier)
              .toList();
      if (!after.isEmpty()) {
        op.put(op.containsKey("chunks") && random.oneIn(2) ? "after_each" : "after", after);
      }
      ops.add(op);
    }
    return ops;
  }

  /** Makes each wait for the one before it, so that rounds may be reused. */
  private static List<Map<String, Object>> chained(List<Map<String, Object>> ops) {
    for (int index = 0; index < ops.size(); index++) {
      Map<String, Object> before = ops.get(Math.floorMod(index - 1, ops.size()));
      ops.get(index).remove("after_each");
      ops.get(index).put(index == 0 ? "after_previous" : "after", requireNonNull(before.get("id")));
    }
    return ops;
  }

  private void kernel(Map<String, Object> op) {
    long bytes = size();
    op.putAll(
        switch (random.between(0, 2)) {
          case 0 ->
              Documents.map(
                  "op",
                  "gemm",
                  "m",
                  1 + bytes / 2000,
                  "n",
                  random.magnitude(2000),
                  "k",
                  random.magnitude(600));
          case 1 ->
              Documents.map(
                  "op",
                  "compute",
                  "flops",
                  random.magnitude(100 * mostBytes),
                  "bytes",
                  bytes,
                  "random_share",
                  random.pick(0.0, 0.0, 0.5));
          default ->
              Documents.map(
                  "op",
                  "compute",
                  "time",
                  (1 + 5 * bytes) + " ps",
                  "timed",
                  Documents.map("sm", random.pick(0.3, 1.0), "hbm", random.pick(0.0, 0.5, 1.0)));
        });
    op.put("stream", random.pick("a", "a", "b"));
    sometimes(op, "units", random.between(1, 40));
    place(op);
  }

  private void communication(Map<String, Object> op, boolean send, int rounds) {
    long bytes = size();
    CollectiveKind kind =
        random.oneIn(3) ? CollectiveKind.ALL_REDUCE : random.pick(CollectiveKind.values());
    String name = send ? "send" : Names.of(kind);
    op.putAll(Documents.map("op", name, "size", bytes));
    Members members = new Members(2, 2);
    if (send) {
      List<Integer> ends = random.some(2, ranks);
      op.putAll(Documents.map("from", ends.get(0), "to", ends.get(1)));
    } else {
      members = place(op);
      sometimes(op, "dtype", random.pick("fp8", "fp32"));
      sometimes(op, "order", random.pick("lifo", "fifo"));
      if (kind.rooted()) {
        op.put("root", random.between(0, members.inGroup() - 1));
      } else if (kind == CollectiveKind.ALL_TO_ALL && random.oneIn(2)) {
        op.put("weights", weights(members.inGroup()));
      }
    }
    bytesByKind.merge(name, (double) rounds * members.inAll() * bytes, Double::sum);
  }

  private record Members(int inGroup, int inAll) {}

  /** Gives it to all ranks, to any of them, or to groups that may ignore the dimensions. */
  private Members place(Map<String, Object> op) {
    if (random.oneIn(2)) {
      return new Members(ranks, ranks);
    } else if (random.oneIn(3)) {
      List<Integer> listed = random.some(random.between(1, ranks), ranks);
      op.put("ranks", listed);
      return new Members(listed.size(), listed.size());
    }
    int size = random.divisorOf(ranks);
    op.put("groups", Documents.map("size", size, "stride", random.divisorOf(ranks / size)));
    return new Members(size, ranks);
  }

  private Map<String, Object> weights(int members) {
    Supplier<List<Integer>> row =
        () -> {
          int sure = random.between(0, members - 1);
          return IntStream.range(0, members)
              .mapToObj(member -> member == sure ? 1 : random.pick(0, 1, 2, 9))
              .toList();
        };
    return random.oneIn(3)
        ? Documents.map("matrix", Stream.generate(row).limit(members).toList())
        : Documents.map(random.pick("to", "from"), row.get());
  }

  private long size() {
    return random.oneIn(2) ? random.between(1, (int) mostBytes) : random.magnitude(mostBytes) - 1;
  }

  private void sometimes(Map<String, Object> op, String key, Object value) {
    if (random.oneIn(6)) {
      op.put(key, value);
    }
  }
}
