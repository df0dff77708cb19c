package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.RelativePaths;
import io.acesim.report.TextTable;
import io.acesim.simulator.scenario.DerivedKeys;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.Trees;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "derive",
    description =
        "Measure, at the cycle fidelity, the HBM and network efficiencies that the flow fidelity uses, and write a machine file with them.",
    footer = {"", "Example: acesim derive --set machine.hbm.timings.tRFC=520 --out slow-refresh"})
final class DeriveCommand implements Runnable {
  @Mixin private MachineArgument machine = new MachineArgument();
  @Mixin private Output output = new Output();
  @Mixin private Overwriting overwriting = new Overwriting();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Write DIR/machine.yaml, for use as machine.preset.")
  private @Nullable Path folder;

  @Override
  public void run() {
    Resolved resolved = machine.resolved(overwriting);
    Field before = resolved.root().get("machine");
    Optional<OutputFiles> files =
        Optional.ofNullable(folder)
            .map(
                into ->
                    OutputFiles.results(into, List.of(MachineFile.NAME), overwriting.protection()));
    Node.Mapping after = resolved.measuredMachine();
    var derived = new LinkedHashMap<String, Object>();
    var table = new TextTable("lrr").row("key", "was", "derived");
    for (String key : DerivedKeys.NAMES) {
      derived.put("machine." + key, valueAt(after, key).plain());
      table.row(
          "machine." + key,
          valueAt(before.node(), key).plain().toString(),
          valueAt(after, key).plain().toString());
    }
    output.print(() -> derived, table::toString);
    if (files.isPresent()) {
      Path into = files.get().folder();
      Map<String, Object> document =
          MachineFile.document(
              resolved,
              after,
              DerivedKeys.NAMES,
              "derived from the cycle fidelity by acesim derive");
      String yaml = Documents.blockYaml(RelativePaths.in(document, into, overwriting.inputs()));
      files.get().write(Map.of(MachineFile.NAME, Content.of(yaml)));
      output.note(MachineFile.advice(into.resolve(MachineFile.NAME)));
    }
  }

  private static Node valueAt(Node tree, String key) {
    return Trees.find(tree, Trees.path(key, tree.origin())).orElseThrow();
  }
}
