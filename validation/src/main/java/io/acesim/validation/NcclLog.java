package io.acesim.validation;

import io.acesim.core.input.Origin;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what nccl-tests or rccl-tests prints, and takes its out-of-place times. */
final class NcclLog {
  private static final int LINE_LIMIT = 2000;
  private static final int ROW_LIMIT = 100_000;

  /** Each placement has a time, two bandwidths and a check. */
  private static final int RESULT_COLUMNS = 4;

  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*m");
  private static final Pattern LAUNCHER =
      Pattern.compile(
          "^(?:\\s*(?:\\d{4}-\\d\\d-\\d\\dT\\S+|[\\w.-]+:(?=\\s|#)|\\[[^\\]]*\\](?:<\\w+>)?:?)){1,4}");
  private static final Pattern DEBUG = Pattern.compile("(?<!\\S)\\S+:\\d+:\\d+ \\[\\d+\\] .*");
  private static final Pattern HEADER = Pattern.compile("#?\\s*size\\s+count\\s+type\\s.*algbw.*");
  private static final Pattern NAME =
      Pattern.compile("#\\s*Collective test starting:\\s*(\\w+?)(?:_perf\\w*)?\\s*");
  private static final Pattern RANK =
      Pattern.compile(
          "#\\s*Rank\\s+(\\d{1,9})(?:\\s+Group\\s+(\\d+))?\\s.*?\\son\\s+(\\S+)\\s+device\\s+\\d+\\s*(?:\\[[^\\]]*\\])?(.*)");
  private static final Pattern ROW =
      Pattern.compile("\\d{1,18}\\s+\\d{1,18}\\s+[a-z]\\w*(?:\\s.*)?");
  private static final Pattern WHOLE_ROW =
      Pattern.compile("\\d+ +\\d+ +[a-z]\\w* .* \\d+\\.\\d\\d +\\d+\\.\\d\\d .*");
  private static final Pattern NUMBER =
      Pattern.compile("\\d{1,15}(?:\\.\\d*)?(?:[eE]\\+?\\d{1,2})?");

  private final Origin file;
  private final List<LoggedRun> runs = new ArrayList<>(List.of(new LoggedRun()));
  private final List<Integer> unreadLines = new ArrayList<>();

  /** Settings not yet given to a run: they belong to that of the next row or footer. */
  private final NcclEnvironment environment = new NcclEnvironment();

  /** The start of a row that a debug line has cut short. */
  private List<String> pending = List.of();

  private int pendingLine;
  private int timeColumn = -1;
  private int rows;

  private NcclLog(Origin file) {
    this.file = file;
  }

  static boolean recognises(String text) {
    return text.lines()
        .map(NcclLog::cleaned)
        .anyMatch(line -> HEADER.matcher(line).matches() || WHOLE_ROW.matcher(line).matches());
  }

  /** Adds to {@code notes} whatever was left out. */
  static List<LoggedRun> read(String text, Origin file, List<String> notes) {
    var log = new NcclLog(file);
    int number = 0;
    for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
      String line = lines.next();
      log.environment.read(line);
      log.read(cleaned(line), ++number);
    }
    log.dropPending();
    if (!log.unreadLines.isEmpty()) {
      notes.add(
          "Rows that are cut short, or have no size or no time, were left out: %s, the first on line %s."
              .formatted(log.unreadLines.size(), log.unreadLines.get(0)));
    }
    return log.runs;
  }

  private static String cleaned(String line) {
    String plain =
        COLOUR.matcher(line.substring(0, Math.min(line.length(), LINE_LIMIT))).replaceAll("");
    return DEBUG.matcher(LAUNCHER.matcher(plain).replaceFirst("")).replaceFirst("").strip();
  }

  private void read(String line, int number) {
    Matcher name = NAME.matcher(line);
    Matcher rank = RANK.matcher(line);
    List<String> words = List.of(line.replaceFirst("^#\\s*", "").split("\\s+", -1));
    if (name.matches()) {
      described().collective = Optional.of(name.group(1));
    } else if (rank.matches()) {
      described()
          .addRank(
              Integer.parseInt(rank.group(1)),
              String.valueOf(rank.group(2)),
              rank.group(3),
              rank.group(4).strip());
    } else if (HEADER.matcher(line).matches()) {
      if (words.contains("cputime")) {
        throw file.atLine(number).error(LoggedRun.HOST_TIME);
      }
      described();
      timeColumn = words.indexOf("algbw") - 1;
    } else if (line.contains("Avg bus bandwidth")) {
      LoggedRun run = runs.get(runs.size() - 1);
      environment.moveTo(run.environment);
      run.ended = run.hasRows();
    } else if (ROW.matcher(line).matches()) {
      dropPending();
      pending = words;
      pendingLine = number;
      int column = timeColumn >= 0 ? timeColumn : words.size() - 2 * RESULT_COLUMNS;
      if (column >= 3 && words.size() >= column + RESULT_COLUMNS) {
        add(words.subList(column, words.size()));
      }
    } else if (!pending.isEmpty()
        && !line.startsWith("#")
        && words.size() >= RESULT_COLUMNS
        && NUMBER.matcher(words.get(0)).matches()) {
      add(words);
    }
  }

  /** The run that a line of description belongs to: a new one if the last has rows. */
  private LoggedRun described() {
    dropPending();
    if (runs.get(runs.size() - 1).hasRows()) {
      runs.add(new LoggedRun());
    }
    return runs.get(runs.size() - 1);
  }

  private void add(List<String> results) {
    long bytes = Long.parseLong(pending.get(0));
    if (bytes == 0
        || !results.subList(0, 3).stream().allMatch(NUMBER.asMatchPredicate())
        || Double.parseDouble(results.get(0)) == 0) {
      dropPending();
      return;
    } else if (++rows > ROW_LIMIT) {
      throw file.atLine(pendingLine).error("the log is over the limit of " + ROW_LIMIT + " rows.");
    }
    LoggedRun run = runs.get(runs.size() - 1);
    // A script may keep only a footer or a setting between the rows of two runs.
    if (run.ended || (!environment.isEmpty() && run.hasReached(bytes))) {
      run = run.again();
      runs.add(run);
    }
    environment.moveTo(run.environment);
    run.add(
        new LoggedRun.Size(
            file.atLine(pendingLine),
            bytes,
            Long.parseLong(pending.get(1)),
            pending.get(2),
            pending.size() > 3 ? pending.get(3) : "",
            results.get(0),
            Double.parseDouble(results.get(2))),
        results.get(3));
    pending = List.of();
  }

  private void dropPending() {
    if (!pending.isEmpty()) {
      unreadLines.add(pendingLine);
      pending = List.of();
    }
  }
}
