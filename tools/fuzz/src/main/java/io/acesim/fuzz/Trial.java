package io.acesim.fuzz;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Origin;
import io.acesim.core.output.Content;
import io.acesim.core.output.OutputFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * What Jazzer calls. An input's first byte chooses the target, which may accept the rest or refuse
 * it with a message. Anything else is a finding: it is saved, and the search goes on.
 */
public final class Trial {
  static final String FOLDER = "acesim.fuzz.folder";
  static final String TARGETS = "acesim.fuzz.targets";

  private static final Path OUT = Path.of(System.getProperty(FOLDER, ""));
  private static final Path WORK = OUT.resolve("work").toAbsolutePath().normalize();
  private static final List<String> CHOSEN =
      List.of(System.getProperty(TARGETS, "").split(",", -1));

  private Trial() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    Target target =
        data.length == 0
            ? null
            : Target.values()[Byte.toUnsignedInt(data[0]) % Target.values().length];
    if (target == null || !CHOSEN.contains(Names.of(target))) {
      return;
    }
    byte[] input = Arrays.copyOfRange(data, 1, data.length);
    try {
      target.read(input, WORK, Trial::requireWithinWork);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InputException | SimulationException refused) {
      // These are the right answers to a bad input.
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError fault) {
      save(target, input, fault);
    }
  }

  /** A mutated path must not lead a reader to the user's other files. */
  private static void requireWithinWork(Path file) {
    if (!file.toAbsolutePath().normalize().startsWith(WORK)) {
      throw Origin.of(file).error("is outside the fuzzer's folder.");
    }
  }

  /** Keeps the first input for each kind of fault and line of ours. */
  private static void save(Target target, byte[] input, Throwable fault) throws IOException {
    String place =
        Stream.of(fault.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith("io.acesim"))
            .map(frame -> frame.getFileName() + "-" + frame.getLineNumber())
            .findFirst()
            .orElse("unknown");
    Path file =
        OUT.resolve("findings")
            .resolve(Names.of(target) + "-" + fault.getClass().getSimpleName() + "-" + place);
    if (!Files.exists(file)) {
      Files.write(file, input);
      OutputFiles.replace(
          Path.of(file + ".trace"),
          Content.text(out -> fault.printStackTrace(new PrintWriter(out))));
    }
  }
}
