package io.acesim.validation;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** ASTRA-sim 1.0's times for passes of a layer table, on rings. */
final class AstraTrainingTable implements TableKind {
  /** The memory bandwidth, in GB/s, that 1.0's analytical build fixes for reductions. */
  private static final String MEMORY_RATE = "500000";

  @Override
  public String name() {
    return "astra-sim-training";
  }

  @Override
  public List<String> requiredColumns() {
    return Stream.concat(
            Stream.of("workload", "scheduling", "optimization", "passes"),
            AstraRow.COLUMNS.stream())
        .toList();
  }

  @Override
  public List<Metric> figures() {
    return List.of(new Metric("total", "total_ns", row -> true, 0.05));
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    String name = row.get("workload").text();
    var file =
        new Field(
            "workload",
            new Node.Scalar(name.endsWith(".txt") ? name : name + ".txt", true, row.origin()),
            row.guard());
    var workload = new HashMap<>(Map.of("file", file.node(), "passes", row.get("passes").node()));
    row.find("compute_scale").ifPresent(scale -> workload.put("compute_scale", scale.node()));
    Map<String, String> system =
        Map.of(
            "scheduling-policy",
            row.get("scheduling").text(),
            "collective-optimization",
            row.get("optimization").text(),
            "local-mem-bw",
            MEMORY_RATE);
    Scenario scenario =
        ScenarioAccess.with(
            ScenarioAccess.guarded(
                AstraRow.scenario(row, "Ring", "ring", system, "1"), row.guard()),
            "workload",
            new Node.Mapping(workload, row.origin()));
    if (!Files.exists(file.file())) {
      return () -> new Prediction.Skipped(file.text() + " is not beside the table");
    }

    return () -> {
      Result result = scenario.run();
      long totalNs = AstraRow.nanoseconds(result.seconds());
      long computeNs = AstraRow.nanoseconds(result.breakdown().compute());
      var values = new LinkedHashMap<String, Number>();
      values.put("total_ns", totalNs);
      values.put("compute_ns", computeNs);
      values.put("exposed_comm_ns", totalNs - computeNs);
      return new Prediction.Values(values);
    };
  }
}
