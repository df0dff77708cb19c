package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the docs to the product. With -Dacesim.update-docs it rewrites what has gone stale. */
class DocsTest {
  private static final Path ROOT = Path.of(System.getProperty("acesim.root"));
  private static final Pattern LINK =
      Pattern.compile("\\]\\((?!https?:)([^)#\\s]*)(?:#([^)]+))?\\)");

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/tutorial.md", "docs/profiling.md"})
  void theCommandsOfAPageRunAndPrintWhatItShows(String page, @TempDir Path folder)
      throws Exception {
    Transcript transcript = Transcript.of(ROOT.resolve(page));
    assertThat(transcript.commands()).isNotEmpty();
    Path launcher = folder.resolve("acesim");
    Files.writeString(
        launcher,
        "#!/bin/sh\nexec \"$JAVA\" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 io.acesim.cli.Main \"$@\"\n");
    assertThat(launcher.toFile().setExecutable(true)).isTrue();

    var outputs = new ArrayList<String>();
    for (Transcript.Command command : transcript.commands()) {
      outputs.add(run(command.script(), folder));
    }

    requireCurrent(page, transcript.with(outputs));
  }

  @Test
  void theReferenceListsEveryKey() throws IOException {
    requireCurrent("docs/keys.md", KeysPage.text());
  }

  @Test
  void theReferenceListsEveryCommand() throws IOException {
    String firstColumn =
        Files.readAllLines(ROOT.resolve("docs/commands.md")).stream()
            .filter(line -> line.startsWith("| `"))
            .map(line -> line.substring(0, line.indexOf(" | ")))
            .collect(Collectors.joining());
    for (String name : Main.parser("").getSubcommands().keySet()) {
      assertThat(firstColumn).containsPattern("`" + name + "[ `]");
    }
  }

  @Test
  void everyLinkLeadsSomewhereAndTheIndexLinksEveryPage() throws IOException {
    var pages = new ArrayList<Path>();
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    Path index = ROOT.resolve("docs/README.md");
    assertThat(Files.readString(index))
        .contains(
            pages.stream()
                .filter(page -> !page.equals(index))
                .map(page -> "(" + page.getFileName() + ")")
                .toList());
    pages.add(ROOT.resolve("README.md"));

    var broken = new ArrayList<String>();
    for (Path page : pages) {
      for (var link : LINK.matcher(Files.readString(page)).results().toList()) {
        Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(page.getFileName() + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.replaceAll("^#+ |[^\\p{L}\\d _-]", "")
                    .replace(' ', '-')
                    .toLowerCase(Locale.ROOT))
        .toList();
  }

  private static String run(String script, Path folder) throws Exception {
    Path errors = folder.resolve(".errors");
    var shell =
        new ProcessBuilder("bash", "-eo", "pipefail", "-c", script).directory(folder.toFile());
    shell.environment().put("PATH", folder + ":" + System.getenv("PATH"));
    shell.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
    shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process process = shell.redirectError(errors.toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as("%s%n%s", script, Files.readString(errors)).isZero();
    return output;
  }

  private static void requireCurrent(String page, String current) throws IOException {
    if (System.getProperty("acesim.update-docs") != null) {
      Files.writeString(ROOT.resolve(page), current);
    }
    assertThat(Files.readString(ROOT.resolve(page)))
        .as("%s is stale; -Dacesim.update-docs rewrites it", page)
        .isEqualTo(current);
  }
}
