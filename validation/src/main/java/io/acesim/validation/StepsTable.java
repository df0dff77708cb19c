package io.acesim.validation;

import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Measured training steps whose columns state their software, schedule and every parallelism. */
record StepsTable(Testbed testbed) implements TableKind {
  @Override
  public String name() {
    return "measured-steps";
  }

  @Override
  public List<String> requiredColumns() {
    return Stream.concat(TrainingRow.REQUIRED_COLUMNS.stream(), Stream.of("cp", "software"))
        .toList();
  }

  @Override
  public List<Metric> figures() {
    return List.of(
        new Metric(
            "dense steps", TrainingRow.TIME, row -> !hasExperts(row) && !sharesSequence(row), 0.05),
        new Metric(
            "context-parallel steps",
            TrainingRow.TIME,
            row -> !hasExperts(row) && sharesSequence(row),
            0.08),
        new Metric("steps with experts", TrainingRow.TIME, StepsTable::hasExperts, 0.12));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return new TrainingTable(testbed).fitParameters();
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    return new TrainingRow(row).simulate(testbed, Map.of());
  }

  private static boolean hasExperts(Row row) {
    return row.find("experts").isPresent();
  }

  private static boolean sharesSequence(Row row) {
    return row.find("cp").map(cp -> cp.integer(1, 1 << 20) > 1).orElse(false);
  }
}
