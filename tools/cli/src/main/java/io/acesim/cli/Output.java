package io.acesim.cli;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Documents;
import io.acesim.core.output.RelativePaths;
import io.acesim.report.TextTable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Where a command's answer goes: results to standard output, notes to standard error. */
final class Output {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(names = "--json", description = "Print JSON instead of text.")
  private boolean json;

  PrintWriter err() {
    return requireNonNull(command).commandLine().getErr();
  }

  /** Prints one form of the answer; the other is never made. */
  void print(Supplier<Object> data, Supplier<String> text) {
    PrintWriter out = requireNonNull(command).commandLine().getOut();
    out.print(json ? Documents.json(data.get()) : TextTable.printable(text.get()));
    out.flush();
  }

  /** The same for a result, whose JSON names files from the working folder. */
  void printResult(Supplier<Map<String, Object>> data, Supplier<String> text) {
    print(() -> RelativePaths.in(data.get(), Path.of("")), text);
  }

  void note(String text) {
    err().println("note: " + TextTable.printable(text));
  }
}
