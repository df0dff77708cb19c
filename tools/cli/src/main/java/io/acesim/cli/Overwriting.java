package io.acesim.cli;

import io.acesim.core.InputException;
import io.acesim.core.input.FileGuard;
import io.acesim.core.output.OutputFiles;
import io.acesim.core.output.Protection;
import io.acesim.simulator.PluginJars;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The {@code --force} option, and the inputs that a command must not replace even so. */
final class Overwriting {
  @Option(
      names = "--force",
      description = "Replace files that acesim did not write. An input is never replaced.")
  private boolean force;

  private final Set<Path> inputs = new LinkedHashSet<>();

  boolean force() {
    return force;
  }

  /** Runs {@code work}, and counts the files that it names or opens as inputs. */
  <T> T reading(Supplier<T> work) {
    return FileGuard.during(inputs::add, work);
  }

  /** Runs {@code work}, which is refused as soon as it names one of the claimed {@code files}. */
  <T> T reading(OutputFiles files, Supplier<T> work) {
    return FileGuard.during(files::protect, () -> reading(work));
  }

  /** Those read so far, and the plugins. */
  List<Path> inputs() {
    inputs.addAll(PluginJars.loaded());
    return List.copyOf(inputs);
  }

  Protection protection() {
    return new Protection(force, this::inputs);
  }

  /** The same where {@code rest} opens inputs that the command has yet to read. */
  Protection protection(Runnable rest) {
    return new Protection(
        force,
        () -> {
          try {
            reading(
                () -> {
                  rest.run();
                  return inputs;
                });
          } catch (InputException e) {
            // The command meets the same fault, and reports it unless it can do without.
          }
          return inputs();
        });
  }
}
