package io.acesim.cli;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.validation.LogHints;
import io.acesim.validation.Testbed;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A table or an nccl-tests log, with what the user says of it and of the machine. */
final class MeasurementArguments {
  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A CSV table, whose kind is found from its header, or an nccl-tests log.")
  private Path file = Path.of("");

  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description =
          "A bundled machine or a machine file, in place of what the rows name. If some name it, only they are used.")
  private @Nullable String machine;

  @Option(
      names = "--collective",
      paramLabel = "KIND",
      description = "A log's collective, such as all-gather, if it does not say.")
  private @Nullable String collective;

  @Option(
      names = "--ranks",
      paramLabel = "N",
      description = "A log's ranks, if its list is missing or cut.")
  private @Nullable String ranks;

  @Option(
      names = "--ranks-per-node",
      paramLabel = "N",
      description = "How many of them shared a node.")
  private @Nullable String ranksPerNode;

  @Mixin private Overrides overrides = new Overrides();

  Path file() {
    return file;
  }

  Testbed testbed(FileGuard guard) {
    var settings = new LinkedHashMap<String, Node>();
    overrides
        .parsed()
        .forEach(
            assignment ->
                settings.put(
                    assignment.key(),
                    YamlReader.parseValue(
                        assignment.value(), Origin.named("--set " + assignment.key()))));
    return new Testbed(Optional.ofNullable(machine), settings, guard);
  }

  /** Names the table, and opens the machine files that the command line leads to. */
  void visitFiles(FileGuard guard) {
    guard.check(file);
    Scenario scenario = Arguments.emptyScenario(guard);
    if (machine != null) {
      scenario =
          ScenarioAccess.with(
              scenario, "machine.preset", Arguments.field("--machine", machine).node());
    }
    ScenarioAccess.resolve(overrides.applyTo(scenario));
  }

  LogHints hints() {
    List<String> kinds =
        Stream.concat(Names.all(CollectiveKind.class).stream(), Stream.of("send-recv")).toList();
    return new LogHints(
        Optional.ofNullable(collective)
            .map(name -> Arguments.field("--collective", name.replace('_', '-')).choice(kinds)),
        count("--ranks", ranks),
        count("--ranks-per-node", ranksPerNode));
  }

  private static Optional<Integer> count(String option, @Nullable String text) {
    return Optional.ofNullable(text)
        .map(given -> Arguments.field(option, given).integer(1, Integer.MAX_VALUE));
  }
}
