package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import io.acesim.core.extension.Context;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.PluginJars;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds the example project, and uses it as its reader would. */
class PluginTest {
  private static final Path EXAMPLE =
      Path.of(System.getProperty("acesim.root"), "examples/plugin/src/main");
  private static final long SIZE = 8 << 20;
  private static final String RING =
      """
      machine:
        endpoint: {kind: smart-nic}
        fabric: {efficiency: 1, dimensions: [{topology: ring, size: 4, bandwidth: 50 GB/s, latency: 1 ns}]}
      collectives: {algorithm: one-way-ring}
      workload: {ops: [{id: sum, op: all-reduce, size: 8 MiB}]}
      """;

  @TempDir static Path folder;
  private static Path jar;

  @BeforeAll
  static void build() {
    String classes = folder.resolve("classes").toString();
    jar = folder.resolve("my plugin.jar");
    tool(
        "javac",
        "-proc:none",
        "-d",
        classes,
        "-cp",
        System.getProperty("java.class.path"),
        EXAMPLE + "/java/com/example/MyPlugin.java",
        EXAMPLE + "/java/com/example/Main.java");
    tool("jar", "cf", jar.toString(), "-C", classes, ".", "-C", EXAMPLE + "/resources", ".");
  }

  @AfterEach
  void unload() {
    Context.DEFAULT.additions().clear();
  }

  private static void tool(String name, String... args) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, args))
        .isZero();
  }

  /** A jar is loaded once, so each test takes a copy. */
  private static Path fresh() throws IOException {
    return Files.copy(jar, Files.createTempDirectory(folder, "copy").resolve("plugin.jar"));
  }

  private static String command(int status, Object... args) {
    var text = new StringWriter();
    var out = new PrintWriter(text);
    int actual =
        Main.execute(out, out, Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
    assertThat(actual).as(text.toString()).isEqualTo(status);
    return text.toString();
  }

  @Test
  void aSeparateProgramRegistersAndRuns() throws Exception {
    try (var loader =
        new URLClassLoader(new URL[] {jar.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("com.example.Main")
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    }
    assertThat(Catalog.endpoints()).containsKey("smart-nic");
    assertThat(Catalog.algorithms()).containsKey("one-way-ring");
  }

  @ParameterizedTest
  @ValueSource(strings = {"flow", "cycle"})
  void theLinksOrTheAdderSetThePace(String fidelity) throws IOException {
    PluginJars.load(fresh());
    Scenario ring = Scenario.parse(RING).with("fidelity", fidelity);
    Result result = ring.run();
    // Each rank sends 2 (n - 1) / n of the buffer over one link, and adds half as much.
    assertThat(result.seconds()).isBetween(1.5 * SIZE / 50e9, 1.03 * 1.5 * SIZE / 50e9);
    assertThat(result.bytesPerRank().hbmCommunicationRead()).isCloseTo(SIZE, within(1.0));
    assertThat(result.counters())
        .containsEntry("smart-nic.adder_bytes", 0.75 * SIZE)
        .containsEntry("one-way-ring.steps", 6.0);
    assertThat(ring.with("machine.endpoint.smart-nic.adder", "5 GB/s").run().seconds())
        .isBetween(0.75 * SIZE / 5e9, 1.03 * 0.75 * SIZE / 5e9);
  }

  @Test
  void anArbiterDecidesWhoWaits() throws IOException {
    PluginJars.load(fresh());
    Scenario busy =
        Scenario.parse(
            """
        machine: {hbm: {arbitration: deadline}, endpoint: {kind: ace}}
        fidelity: cycle
        workload: {ops: [{id: work, op: compute, bytes: 48 MiB}, {id: sum, op: all-reduce, size: 1 MiB}]}
        """);
    Result prompt = busy.with("machine.hbm.deadline.patience", "0 ns").run();
    Result patient = busy.with("machine.hbm.deadline.patience", "1 s").run();
    assertThat(prompt.counters().get("deadline.overdue")).isPositive();
    assertThat(patient.counters()).containsEntry("deadline.overdue", 0.0);
    assertThat(patient.collectives().get("all-reduce").seconds())
        .isGreaterThan(1.2 * prompt.collectives().get("all-reduce").seconds());
    assertThat(busy.with("fidelity", "flow").run().notes())
        .anyMatch(note -> note.contains("deadline"));
  }

  @Test
  void commandsKnowItsNamesAndKeys() throws IOException {
    Path plugin = fresh();
    Path scenario = Files.writeString(folder.resolve("ring.yaml"), RING);
    assertThat(command(0, "list", "--plugin", plugin))
        .contains("smart-nic", "one-way-ring", "deadline");
    assertThat(command(0, "explain", scenario, "--plugin", plugin))
        .contains("machine.endpoint.smart-nic.adder");
    assertThat(command(0, "--plugin", plugin, "run", scenario)).contains("smart-nic.adder_bytes");
    assertThat(command(0, "schema", "--plugin", plugin)).contains("patience");
    assertThat(
            command(
                2,
                "run",
                scenario,
                "--plugin",
                plugin,
                "--set",
                "machine.endpoint.smart-nic.ader=1 GB/s"))
        .contains("Did you mean \"adder\"");
    assertThat(
            command(
                2,
                "run",
                scenario,
                "--plugin",
                plugin,
                "--set",
                "machine.endpoint.smart-nic.adder=400"))
        .contains("smart-nic.adder", "unit");
    assertThat(command(2, "list", "--plugin", fresh())).contains("plugin.jar", "is taken");
    assertThat(command(2, "list", "--plugin", scenario))
        .contains("ring.yaml", "cannot be read as a jar");
  }

  @Test
  void aWrongAlgorithmIsRefused() {
    Catalog.register(
        registry ->
            registry.algorithm(
                "lossy",
                "forgets most of it",
                keys -> (kind, members, root, plan) -> plan.add(0, 0, 1, 0)));
    assertThatThrownBy(
            () -> Scenario.load("ace-resnet50").with("collectives.algorithm", "lossy").validate())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("lossy cannot run all-reduce on 64 ranks: member 0 ends with");
  }
}
