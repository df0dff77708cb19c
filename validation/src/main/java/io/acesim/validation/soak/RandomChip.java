package io.acesim.validation.soak;

import io.acesim.core.input.Documents;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Changes to a preset's dies, caches and power. */
final class RandomChip {
  private RandomChip() {}

  /** Keys of a {@code machine}; often there are none. */
  static Map<String, Object> keys(SeededRandom random) {
    Map<String, Object> keys = Documents.map();
    if (random.oneIn(5)) {
      keys.put("dies", dies(random));
    }
    if (random.oneIn(5)) {
      keys.put(
          "cache",
          Documents.map(
              "write", random.pick("through", "back"),
              "communication", random.pick("allocate", "stream", "bypass"),
              "memory_side", Documents.map("capacity", random.pick("0 B", "0 B", "16 MiB"))));
    }
    if (random.oneIn(5)) {
      keys.put(
          "power", Documents.map("limit", random.pick("none", "600 W", "800 W"), "idle", "60 W"));
    }
    return keys;
  }

  private static Map<String, Object> dies(SeededRandom random) {
    int count = random.pick(1, 2, 4);
    Map<String, Object> dies =
        Documents.map(
            "count", count,
            "bandwidth", random.pick("200 GB/s", "5 TB/s"),
            "latency", random.pick("10 ns", "200 ns"));
    for (String part : List.of("units", "memory", "engine")) {
      if (random.oneIn(3)) {
        int sure = random.between(0, count - 1);
        dies.put(
            part,
            IntStream.range(0, count)
                .mapToObj(die -> die == sure ? 1 : random.between(0, 1))
                .toList());
      }
    }
    return count == 1 ? Documents.map("count", 1) : dies;
  }
}
