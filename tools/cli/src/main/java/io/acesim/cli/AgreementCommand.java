package io.acesim.cli;

import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.core.input.Origin;
import io.acesim.report.TextTable;
import io.acesim.validation.Agreement;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "agreement",
    description =
        "Run a fixed grid of scenarios at both fidelities, and show how far flow is from cycle. It takes a few minutes.")
final class AgreementCommand implements Runnable {
  @Mixin private Output output = new Output();
  @Mixin private Threads threads = new Threads();

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description = "Run only this preset's scenarios. May be repeated.")
  private List<String> machines = new ArrayList<>();

  @Override
  public void run() {
    List<Agreement.Case> grid = Agreement.grid();
    List<String> known = grid.stream().map(Agreement.Case::machine).distinct().toList();
    for (String machine : machines) {
      if (!known.contains(machine)) {
        throw Origin.named("--machine")
            .error("the grid has no \"%s\". %s".formatted(machine, Names.suggest(machine, known)));
      }
    }
    Agreement agreement =
        Agreement.run(
            grid.stream()
                .filter(each -> machines.isEmpty() || machines.contains(each.machine()))
                .toList(),
            scenarios -> threads.run(scenarios, output.err()));
    output.print(
        agreement::toData, () -> table(agreement.rows()) + "\n" + summary(agreement.rows()));
  }

  private static TextTable table(List<Agreement.Row> rows) {
    var table =
        new TextTable("lllrllrrrrrl")
            .row("", "", "", "", "", "", "time, us", "", "", "contention", "")
            .row(
                "machine",
                "endpoint",
                "collective",
                "size",
                "beside",
                "HBM",
                "flow",
                "cycle",
                "diff",
                "flow",
                "cycle");
    for (Agreement.Row row : rows) {
      Agreement.Case scenario = row.scenario();
      table.row(
          scenario.machine(),
          scenario.endpoint(),
          scenario.collective(),
          scenario.kind().isEmpty() ? "" : Units.formatBinaryBytes((double) scenario.bytes()),
          Names.of(scenario.beside()),
          scenario.arbitration(),
          micros(row.flow().seconds()),
          micros(row.cycle().seconds()),
          TextTable.percent(row.difference()),
          micros(row.flow().breakdown().totalContention()),
          micros(row.cycle().breakdown().totalContention()),
          row.holds() ? "" : "over");
    }
    return table;
  }

  private static TextTable summary(List<Agreement.Row> rows) {
    var table =
        new TextTable("rrrrrr")
            .row(
                "target",
                "rows",
                "within it",
                "mean diff",
                "worst diff",
                "worst contention diff, of the time");
    rows.stream()
        .collect(
            Collectors.groupingBy(
                row -> row.scenario().allowed(), TreeMap::new, Collectors.toList()))
        .forEach(
            (allowed, group) -> {
              var times =
                  group.stream().mapToDouble(row -> Math.abs(row.difference())).summaryStatistics();
              double contention =
                  group.stream()
                      .mapToDouble(
                          row ->
                              Math.abs(
                                      row.flow().breakdown().totalContention()
                                          - row.cycle().breakdown().totalContention())
                                  / row.cycle().seconds())
                      .max()
                      .orElseThrow();
              table.row(
                  TextTable.percent(allowed),
                  Integer.toString(group.size()),
                  Long.toString(group.stream().filter(Agreement.Row::holds).count()),
                  TextTable.percent(times.getAverage()),
                  TextTable.percent(times.getMax()),
                  TextTable.percent(contention));
            });
    return table;
  }

  private static String micros(double seconds) {
    return TextTable.fixed(seconds * 1e6, 1);
  }
}
