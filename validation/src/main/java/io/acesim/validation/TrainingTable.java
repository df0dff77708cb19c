package io.acesim.validation;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Measured training steps of transformers. Rows that state {@code cp} are scored by their kind. */
record TrainingTable(Testbed testbed) implements TableKind {
  private static final String SOFTWARE = "software";

  @Override
  public String name() {
    return "measured-training";
  }

  @Override
  public List<String> requiredColumns() {
    return TrainingRow.REQUIRED_COLUMNS;
  }

  @Override
  public List<Metric> figures() {
    return List.of(
        new Metric(
            "training steps",
            TrainingRow.TIME,
            row -> row.find("cp").isEmpty() && !hasExperts(row),
            0.08),
        new Metric("dense steps", TrainingRow.TIME, row -> !hasExperts(row) && cp(row) == 1, 0.05),
        new Metric(
            "context-parallel steps",
            TrainingRow.TIME,
            row -> !hasExperts(row) && cp(row) > 1,
            0.08),
        new Metric("steps with experts", TrainingRow.TIME, TrainingTable::hasExperts, 0.12));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(FitParameter.MATRIX_ENERGY);
  }

  @Override
  public List<String> assumptions(Table table) {
    return table.rows().stream().allMatch(row -> row.find(SOFTWARE).isPresent())
        ? List.of()
        : List.of(
            "Rows that do not name their software are taken to be pytorch-2023 with ZeRO 2 or 3 (pytorch-compiled if they recompute by selective-op), megatron-2022 with unfused attention, and otherwise megatron with tp_overlap. Give the columns software and tp_overlap to say otherwise.");
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    return testbed.simulate(
        row, keys(row), scenario -> TrainingRow.timed(scenario, TrainingRow.TIME, 1));
  }

  Map<String, Object> keys(Row row) {
    var step = new TrainingRow(row);
    String software = row.find(SOFTWARE).map(Field::text).orElseGet(() -> usualSoftware(step));
    int chunks = software.equalsIgnoreCase("megatron") ? step.ringChunks() : 1;
    Map<String, Object> keys = Documents.map(SOFTWARE, software, "tp_chunks", chunks);
    if (row.text("comm_engine").equalsIgnoreCase("copy-engine")) {
      keys.put("via", Documents.map("dp", "dma"));
    }
    return step.keys(testbed, keys);
  }

  private static boolean hasExperts(Row row) {
    return row.find("experts").isPresent();
  }

  /** 0 where the row does not say. */
  private static int cp(Row row) {
    return row.find("cp").map(ranks -> ranks.integer(1, 1 << 20)).orElse(0);
  }

  private static String usualSoftware(TrainingRow step) {
    if (step.zero() >= 2) {
      return step.row().text("recompute").equalsIgnoreCase("selective-op")
          ? "pytorch-compiled"
          : "pytorch-2023";
    }
    return step.row().text("attention").equalsIgnoreCase("unfused") ? "megatron-2022" : "megatron";
  }
}
