package io.acesim.validation;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Collectives timed alone on real machines, as nccl-tests times them. */
record CollectiveTable(Testbed testbed) implements TableKind {
  static final String TIME = "time_us";
  static final int RANK_LIMIT = 1 << 18;

  private static final long LARGE_BYTES = 16 << 20;

  @Override
  public String name() {
    return "measured-collectives";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of("machine", "ranks", "collective", "bytes");
  }

  @Override
  public List<Metric> figures() {
    Predicate<Row> large = row -> row.get("bytes").bytes() >= LARGE_BYTES;
    return List.of(
        new Metric("collectives from 16 MiB", TIME, large, 0.08),
        new Metric("smaller collectives", TIME, large.negate(), 0.25));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(
        FitParameter.LAUNCH,
        FitParameter.STEP,
        FitParameter.BARRIER,
        FitParameter.CHANNEL_RATE,
        FitParameter.STORES,
        FitParameter.SWITCH,
        FitParameter.PROXY,
        FitParameter.NETWORK);
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    Map<String, Object> keys = testbed.ranks(row);
    Optional<Map<String, Object>> operation = operation(row, row.get("bytes").bytes());
    if (operation.isEmpty()) {
      return unknownCollective(row);
    }
    keys.put("workload.ops", List.of(operation.get()));
    String[] forced =
        row.find("algorithm")
            .map(Field::text)
            .orElse("auto")
            .toLowerCase(Locale.ROOT)
            .split("/", 2);
    keys.put("collectives.algorithm", forced[0].equals("nvlstree") ? "nvls" : forced[0]);
    if (forced.length > 1) {
      keys.put("collectives.protocol", forced[1]);
    }
    return testbed.simulate(
        row, keys, scenario -> new Prediction.Values(Map.of(TIME, 1e6 * scenario.run().seconds())));
  }

  /** Empty if the row's collective is not modelled. A send goes from the first rank to the last. */
  static Optional<Map<String, Object>> operation(Row row, long bytes) {
    String name = plain(row.get("collective").text());
    Map<String, Object> operation = Documents.map("id", "collective", "size", bytes);
    if (name.equals("sendrecv")) {
      operation.putAll(
          Map.of("op", "send", "from", 0, "to", row.get("ranks").integer(1, RANK_LIMIT) - 1));
      return Optional.of(operation);
    }
    return kind(name)
        .map(
            kind -> {
              operation.put("op", Names.of(kind));
              return operation;
            });
  }

  static Supplier<Prediction> unknownCollective(Row row) {
    return Testbed.skip("the collective " + row.text("collective") + " is not modelled");
  }

  /** By any of its spellings, such as {@code all_to_all} and {@code alltoall}. */
  static Optional<CollectiveKind> kind(String name) {
    return Stream.of(CollectiveKind.values())
        .filter(kind -> plain(kind.name()).equals(plain(name)))
        .findFirst();
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
  }
}
