package io.acesim.validation;

import io.acesim.core.input.Documents;
import java.util.List;
import java.util.function.Supplier;

/**
 * Measured training steps of transformers. Where a row does not name its software, that follows
 * from the settings that it has.
 */
record TrainingTable(Testbed testbed) implements TableKind {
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
    return List.of(new Metric("training steps", TrainingRow.TIME, row -> true, 0.08));
  }

  @Override
  public List<FitParameter> fitParameters() {
    return List.of(FitParameter.MATRIX_ENERGY);
  }

  @Override
  public Supplier<Prediction> read(Row row) {
    var step = new TrainingRow(row);
    String software = row.text("software");
    if (software.isEmpty()) {
      software =
          step.zero() >= 2
              ? "pytorch"
              : row.text("attention").equalsIgnoreCase("unfused") ? "megatron-2022" : "megatron";
    }
    int chunks = software.equalsIgnoreCase("megatron") ? step.ringChunks() : 1;
    return step.simulate(testbed, Documents.map("software", software, "tp_chunks", chunks));
  }
}
