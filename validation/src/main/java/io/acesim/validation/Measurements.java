package io.acesim.validation;

import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A table or log that has been read, to be predicted any number of times.
 *
 * @param notes what was left out or inferred
 */
record Measurements(Table table, List<String> notes) {
  private static final String MACHINE = "machine";

  static Measurements read(Path file, Testbed testbed, LogHints hints) {
    return parse(TextFiles.read(file, testbed.guard()), Origin.of(file), testbed, hints);
  }

  /** Where a machine is given that some rows name, the others are left out. */
  static Measurements parse(String text, Origin origin, Testbed testbed, LogHints hints) {
    var notes = new ArrayList<String>();
    boolean isPrinted = NcclLog.recognises(text);
    boolean isLog = isPrinted || NcclReport.recognises(text);
    if (!isLog && !hints.equals(LogHints.NONE)) {
      throw origin.error(
          "--collective, --ranks and --ranks-per-node describe an nccl-tests log, and this is none.");
    }
    Table table =
        isLog
            ? LoggedRun.table(
                isPrinted ? NcclLog.read(text, origin, notes) : NcclReport.read(text, origin),
                origin,
                hints,
                testbed.machine(),
                notes)
            : table(text, origin, testbed, notes);
    List<Row> named =
        table.rows().stream()
            .filter(row -> testbed.machine().equals(Optional.of(row.text(MACHINE))))
            .toList();
    if (named.isEmpty() || named.size() == table.rows().size()) {
      return new Measurements(table, notes);
    }
    notes.add(
        "Only the %s rows of %s are used.".formatted(named.size(), named.get(0).text(MACHINE)));
    return new Measurements(table, notes).only(named);
  }

  private static Table table(String text, Origin origin, Testbed testbed, List<String> notes) {
    if (text.stripLeading().startsWith("{")) {
      throw origin.error(
          "this is JSON, but has neither the \"results\" of nccl-tests nor the rows of rccl-tests.");
    }
    Table table = Table.parse(text, origin);
    TableKind kind = TableKinds.recognise(table, TableKinds.on(testbed));
    notes.addAll(kind.assumptions(table));
    return ResultColumns.found(table, kind, notes);
  }

  Measurements only(List<Row> rows) {
    return new Measurements(new Table(table.headerOrigin(), table.columns(), rows), notes);
  }

  TableKind kind(Testbed testbed) {
    return TableKinds.recognise(table, TableKinds.on(testbed));
  }

  /** In the order of their first rows. */
  List<String> machines() {
    return table.rows().stream().map(row -> row.text(MACHINE)).distinct().toList();
  }
}
