package io.acesim.telemetry.server;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Csv;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.sweep.RecordedSweep;
import io.acesim.sweep.Row;
import io.acesim.sweep.SweepRun;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a sweep's folder: {@code sweep.json} and the {@code results.csv} beside it. */
final class SavedSweep {

  private final Path file;
  private final Field record;

  private List<String> heading = List.of();

  /** Null until the heading has been read. */
  private @Nullable SweepTable rows;

  private @Nullable RecordedSweep recorded;

  private SavedSweep(Field path) {
    file = path.file();
    record = path.document();
    Resolved.requireSchema(record);
  }

  static SweepTable open(Field path) {
    return new SavedSweep(path).read();
  }

  private SweepTable read() {
    Path table = file.resolveSibling(SweepRun.RESULTS);
    record.guard().check(table);
    if (!Files.isRegularFile(table)) {
      throw Origin.of(table).error("is missing, so the sweep has no points to show.");
    }
    try (InputStream in = Files.newInputStream(table)) {
      Csv.read(TextFiles.reader(in), ',', Origin.of(table), this::add);
    } catch (IOException e) {
      throw Origin.of(table).error("cannot be read: " + TextFiles.reason(e) + ".");
    }
    if (rows == null) {
      throw Origin.of(table).error("is empty.");
    }
    return rows;
  }

  private void add(List<String> line, Origin origin) {
    if (rows == null) {
      if (!line.containsAll(List.of("point", Row.TIME))) {
        throw origin.error("has no points with a " + Row.TIME + " column.");
      }
      heading = line;
      recorded = new RecordedSweep(file, record, line);
      rows = new SweepTable(recorded);
      return;
    } else if (line.size() != heading.size()) {
      throw origin.error("has %s cells under %s columns.".formatted(line.size(), heading.size()));
    }
    var cells = new HashMap<String, String>();
    for (int i = 0; i < line.size(); i++) {
      cells.put(heading.get(i), line.get(i));
    }
    try {
      rows.add(requireNonNull(recorded).row(cells));
    } catch (NumberFormatException e) {
      throw origin.error("is not a row that a sweep wrote: " + e.getMessage());
    }
  }
}
