package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
  @ParameterizedTest
  @CsvSource({
    "JAVA_TOOL_OPTIONS, -XX:+UseG1GC, G1",
    "JDK_JAVA_OPTIONS, -Xmx64m -XX:+UseParallelGC, Parallel",
    "_JAVA_OPTIONS, -XX:+UseParallelGC, Parallel",
    "ACESIM_JAVA_OPTS, -XX:+UseG1GC -Xmx64m, G1",
    "JDK_JAVA_OPTIONS, @options, Parallel",
    "ACESIM_JAVA_OPTS, -XX:VMOptionsFile=options, Parallel",
    "JAVA_TOOL_OPTIONS, -XX:+UseMaximumCompactionOnSystemGC -Duser=a@b, Serial"
  })
  void theUsersCollectorReplacesOurs(
      String variable, String options, String collector, @TempDir Path folder)
      throws IOException, InterruptedException {
    Files.writeString(folder.resolve("options"), "-XX:+UseParallelGC\n");
    assertThat(flags(folder, variable, options).lines())
        .filteredOn(line -> line.startsWith("-XX:"))
        .singleElement()
        .asString()
        .contains("-XX:+Use" + collector + "GC");
  }

  @Test
  void theMethodsThatItKeepsFromInliningExist(@TempDir Path folder) throws Exception {
    List<String> methods =
        Pattern.compile("dontinline,(\\S+)")
            .matcher(flags(folder, "ACESIM_JAVA_OPTS", ""))
            .results()
            .map(match -> match.group(1))
            .toList();

    assertThat(methods).isNotEmpty();
    for (String method : methods) {
      int colons = method.indexOf("::");
      assertThat(Class.forName(method.substring(0, colons)).getDeclaredMethods())
          .extracting(Method::getName)
          .contains(method.substring(colons + 2));
    }
  }

  private static String flags(Path folder, String variable, String options)
      throws IOException, InterruptedException {
    Path script = Path.of(System.getProperty("acesim.root"), "tools/cli/src/main/dist/bin/acesim");
    Path copy = Files.copy(script, Files.createDirectory(folder.resolve("bin")).resolve("acesim"));
    new JarOutputStream(Files.newOutputStream(folder.resolve("acesim-cli.jar")), new Manifest())
        .close();
    var launcher = new ProcessBuilder("bash", copy.toString());
    Map<String, String> environment = launcher.environment();
    environment.keySet().removeIf(name -> name.contains("JAVA_"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("ACESIM_CACHE", "");
    environment.put(variable, options);
    // Java stops at -version, so the jar may be empty.
    environment.merge("ACESIM_JAVA_OPTS", " -XX:+PrintCommandLineFlags -version", String::concat);

    Process java = launcher.directory(folder.toFile()).redirectErrorStream(true).start();
    String printed = new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

    assertThat(java.waitFor()).as(printed).isZero();
    return printed;
  }
}
