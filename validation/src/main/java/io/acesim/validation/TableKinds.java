package io.acesim.validation;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The layouts of table that can be validated. */
final class TableKinds {
  private TableKinds() {}

  /** Every layout; those that hold measurements of a machine are simulated on {@code testbed}. */
  static List<TableKind> on(Testbed testbed) {
    return List.of(
        new HbmTable(),
        new NetworkTable(),
        new SystolicTable(),
        new AstraCollectiveTable(),
        new AstraTrainingTable(),
        new DispatchTable(testbed),
        new MemoryTable(testbed),
        new GemmTable(testbed),
        new AttentionTable(testbed),
        new CutProductTable(testbed),
        new CollectiveTable(testbed),
        new ContentionTable(testbed),
        new OverlapTable(testbed),
        new PowerTable(testbed),
        new InferenceTable(testbed),
        new TrainingTable(testbed));
  }

  /** The kind whose columns the table has; of several, the one that needs the most. */
  static TableKind recognise(Table table, List<TableKind> kinds) {
    Optional<TableKind> nearest =
        kinds.stream()
            .filter(
                kind ->
                    2 * table.missing(kind.requiredColumns()).size()
                        < kind.requiredColumns().size())
            .min(
                Comparator.comparingInt(
                        (TableKind kind) -> table.missing(kind.requiredColumns()).size())
                    .thenComparingInt(kind -> -kind.requiredColumns().size()));
    if (nearest.isEmpty()) {
      String hint =
          kinds.stream()
              .filter(kind -> shared(table, kind) > 0)
              .max(
                  Comparator.comparingInt((TableKind kind) -> shared(table, kind))
                      .thenComparingInt(kind -> -kind.requiredColumns().size()))
              .map(
                  kind ->
                      "The nearest, %s, also needs: %s."
                          .formatted(
                              kind.name(),
                              String.join(", ", table.missing(kind.requiredColumns()))))
              .orElse("None has any of its columns; docs/calibrating.md lists theirs.");
      throw table.headerOrigin().error("this header fits no known table. " + hint);
    }
    TableKind kind = nearest.get();
    List<String> missing = table.missing(kind.requiredColumns());
    if (!missing.isEmpty()) {
      throw table
          .headerOrigin()
          .error(
              "this looks like the "
                  + kind.name()
                  + " table, but lacks: "
                  + String.join(", ", missing)
                  + ".");
    }
    return kind;
  }

  private static int shared(Table table, TableKind kind) {
    return kind.requiredColumns().size() - table.missing(kind.requiredColumns()).size();
  }
}
