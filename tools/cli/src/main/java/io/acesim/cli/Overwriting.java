package io.acesim.cli;

import io.acesim.core.InputException;
import io.acesim.core.input.FileGuard;
import io.acesim.core.output.Protection;
import io.acesim.simulator.PluginJars;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The {@code --force} option, and the inputs that a command must not replace even so. */
final class Overwriting implements FileGuard {
  @Option(
      names = "--force",
      description = "Replace files that acesim did not write. An input is never replaced.")
  private boolean force;

  private final Set<Path> inputs = Collections.synchronizedSet(new LinkedHashSet<>());

  boolean force() {
    return force;
  }

  /** Counts the file as an input. */
  @Override
  public void check(Path file) {
    inputs.add(file);
  }

  /** Those read so far, and the plugins. */
  List<Path> inputs() {
    inputs.addAll(PluginJars.loaded());
    return List.copyOf(inputs);
  }

  Protection protection() {
    return new Protection(force, this::inputs);
  }

  /** The same where {@code rest} opens, under this guard, inputs that are yet to be read. */
  Protection protection(Runnable rest) {
    return new Protection(
        force,
        () -> {
          try {
            rest.run();
          } catch (InputException e) {
            // The command meets the same fault, and reports it unless it can do without.
          }
          return inputs();
        });
  }
}
