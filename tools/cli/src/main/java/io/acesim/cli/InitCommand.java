package io.acesim.cli;

import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.simulator.Catalog;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Write a commented scenario to start from.",
    footer = {"", "Example: acesim init ace-resnet50 mine.yaml"})
final class InitCommand implements Runnable {
  @Parameters(
      index = "0",
      paramLabel = "EXAMPLE",
      description = "A bundled example; `acesim list` names them.")
  private String example = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "FILE",
      description = "Where to write it (default: EXAMPLE.yaml), or - for standard output.")
  private @Nullable Path name;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder to write it in (default: this one).")
  private Path folder = Path.of("");

  @Mixin private Output output = new Output();
  @Mixin private Overwriting overwriting = new Overwriting();

  @Override
  public void run() {
    String text = Catalog.exampleText(example);
    if (name != null && name.toString().equals("-")) {
      output.print(() -> Documents.map("text", text), () -> text);
      return;
    }
    Path file = folder.resolve(name != null ? name : Path.of(example + ".yaml"));
    NewFiles.write(Map.of(file, Content.of(text)), overwriting.protection());
    output.print(() -> Documents.map("file", file.toString()), () -> "Wrote " + file + "\n");
  }
}
