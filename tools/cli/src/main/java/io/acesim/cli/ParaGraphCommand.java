package io.acesim.cli;

import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.report.TextTable;
import io.acesim.validation.ParaGraphStudy;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.paragraph.ParaGraph;
import io.acesim.workloads.paragraph.Translator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "paragraph",
    description = "Translate ParaGraph's graphs, or repeat its paper's choice of an all-reduce.",
    subcommands = {ParaGraphCommand.Translate.class, ParaGraphCommand.CaseStudy.class})
final class ParaGraphCommand {
  private ParaGraphCommand() {}

  @Command(
      name = "translate",
      description = "Write each processor's graph, with collectives lowered to sends and receives.",
      footer = {
        "",
        "Example: acesim paragraph translate graph.textproto ring.json lowered/graph.pb"
      })
  static final class Translate implements Runnable {
    @Parameters(index = "0", paramLabel = "GRAPH", description = "A graph, as text or binary.")
    private Path graph = Path.of("");

    @Parameters(
        index = "1",
        paramLabel = "CONFIG",
        description = "The translator's JSON configuration.")
    private Path configuration = Path.of("");

    @Parameters(
        index = "2",
        paramLabel = "OUT",
        description =
            "A name ending in .pb or .textproto. Each processor's number goes before the ending.")
    private Path out = Path.of("");

    @Mixin private Overwriting overwriting = new Overwriting();
    @Mixin private Output output = new Output();

    @Override
    public void run() {
      OutputFiles.nameOf(out);
      List<ParaGraph> lowered =
          new Translator(YamlReader.read(configuration, overwriting))
              .translate(ParaGraph.read(WorkloadFile.open(graph, overwriting), output::note));
      if (lowered.size() > 1) {
        RankFiles.requireNoneBeyond(out, lowered.size(), ".pb");
      }
      var planned = new LinkedHashMap<Path, Content>();
      for (ParaGraph each : lowered) {
        Path path = RankFiles.numbered(out, each.processor(), ".pb");
        planned.put(path, bytes -> each.write(bytes, path));
      }
      List<String> written = NewFiles.write(planned, overwriting.protection());
      output.print(() -> Documents.map("files", written), () -> NewFiles.summary(written));
    }
  }

  @Command(
      name = "study",
      description =
          "Compare all-reduces on a torus of TPU v3 cores, as the paper's first case study does.")
  static final class CaseStudy implements Runnable {
    @Option(
        names = "--side",
        paramLabel = "N",
        split = ",",
        defaultValue = "8",
        description =
            "The sides, from 5 to 12, of larger tori on which to find the crossover (default: 8).")
    private List<String> sides = new ArrayList<>();

    @Mixin private Output output = new Output();

    @Override
    public void run() {
      List<ParaGraphStudy.Times> rows =
          ParaGraphStudy.run(
              sides.stream()
                  .map(side -> Arguments.field("--side", side).integer(5, 12))
                  .distinct()
                  .toList());
      var table =
          new TextTable("llrrr").row("routers", "method", "10 kB", "10 MB", "beats SLE from");
      var data = new ArrayList<Map<String, Object>>();
      for (ParaGraphStudy.Times row : rows) {
        Optional<Double> crossover =
            rows.stream()
                .filter(
                    other ->
                        row.method() == ParaGraphStudy.Method.TORUS_ILE
                            && other.method() == ParaGraphStudy.Method.TORUS_SLE
                            && other.torus().equals(row.torus()))
                .map(other -> ParaGraphStudy.crossoverBytes(other, row))
                .findFirst();
        table.row(
            row.torus().name(),
            Names.of(row.method()),
            Units.formatSeconds(row.smallSeconds()),
            Units.formatSeconds(row.largeSeconds()),
            crossover.map(Units::formatBytes).orElse(""));
        Map<String, Object> entry =
            Documents.map(
                "routers",
                row.torus().name(),
                "method",
                Names.of(row.method()),
                "small_s",
                row.smallSeconds(),
                "large_s",
                row.largeSeconds());
        crossover.ifPresent(bytes -> entry.put("crossover_bytes", bytes));
        data.add(entry);
      }
      output.print(() -> Documents.map("rows", data), table::toString);
    }
  }
}
