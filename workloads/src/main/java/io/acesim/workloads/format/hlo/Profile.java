package io.acesim.workloads.format.hlo;

import io.acesim.core.input.Csv;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.workloads.format.CharScanner;
import io.acesim.workloads.format.WorkloadFile;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A TPU profiler's table, with a row for each instruction that ran. */
record Profile(List<Row> rows) {
  private static final int MOST_ABOVE_HEADER = 5;
  private static final String TEXT = "HLO op";
  private static final String OCCURRENCES = "#Occurrences";
  private static final String SELF_TIME = "Avg. self time (us)";

  /**
   * One row.
   *
   * @param instruction empty where the profiler could not tell which it was
   * @param occurrences summed over the cores that were profiled
   */
  record Row(
      Optional<HloInstruction> instruction, double occurrences, double selfPs, Origin origin) {
    boolean communicates() {
      return instruction.filter(op -> ReplicaGroups.COMMUNICATES.contains(op.opcode())).isPresent();
    }
  }

  static boolean startsLikeOne(WorkloadFile file) {
    return !upToHeader(file).isEmpty();
  }

  /** The header and any title above it; empty if there is no header. */
  private static List<String> upToHeader(WorkloadFile file) {
    List<String> lines = file.headText().lines().limit(MOST_ABOVE_HEADER + 1).toList();
    return lines.subList(
        0,
        1
            + IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).contains(TEXT) && lines.get(i).contains(OCCURRENCES))
                .findFirst()
                .orElse(-1));
  }

  static Profile read(WorkloadFile file) {
    return file.once(Profile.class, () -> file.readText(text -> parse(text, file)));
  }

  Stream<HloInstruction> instructions() {
    return rows.stream().flatMap(row -> row.instruction().stream());
  }

  private static Profile parse(Reader text, WorkloadFile file) throws IOException {
    var rows = new ArrayList<Row>();
    List<String> head = upToHeader(file);
    int titles = Math.max(0, head.size() - 1);
    char separator =
        head.isEmpty()
            ? ','
            : (char)
                head.get(titles)
                    .chars()
                    .filter(mark -> ",;\t".indexOf(mark) >= 0)
                    .findFirst()
                    .orElse(',');
    var columns = new ArrayList<String>();
    Csv.read(
        text,
        separator,
        file.origin(),
        (cells, origin) -> {
          if (!columns.isEmpty()) {
            // A row holds an instruction and its operands.
            file.budget().take(2, origin);
            rows.add(row(columns, cells, origin));
          } else if (origin.line() > titles) {
            columns.addAll(cells);
          }
        });
    if (rows.isEmpty()) {
      throw file.origin().error("the profile has no rows.");
    }
    return new Profile(rows);
  }

  private static Row row(List<String> columns, List<String> cells, Origin origin) {
    if (cells.stream().skip(columns.size()).anyMatch(cell -> !cell.isEmpty())) {
      throw origin.error("the row has more cells than the header. Check its quotation marks.");
    }
    String text = cell(columns, cells, TEXT, origin).text();
    try {
      return new Row(
          text.isBlank()
              ? Optional.empty()
              : Optional.of(
                  Parser.loneInstruction(new CharScanner(new StringReader(text), origin))),
          new Field(OCCURRENCES, cell(columns, cells, OCCURRENCES, origin)).number(1, 1e15),
          1e6 * new Field(SELF_TIME, cell(columns, cells, SELF_TIME, origin)).number(0, 1e12),
          origin);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Node.Scalar cell(
      List<String> columns, List<String> cells, String column, Origin origin) {
    int place = columns.indexOf(column);
    if (place < 0 || place >= cells.size()) {
      throw origin.error("the row has no \"" + column + "\".");
    }
    return new Node.Scalar(cells.get(place), false, origin);
  }
}
