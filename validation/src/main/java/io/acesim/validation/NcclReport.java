package io.acesim.validation;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.acesim.core.input.Csv;
import io.acesim.core.input.Field;
import io.acesim.core.input.JsonReader;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the files that nccl-tests writes with {@code -J}, and rccl-tests with {@code -x}. */
final class NcclReport {
  private static final Pattern JSON =
      Pattern.compile("\"(out_of_place|busBw|minimum_bytes)\"\\s*:");
  private static final Pattern RCCL_CSV =
      Pattern.compile("(?i)\\s*+(numcycle, *)?collective,.*, *inplace, *time, *algbw, *busbw");

  /** The only bundled machine with RCCL. Its files name no GPU. */
  private static final String RCCL_MACHINE = "mi300x";

  private final List<LoggedRun> runs = new ArrayList<>();
  private final Map<List<String>, LoggedRun> rcclRuns = new HashMap<>();

  private NcclReport() {}

  static boolean recognises(String text) {
    return JSON.matcher(text).find() || RCCL_CSV.matcher(text).lookingAt();
  }

  static List<LoggedRun> read(String text, Origin file) {
    var report = new NcclReport();
    try {
      if (JSON.matcher(text).find()) {
        report.json(text, file);
      } else {
        report.csv(text, file);
      }
    } catch (JsonProcessingException e) {
      throw JsonReader.error(e, file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return report.runs;
  }

  /** rccl-tests writes a list of rows, or formerly one row to a line. */
  private void json(String text, Origin file) throws IOException {
    try (JsonParser json = JsonReader.FACTORY.createParser(text)) {
      while (json.nextToken() != null) {
        var value = new Field("", JsonReader.value(json, file));
        for (Field each : value.node() instanceof Node.Sequence ? value.items() : List.of(value)) {
          if (each.find("results").or(() -> each.find("config")).isPresent()) {
            nccl(each);
          } else {
            var cells = new LinkedHashMap<String, Node>();
            each.mapping().entries().forEach((key, cell) -> cells.put(plain(key), cell));
            rccl(new Field("", new Node.Mapping(cells, each.node().origin())));
          }
        }
      }
    }
  }

  private void csv(String text, Origin file) throws IOException {
    var header = new ArrayList<String>();
    Csv.read(
        new StringReader(text),
        ',',
        file,
        (cells, origin) -> {
          if (cells.contains("busbw")) {
            header.clear();
            cells.forEach(cell -> header.add(cell.equals("collective") ? "name" : plain(cell)));
            return;
          } else if (cells.size() == header.size() + 1 && !header.contains("nodes")) {
            // With MPI, each row has a count of nodes that the header leaves out.
            header.add(header.indexOf("name") + 1, "nodes");
          }
          if (cells.size() != header.size()) {
            throw origin.error(
                "found %s cells under a header of %s.".formatted(cells.size(), header.size()));
          }
          var row = new LinkedHashMap<String, Node>();
          for (int i = 0; i < cells.size(); i++) {
            row.put(header.get(i), new Node.Scalar(cells.get(i), false, origin));
          }
          rccl(new Field("", new Node.Mapping(row, origin)));
        });
  }

  private void nccl(Field report) {
    var run = new LoggedRun();
    runs.add(run);
    run.collective =
        items(report, "args")
            .findFirst()
            .map(program -> program.text().replaceAll(".*/|_perf.*", ""))
            .filter(name -> !name.isEmpty());
    items(report, "env").forEach(variable -> run.environment.read(variable.text()));
    report.find("config").ifPresent(config -> addRanks(config, run));
    for (Field row : report.get("results").items()) {
      Field timed =
          row.find("out_of_place")
              .filter(found -> found.node() instanceof Node.Mapping)
              .orElseGet(() -> row.get("in_place"));
      if (timed.find("cpu_time").isPresent()) {
        throw timed.error(LoggedRun.HOST_TIME);
      }
      add(run, row, timed.get("time"), timed.get("bus_bw"), text(timed, "nwrong"));
    }
  }

  /** Only the first GPU of each process is listed. */
  private static void addRanks(Field config, LoggedRun run) {
    List<Field> devices = items(config, "devices").toList();
    int perProcess = count(config, "nthreads") * count(config, "ngpus");
    boolean firstOnly = devices.stream().allMatch(device -> rank(device) % perProcess == 0);
    for (Field device : devices) {
      for (int i = 0; i < (firstOnly ? perProcess : 1); i++) {
        run.addRank(
            rank(device) + i,
            text(device, "group"),
            text(device, "hostname"),
            text(device, "device_info"));
      }
    }
  }

  private void rccl(Field row) {
    if (text(row, "inplace").matches("1|true")) {
      return;
    }
    String name = row.get("name").text();
    int perProcess = count(row, "gpus") * count(row, "gpusperrank");
    int processes = row.find("ranks").map(n -> n.integer(1, CollectiveTable.RANK_LIMIT)).orElse(1);
    // "ranksPerNode" counts a communicator's processes, so only "nodes" can show several.
    int nodes = row.find("nodes").map(n -> n.integer(1, processes)).orElse(1);
    LoggedRun run =
        rcclRuns.computeIfAbsent(
            List.of(name, perProcess + " " + processes + " " + nodes),
            unused -> {
              var added = new LoggedRun();
              added.collective = Optional.of(name);
              added.usualMachine = Optional.of(RCCL_MACHINE);
              added.statedRanks = (int) Math.min(Integer.MAX_VALUE, (long) processes * perProcess);
              added.statedNodes = nodes;
              runs.add(added);
              return added;
            });
    add(run, row, row.get("time"), row.get("busbw"), text(row, "wrong"));
  }

  private static void add(LoggedRun run, Field row, Field time, Field bus, String wrong) {
    long bytes = row.get("size").whole(0, 1L << 60);
    if (bytes > 0 && time.number(0, 1e15) > 0) {
      run.add(
          new LoggedRun.Size(
              row.node().origin(),
              bytes,
              row.find("count").map(count -> count.whole(0, 1L << 60)).orElse(0L),
              text(row, "type"),
              text(row, "redop"),
              time.text(),
              bus.number(0, 1e15)),
          wrong);
    }
  }

  private static Stream<Field> items(Field owner, String key) {
    return owner.find(key).stream().flatMap(list -> list.items().stream());
  }

  private static int rank(Field device) {
    return device.get("rank").integer(0, CollectiveTable.RANK_LIMIT);
  }

  private static int count(Field owner, String key) {
    return owner.find(key).map(count -> count.integer(1, 128)).orElse(1);
  }

  /** Empty if absent or null. */
  private static String text(Field owner, String key) {
    return owner.find(key).map(Field::node).orElse(null) instanceof Node.Scalar scalar
        ? scalar.text()
        : "";
  }

  private static String plain(String key) {
    return key.toLowerCase(Locale.ROOT).replace("#", "");
  }
}
