package io.acesim.cli;

import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;

/** Lets an argument be read as a scenario's value is, with errors that name it. */
final class Arguments {
  private Arguments() {}

  static Field field(String label, String text) {
    return field(label, text, FileGuard.MISSING);
  }

  /** One that may name a file. */
  static Field field(String label, String text, FileGuard guard) {
    return new Field("", new Node.Scalar(text, true, Origin.named(label)), guard);
  }

  /** A scenario without keys, for arguments to fill. */
  static Scenario emptyScenario(FileGuard guard) {
    return ScenarioAccess.guarded(Scenario.parse("{}"), guard);
  }
}
