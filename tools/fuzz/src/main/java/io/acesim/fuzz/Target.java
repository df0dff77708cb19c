package io.acesim.fuzz;

import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.core.output.Content;
import io.acesim.planner.PlanResult;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.astra.AstraSetup;
import io.acesim.sweep.Sweep;
import io.acesim.validation.LogHints;
import io.acesim.validation.Testbed;
import io.acesim.validation.Validation;
import io.acesim.workloads.Standalone;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.format.WorkloadWriter;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A reader, with what a command would go on to do with its result, as far as that is quick. */
enum Target {
  WORKLOAD,
  SCENARIO,
  MACHINE,
  SWEEP,
  MSCCL,
  ASTRA_SYSTEM,
  ASTRA_NETWORK,
  NCCL_LOG,
  TABLE,
  TRANSLATION,
  PLAN;

  /** Parts an input into the files of ranks 0, 1 and so on. */
  static final String NEXT_RANK = "<next rank>";

  private static final int MOST_RANKS = 4;
  private static final int MOST_RUN = 64;

  /** Returns if the input is accepted. {@code folder} holds the seeds, and may be written in. */
  void read(byte[] input, Path folder, FileGuard guard) throws IOException {
    // Some file systems wait for the disk when a file is overwritten.
    Path file = folder.resolve("input");
    Files.deleteIfExists(file);
    Files.write(file, input);
    switch (this) {
      case WORKLOAD -> workload(rankFiles(input, folder), guard);
      case SCENARIO -> {
        Scenario scenario =
            ScenarioAccess.of(YamlReader.read(file, guard)).with("machine.derive", "false");
        scenario.explain();
        scenario.variants();
      }
      case MACHINE ->
          ScenarioAccess.of(
                  yaml(
                      folder,
                      guard,
                      "{machine: {preset: input, derive: false}, workload: {ops: [{id: a, op: gemm, m: 512, n: 512, k: 512}, {id: b, op: all-reduce, size: 1 MiB}]}}"))
              .run()
              .toData();
      case SWEEP -> {
        Sweep sweep = Sweep.load(new Sweep.Source(file.toString(), List.of()), guard);
        sweep.scenario(sweep.size() - 1).resolved();
      }
      case MSCCL ->
          ScenarioAccess.of(
                  yaml(
                      folder,
                      guard,
                      "{machine: {fabric: {shape: 2}}, collectives: {msccl: [input]}, workload: {ops: [{id: a, op: all-reduce, size: 64 KiB}]}}"))
              .run();
      case ASTRA_SYSTEM -> astra(folder, "input", "astra-network/1.json", guard);
      case ASTRA_NETWORK -> astra(folder, "astra-system/1.txt", "input", guard);
      case NCCL_LOG ->
          Validation.run(
                  file, new Testbed(Optional.of("dgx-a100"), Map.of(), guard), LogHints.NONE, 1)
              .toData();
      case TABLE ->
          Validation.run(file, new Testbed(Optional.empty(), Map.of(), guard), LogHints.NONE, 1)
              .toData();
      case TRANSLATION ->
          ScenarioAccess.of(
                  yaml(
                      folder,
                      guard,
                      "{machine: {fabric: {shape: 4}}, workload: {file: workload/paragraph.textproto, translation: input}}"))
              .run();
      case PLAN -> {
        Scenario scenario =
            ScenarioAccess.of(YamlReader.read(file, guard))
                .with("machine", "{endpoint: {kind: sm}, fabric: {shape: 4}}");
        scenario.run();
        // Without a schedule there would be a search, which is slow and reads nothing more.
        if (YamlReader.read(file, guard)
            .find("plan")
            .flatMap(plan -> plan.find("schedule"))
            .isPresent()) {
          PlanResult.of(Planners.named("coconet"), Planners.search(scenario, 1)).toYaml();
        }
      }
    }
  }

  private static Field yaml(Path folder, FileGuard guard, String text) {
    return new Field("", YamlReader.parse(text, Origin.of(folder.resolve("fuzz.yaml"))), guard);
  }

  private static void astra(Path folder, String system, String network, FileGuard guard) {
    String flags =
        Documents.jsonLine(
            Map.of(
                "workload-configuration",
                folder.resolve("workload/astra.txt").toString(),
                "system-configuration",
                folder.resolve(system).toString(),
                "network-configuration",
                folder.resolve(network).toString()));
    AstraSetup.read(yaml(folder, guard, flags).mapping(), guard).scenario().validate();
  }

  private static Path rankFiles(byte[] input, Path folder) throws IOException {
    String[] parts = new String(input, StandardCharsets.ISO_8859_1).split(NEXT_RANK, MOST_RANKS);
    for (int rank = 0; rank < MOST_RANKS; rank++) {
      Path file = folder.resolve("rank." + rank + ".et");
      Files.deleteIfExists(file);
      if (rank < parts.length) {
        Files.writeString(file, parts[rank], StandardCharsets.ISO_8859_1);
      }
    }
    return folder.resolve("rank.0.et");
  }

  /** Inspects it and then, if it is small, runs it and converts it. */
  private static void workload(Path file, FileGuard guard) throws IOException {
    Node keys =
        YamlReader.parse(Documents.jsonLine(Map.of("file", file.toString())), Origin.named("fuzz"));
    Standalone read =
        Workloads.standalone(new Field("workload", keys, guard), List.of(), /* toRun= */ false);
    if (read.ranks() <= MOST_RUN && runs(read.graph().ops()) <= MOST_RUN) {
      ScenarioAccess.with(
              ScenarioAccess.guarded(
                  Scenario.parse("machine: {fabric: {shape: " + read.ranks() + "}}"), guard),
              "workload",
              keys)
          .run();
      // Writing is slow, so the file's length picks a writer, or more often none.
      for (WorkloadWriter writer :
          Workloads.writers().stream().skip(Files.size(file) % 16).limit(1).toList()) {
        for (Content content :
            writer
                .plan(read.graph(), read.ranks(), file.resolveSibling("converted"))
                .files()
                .values()) {
          content.writeTo(OutputStream.nullOutputStream());
        }
      }
    }
  }

  private static double runs(List<Op> ops) {
    return ops.stream()
        .mapToDouble(
            op ->
                op.work() instanceof Work.Loop loop
                    ? loop.count() * runs(loop.body())
                    : op.chunks())
        .sum();
  }

  String folderName() {
    return Names.of(this);
  }
}
