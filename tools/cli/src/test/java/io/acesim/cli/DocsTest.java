package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.key.Key;
import io.acesim.simulator.scenario.Keys;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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
    String page = Files.readString(ROOT.resolve("docs/keys.md"));
    var text = new StringBuilder(page.substring(0, page.indexOf("\n## ")));
    Keys.BUILT_IN.byPath().entrySet().stream()
        .collect(
            Collectors.groupingBy(
                key -> section(key.getKey()), LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (section, keys) -> {
              text.append("\n## " + (section.isEmpty() ? "Top level" : section));
              text.append(
                  "\n\n| Key | Meaning | Values | Default | Its source |\n|---|---|---|---|---|\n");
              for (Map.Entry<String, Key<?>> key : keys) {
                String name = key.getKey().substring(section.isEmpty() ? 0 : section.length() + 1);
                Key<?> own = key.getValue();
                String fallback = own.fallback().isEmpty() ? "" : "`" + own.fallback() + "`";
                text.append(
                    "| `%s` | %s | %s | %s | %s |\n"
                        .formatted(
                            name, own.description(), own.type().range(), fallback, own.source()));
              }
            });

    requireCurrent("docs/keys.md", text.toString());
  }

  @Test
  void theReferenceListsEveryCommand() throws IOException {
    assertThat(Files.readString(ROOT.resolve("docs/commands.md")))
        .contains(
            Main.parser("").getSubcommands().keySet().stream().map(name -> "| `" + name).toList());
  }

  @Test
  void everyLinkLeadsSomewhereAndTheReadmeLinksEveryPage() throws IOException {
    var pages = new ArrayList<Path>();
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
    }
    assertThat(Files.readString(ROOT.resolve("README.md")))
        .contains(pages.stream().map(page -> "(docs/" + page.getFileName()).toList());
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

  private static String section(String key) {
    List<String> parts = List.of(key.split("\\.", -1));
    return String.join(
        ".", parts.subList(0, Math.min(key.startsWith("machine.") ? 2 : 1, parts.size() - 1)));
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
