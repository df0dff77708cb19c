package io.acesim.fuzz;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Origin;
import io.acesim.core.input.TextFiles;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.format.WorkloadWriter;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.paragraph.ParaGraph;
import io.acesim.workloads.paragraph.Translator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Sound inputs for the fuzzer to start from. */
final class Seeds {
  private Seeds() {}

  /** Writes them into a folder for each target. */
  static void write(Path folder) throws IOException {
    var texts =
        new Field(
            "",
            YamlReader.parse(
                TextFiles.bundled(Seeds.class, "seeds.yaml").orElseThrow(),
                Origin.named("seeds.yaml")));
    for (Target target : Target.values()) {
      Path own = Files.createDirectories(folder.resolve(target.folderName()));
      texts
          .get(target.folderName())
          .entries()
          .forEach((name, text) -> OutputFiles.replace(own.resolve(name), text.text()));
    }
    everyKey(folder);
    workloads(folder.resolve(Target.WORKLOAD.folderName()));
  }

  /** Machines and scenarios with their defaults written out. */
  private static void everyKey(Path folder) {
    for (String preset : List.of("ace-2021", "dgx-a100", "tpu-v3")) {
      Map<String, Object> all =
          Scenario.parse(
                  "{machine: {preset: " + preset + ", ranks: 4}, workload: {model: resnet50}}")
              .resolved();
      OutputFiles.replace(
          folder.resolve(Target.MACHINE.folderName()).resolve(preset + ".yaml"),
          Documents.yaml(requireNonNull(all.get("machine"))));
    }
    Path scenarios = folder.resolve(Target.SCENARIO.folderName());
    for (String name : List.of("transformer", "model")) {
      var all = new LinkedHashMap<>(Scenario.load(scenarios.resolve(name + ".yaml")).resolved());
      all.put("machine", Map.of("fabric", Map.of("shape", "2x4")));
      OutputFiles.replace(scenarios.resolve(name + "-resolved.yaml"), Documents.yaml(all));
    }
  }

  /** Binary files, made from the text ones. */
  private static void workloads(Path workloads) throws IOException {
    Path graph = workloads.resolve("graph.yaml");
    ParaGraph composite = ParaGraph.read(workloads.resolve("paragraph.textproto"), warning -> {});
    composite.write(workloads.resolve("paragraph.pb"));
    ranks(
        workloads.resolve("lowered.pb"),
        Translator.parse(
                "{collective: {all-reduce: {algorithm: dissemination}}, protocol: {sendrecv: {algorithm: push}}}")
            .translate(composite)
            .stream()
            .<Content>map(own -> out -> own.write(out, Path.of("binary")))
            .toList());
    Graph sample =
        Workloads.read(
            new Field(
                "", YamlReader.parse("file: graph.yaml", Origin.of(graph)), FileGuard.ANY_FILE),
            List.of(2));
    for (WorkloadWriter writer : Workloads.writers()) {
      Path written = workloads.resolve("written" + writer.extensions().get(0));
      ranks(written, List.copyOf(writer.plan(sample, 2, written).files().values()));
    }
    // Under another name, our attribute is ignored and the trace is read as anyone else's.
    Files.writeString(
        workloads.resolve("foreign.et"),
        Files.readString(workloads.resolve("written.et"), StandardCharsets.ISO_8859_1)
            .replace("acesim", "others"),
        StandardCharsets.ISO_8859_1);
    try (var out = new GZIPOutputStream(Files.newOutputStream(workloads.resolve("graph.gz")))) {
      Files.copy(graph, out);
    }
  }

  static List<Path> of(Target target, Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(target.folderName()))) {
      return files.sorted().toList();
    }
  }

  private static void ranks(Path file, List<Content> parts) {
    OutputFiles.replace(
        file,
        out -> {
          for (int rank = 0; rank < parts.size(); rank++) {
            out.write((rank == 0 ? "" : Target.NEXT_RANK).getBytes(StandardCharsets.ISO_8859_1));
            parts.get(rank).writeTo(out);
          }
        });
  }
}
