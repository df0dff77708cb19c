package io.acesim.validation;

import io.acesim.core.DataType;
import io.acesim.core.TokenRouting;
import io.acesim.core.input.Documents;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One exchange of tokens with their experts, timed alone on a real machine. */
record DispatchTable(Testbed testbed) implements TableKind {
  private static final String TIME = "time_us";
  private static final int LIMIT = 1 << 20;

  @Override
  public String name() {
    return "measured-dispatch";
  }

  @Override
  public List<String> requiredColumns() {
    return List.of(
        "machine",
        "ranks",
        "library",
        "mode",
        "phase",
        "dtype",
        "tokens",
        "hidden",
        "experts",
        "experts_per_token");
  }

  @Override
  public List<Metric> figures() {
    return List.of(new Metric("exchanges with experts", TIME, row -> true, 0.15));
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    int perToken = row.get("experts_per_token").integer(1, TokenRouting.MOST_PER_TOKEN);
    long tokenBytes =
        TokenRouting.tokenBytes(
            row.get("hidden").integer(1, LIMIT), row.get("dtype").choice(DataType.class));
    Map<String, Object> routing =
        Documents.map(
            "phase", row.get("phase").text(),
            "form", row.get("mode").text(),
            "experts", row.get("experts").integer(1, LIMIT),
            "experts_per_token", perToken);
    row.find("node_limit").ifPresent(limit -> routing.put("node_limit", limit.integer(0, LIMIT)));
    Map<String, Object> keys = testbed.ranks(row);
    keys.put(
        "workload.ops",
        List.of(
            Documents.map(
                "id",
                "exchange",
                "op",
                "all-to-all",
                "size",
                row.get("tokens").integer(1, LIMIT) * tokenBytes * perToken,
                "dtype",
                row.text("dtype"),
                "routing",
                routing)));
    keys.put("machine.endpoint.library", row.get("library").text());
    row.find("comm_sms").ifPresent(sms -> keys.put("machine.endpoint.sms", sms.integer(1, LIMIT)));
    return testbed.simulate(
        row, keys, scenario -> new Prediction.Values(Map.of(TIME, 1e6 * scenario.run().seconds())));
  }
}
