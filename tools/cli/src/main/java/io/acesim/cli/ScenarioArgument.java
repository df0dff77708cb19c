package io.acesim.cli;

import io.acesim.core.input.FileGuard;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A scenario named on the command line, with its overrides. */
final class ScenarioArgument {
  @Parameters(
      index = "0",
      paramLabel = "SCENARIO",
      description =
          "A scenario file, a saved result.json, or a bundled example such as ace-resnet50.")
  private String name = "";

  @Mixin private Overrides overrides = new Overrides();

  /** Without its folders, which are no business of whoever is sent a report. */
  String name() {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  Scenario load(FileGuard guard) {
    return overrides.applyTo(ScenarioAccess.load(Arguments.field("scenario", name, guard)));
  }

  List<String> overriddenKeys() {
    return overrides.keys();
  }
}
