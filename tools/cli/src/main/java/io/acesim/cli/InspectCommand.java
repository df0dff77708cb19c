package io.acesim.cli;

import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.core.input.FileGuard;
import io.acesim.report.TextTable;
import io.acesim.workloads.Standalone;
import io.acesim.workloads.graph.DeviceCounts;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "inspect",
    description =
        "Say what a workload file holds for its first rank: device operations, with loops counted out.",
    footer = {"", "Example: acesim inspect traces/llama.0.et"})
final class InspectCommand implements Runnable {
  @Mixin private WorkloadArgument workload = new WorkloadArgument();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    Standalone file = workload.read(/* toRun= */ false, output, FileGuard.ANY_FILE);
    var census = new DeviceCounts(file.graph(), 0);
    output.print(() -> data(file, census), () -> text(file, census));
  }

  /** The values that the workload trains; 0 if the file does not say. */
  private static long parameters(Standalone file) {
    return file.counts().get("parameters") instanceof Number count ? count.longValue() : 0;
  }

  private static Map<String, Object> data(Standalone file, DeviceCounts census) {
    var collectives = new LinkedHashMap<String, Object>();
    census
        .transfers()
        .forEach(
            (kind, sum) ->
                collectives.put(
                    kind, Documents.map("count", whole(sum.count()), "bytes", whole(sum.bytes()))));
    Map<String, Object> data = Documents.map("format", file.format(), "ranks", file.ranks());
    data.put("ops", whole(census.ops()));
    data.put("flops", whole(census.flops()));
    data.put("parameters", parameters(file));
    data.put("collectives", collectives);
    data.put("timed_compute_s", Time.seconds(census.timedPs()));
    data.put("in_file", file.counts());
    data.put("notes", file.graph().notes());
    return data;
  }

  private static String text(Standalone file, DeviceCounts census) {
    var table =
        new TextTable("lrr")
            .row("Format", file.format())
            .row("Ranks", grouped(file.ranks()))
            .row("");
    if (parameters(file) > 0) {
      table.row("Parameters", grouped(parameters(file))).row("");
    }
    table.row("On the first rank").row("  device operations", grouped(whole(census.ops())));
    if (census.flops() > 0) {
      table.row("  floating-point operations", String.format(Locale.ROOT, "%.4g", census.flops()));
    }
    if (census.timedPs() > 0) {
      table.row("  kernels known by duration", Units.formatSeconds(Time.seconds(census.timedPs())));
    }
    census
        .transfers()
        .forEach(
            (kind, sum) ->
                table.row(
                    "  " + kind, grouped(whole(sum.count())), Units.formatBytes(sum.bytes())));
    if (!file.counts().isEmpty()) {
      table.row("").row("In the file");
    }
    file.counts()
        .forEach((name, value) -> table.row("  " + name.replace('_', ' '), grouped(value)));
    return table.toString();
  }

  private static String grouped(Object value) {
    return value instanceof Long || value instanceof Integer
        ? String.format(Locale.ROOT, "%,d", ((Number) value).longValue())
        : value.toString();
  }

  /** A count as an integer, where one can hold it. */
  private static Number whole(double count) {
    if (count < 0x1p63) {
      return Math.round(count);
    }
    return count;
  }
}
