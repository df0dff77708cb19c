package io.acesim.cli;

import io.acesim.core.CollectiveKind;
import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import io.acesim.report.TextTable;
import io.acesim.simulator.ExplainedCollective;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.scenario.Resolved;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "collective",
    description = "Time one collective alone, over a range of sizes, in the style of nccl-tests.",
    footer = {"", "Example: acesim collective all-reduce 1KiB..1GiB --machine ace-2021"})
final class CollectiveCommand implements Runnable {
  @Parameters(
      index = "0",
      paramLabel = "KIND",
      description = "all-reduce, reduce-scatter, all-gather, all-to-all, broadcast or reduce.")
  private String kindName = "";

  @Parameters(
      index = "1",
      paramLabel = "SIZE[..SIZE]",
      description = "One rank's whole buffer, such as 64MiB, or a range such as 1KiB..1GiB.")
  private String range = "";

  @Option(
      names = "--factor",
      paramLabel = "N",
      description = "The step between sizes in a range (default: ${DEFAULT-VALUE}).")
  private int factor = 2;

  @Option(
      names = "--explain",
      description = "Also show the arithmetic of each time, and why its algorithm won.")
  private boolean explains;

  @Mixin private MachineArgument machine = new MachineArgument();
  @Mixin private Output output = new Output();
  @Mixin private Overwriting overwriting = new Overwriting();

  @Option(names = "--out", paramLabel = "DIR", description = "Also write DIR/result.json.")
  private @Nullable Path folder;

  @Mixin private Threads threads = new Threads();

  private record Row(
      long bytes,
      double seconds,
      double algorithmRate,
      double busRate,
      String algorithm,
      String limit) {}

  @Override
  public void run() {
    CollectiveKind kind = Arguments.field("KIND", kindName).choice(CollectiveKind.class);
    List<Long> sizes = sizes();
    machine.overriddenKeys().forEach(CollectiveCommand::requireSameCollective);
    List<Scenario> scenarios =
        sizes.stream()
            .map(
                size ->
                    machine.running(
                        "{id: %s, op: %<s, size: %s}".formatted(Names.of(kind), size),
                        "SIZE",
                        overwriting))
            .toList();
    Protection protection = overwriting.protection(() -> scenarios.forEach(Scenario::validate));
    Optional<OutputFiles> files =
        Optional.ofNullable(folder)
            .map(into -> OutputFiles.results(into, List.of(Runs.RESULT), protection));
    List<ExplainedCollective> explained =
        scenarios.stream()
            .filter(unused -> explains)
            .flatMap(each -> ExplainedCollective.of(each, 1).stream())
            .toList();
    List<Result> results = threads.run(scenarios, output.err());
    results.stream().flatMap(result -> result.notes().stream()).distinct().forEach(output::note);
    int ranks = results.get(0).ranks();
    var rows = new ArrayList<Row>();
    for (Result result : results) {
      long bytes = sizes.get(rows.size());
      double rate = result.seconds() == 0 ? 0 : bytes / result.seconds();
      rows.add(
          new Row(
              bytes,
              result.seconds(),
              rate,
              rate * busFactor(kind, ranks),
              result.collectives().values().stream()
                  .flatMap(sum -> sum.algorithms().stream())
                  .collect(Collectors.joining(", ")),
              result.collectiveLimit().orElse("")));
    }
    Map<String, Object> data =
        Documents.map(
            "schema",
            Resolved.SCHEMA,
            "kind",
            Names.of(kind),
            "ranks",
            ranks,
            "rows",
            rows.stream()
                .map(
                    row ->
                        Documents.map(
                            "bytes",
                            row.bytes(),
                            "time_s",
                            row.seconds(),
                            "algbw_Bps",
                            row.algorithmRate(),
                            "busbw_Bps",
                            row.busRate(),
                            "algorithm",
                            row.algorithm(),
                            "limit",
                            row.limit()))
                .toList());
    if (explains) {
      data.put("collectives", explained.stream().map(ExplainedCollective::toData).toList());
    }
    output.print(
        () -> data,
        () ->
            Names.of(kind)
                + " on "
                + ranks
                + " ranks\n\n"
                + table(rows)
                + (explains ? "\n" + CollectiveReport.text(explained) : ""));
    files.ifPresent(each -> each.write(Map.of(Runs.RESULT, Content.of(Documents.json(data)))));
  }

  /** The table's rates rest on the kind, the size and a group of all ranks. */
  private static void requireSameCollective(String key) {
    if (key.strip().startsWith("workload") && !key.matches(".*\\.(dtype|root|weights).*")) {
      throw new InputException(
          "--set "
              + key
              + ": KIND and SIZE give the workload, on all of machine.ranks. For another, write a scenario and use acesim run.");
    }
  }

  private List<Long> sizes() {
    String[] ends = range.split("\\.\\.", 2);
    long first = Arguments.field("SIZE", ends[0]).bytes();
    long last = Arguments.field("SIZE", ends[ends.length - 1]).bytes();
    if (last < first) {
      throw new InputException(
          "SIZE: the range " + range + " runs backwards. Give the smaller size first.");
    } else if (factor < 2) {
      throw new InputException("--factor: must be at least 2, found " + factor + ".");
    }
    var sizes = new ArrayList<Long>();
    for (long size = first;
        size < last;
        size = size > last / factor ? last : Math.max(1, size * factor)) {
      sizes.add(size);
    }
    sizes.add(last);
    return sizes;
  }

  /** The factor by which nccl-tests turns algorithm bandwidth into bus bandwidth. */
  private static double busFactor(CollectiveKind kind, int ranks) {
    return switch (kind) {
      case ALL_REDUCE -> 2.0 * (ranks - 1) / ranks;
      case REDUCE_SCATTER, ALL_GATHER, ALL_TO_ALL -> (ranks - 1.0) / ranks;
      case BROADCAST, REDUCE -> 1;
    };
  }

  private static TextTable table(List<Row> rows) {
    var table =
        new TextTable("rrrrll")
            .row("size", "time", "algbw", "busbw", "algorithm", "bound by")
            .row("(B)", "(us)", "(GB/s)", "(GB/s)");
    for (Row row : rows) {
      table.row(
          Long.toString(row.bytes()),
          TextTable.fixed(row.seconds() * 1e6, 2),
          TextTable.fixed(row.algorithmRate() / 1e9, 2),
          TextTable.fixed(row.busRate() / 1e9, 2),
          row.algorithm(),
          row.limit());
    }
    return table;
  }
}
