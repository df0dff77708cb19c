package io.acesim.validation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * Predicts each machine's rows from a fit to its other rows. Every fit starts from the parameters'
 * typical values rather than the machine's own, which have already seen all the rows.
 */
final class CrossValidation {
  /** What is left out at a time. */
  enum Split {
    QUARTER("a quarter of the rows", ""),
    SOURCE("one source", "source"),
    RANKS("one rank count", "ranks");

    final String description;
    private final String column;

    Split(String description, String column) {
      this.description = description;
      this.column = column;
    }

    private String fold(List<Row> rows, int index) {
      return this == QUARTER
          ? Integer.toString(index % Calibration.FOLDS)
          : rows.get(index).text(column);
    }
  }

  private CrossValidation() {}

  /** A machine whose rows are all in one fold has nothing to be fitted to, and is not scored. */
  static Validation run(Measurements data, Split split, int threads) {
    TableKind kind = data.kind(Testbed.AS_GIVEN);
    var results = new ArrayList<RowResult>();
    for (String machine : data.machines()) {
      List<Row> rows =
          data.table().rows().stream().filter(row -> row.text("machine").equals(machine)).toList();
      var folds = new LinkedHashMap<String, List<Row>>();
      for (int index = 0; index < rows.size(); index++) {
        folds
            .computeIfAbsent(split.fold(rows, index), unused -> new ArrayList<>())
            .add(rows.get(index));
      }
      if (folds.size() > 1) {
        for (List<Row> out : folds.values()) {
          Testbed fitted =
              Calibration.afresh(
                  data.only(rows.stream().filter(row -> !out.contains(row)).toList()), threads);
          results.addAll(Validation.run(data.only(out), fitted, threads).rows());
        }
      }
    }
    return Validation.of(kind, results, List.of());
  }
}
