package io.acesim.cli;

import io.acesim.report.TextTable;
import io.acesim.simulator.sampled.Sampling;
import java.util.List;

/** What a sampled result rests on, for a person. */
final class SamplingText {
  private static final int MOST_ROWS = 10;

  private SamplingText() {}

  static String of(Sampling sampling) {
    List<Sampling.Part> all = sampling.situations();
    var table =
        new TextTable("lrlrr")
            .row("Largest situations", "share", "rests on", "spread", "speed over flow");
    for (Sampling.Part each : all.subList(0, Math.min(MOST_ROWS, all.size()))) {
      table.row(
          "  " + each.name(),
          TextTable.percent(each.share()),
          basis(each),
          each.windows() > 1 ? TextTable.percent(each.spread()) : "-",
          each.basis().atCycle() ? TextTable.fixed(each.speed(), 3) : "-");
    }
    int more = all.size() - MOST_ROWS;
    return all.isEmpty()
        ? ""
        : "\n%s%s%s of the step rests on cycle, with a mean spread of %s, and %s on flow. That took %s s of a budget of %s s.\n"
            .formatted(
                table,
                more > 0 ? "  and " + more + " more; see --json\n" : "",
                TextTable.percent(sampling.cycleShare()),
                TextTable.percent(sampling.spread()),
                TextTable.percent(sampling.flowShare()),
                TextTable.fixed(sampling.spentSeconds(), 0),
                TextTable.fixed(sampling.budgetSeconds(), 0));
  }

  private static String basis(Sampling.Part part) {
    return switch (part.basis()) {
      case WHOLE -> part.windows() == 1 ? "a whole run" : part.windows() + " whole runs";
      case WINDOWS -> part.windows() + (part.settled() ? " windows" : " windows, unsettled");
      case FLOW, FLOW_ONLY -> "flow";
    };
  }
}
