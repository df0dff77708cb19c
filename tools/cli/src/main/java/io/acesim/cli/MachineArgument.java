package io.acesim.cli;

import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.scenario.Resolved;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A machine named on the command line, with overrides for the scenario around it. */
final class MachineArgument {
  @Option(
      names = "--machine",
      paramLabel = "NAME",
      description = "A bundled machine or a machine file (default: ${DEFAULT-VALUE}).")
  private String name = "ace-2021";

  @Mixin private Overrides overrides = new Overrides();

  Resolved resolved(FileGuard guard) {
    return ScenarioAccess.resolve(running("", "--machine", guard));
  }

  List<String> overriddenKeys() {
    return overrides.keys();
  }

  Chip chip() {
    return resolved(FileGuard.ANY_FILE).machine().chipOf(0);
  }

  /** A scenario of one operation, given as YAML, on this machine. */
  Scenario running(String operation, String blamed) {
    return running(operation, blamed, FileGuard.ANY_FILE);
  }

  Scenario running(String operation, String blamed, FileGuard guard) {
    return overrides.applyTo(
        ScenarioAccess.with(
            ScenarioAccess.with(
                Arguments.emptyScenario(guard),
                "machine.preset",
                new Node.Scalar(name, true, Origin.named("--machine"))),
            "workload.ops",
            YamlReader.parseValue("[" + operation + "]", Origin.named(blamed))));
  }
}
