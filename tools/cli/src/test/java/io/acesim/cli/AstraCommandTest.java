package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.acesim.core.input.FileGuard;
import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AstraCommandTest {
  private static final String SYSTEM =
      "scheduling-policy: LIFO\r\nendpoint-delay: 7 preferred-dataset-splits:\t2\r\nall-reduce-implementation: ring\r\n";
  private static final String RING =
      "topology: [ Ring ]\nnpus_count: [ 4 ]\nbandwidth: [ 50.0 ] # GB/s\nlatency: [ 500 ]\n";
  private static final String MICRO = "MICRO\n1\nonly -1 0 NONE 0 0 NONE 0 0 ALLREDUCE 1048576 0\n";

  @TempDir Path folder;

  private Call astra(String workload, String system, String network, String... flags) {
    var args = new ArrayList<>(List.of("astra", "--json"));
    Map.of("workload", workload, "system", system, "network", network)
        .forEach(
            (name, text) -> {
              OutputFiles.replace(folder.resolve(name + ".txt"), text);
              args.add("--%s-configuration=%s".formatted(name, folder.resolve(name)));
            });
    args.addAll(List.of(flags));
    return Call.of(args.toArray());
  }

  private static double nanoseconds(Call call) {
    return 1e9 * Call.number(call.json().get("time_s"));
  }

  /** One of two splits on four ranks: six steps of an eighth of the buffer, with seven delays. */
  private static double splitNs(double bytesPerNs, double latencyNs) {
    return 7 * 7 + 6 * (latencyNs + 131072 / bytesPerNs);
  }

  @Test
  void flagsChangeWhatTheyShould() {
    double split = splitNs(50 * 1.073741824, 500);

    assertThat(nanoseconds(astra(MICRO, SYSTEM, RING))).isCloseTo(2 * split, within(0.1));
    assertThat(nanoseconds(astra(MICRO, SYSTEM, RING, "--num-passes", "3")))
        .isCloseTo(6 * split, within(0.1));
    assertThat(nanoseconds(astra(MICRO, SYSTEM, RING, "--num-queues-per-dim=2")))
        .isCloseTo(split, within(0.1));
    assertThat(nanoseconds(astra(MICRO, SYSTEM, RING, "--injection-scale=11")))
        .isCloseTo(2 * (split + 490), within(0.1));
  }

  @Test
  void aMessageOfVersionOneGetsAllItsLinks() {
    String network =
        """
        {"topology-name": "Hierarchical", "dimensions-count": 1, "topologies-per-dim": ["Switch"], "units-count": [9],
         "links-count": [2], "link-bandwidth": [25], "link-latency": [100], "nic-latency": [20], "router-latency": [5]}""";

    assertThat(nanoseconds(astra(MICRO, SYSTEM, network, "--units-count", "4")))
        .isCloseTo(2 * splitNs(50 * 1.073741824, 245), within(0.1));
  }

  @Test
  void garnetRingsRunBothWaysAtTheirWidth() {
    String network =
        """
        num-npus: 4 num-packages: 1 package-rows: 1 topology: Torus3D local-rings: 2 vertical-rings: 2 horizontal-rings: 2
        tile-link-width: 256 package-link-width: 8 local-link-latency: 90 package-link-latency: 200 router-latency: 1 vcs-per-vnet: 50""";
    Call call = astra(MICRO, SYSTEM, network);

    assertThat(nanoseconds(call)).isCloseTo(splitNs(32, 91), within(0.1));
    assertThat(call.err()).contains("network.txt:2: vcs-per-vnet is not honoured");
  }

  @Test
  void nothingContendsUnlessAsked() {
    String data =
        "DATA\n2\na -1 90000 NONE 0 90000 NONE 0 90000 NONE 0 1\nb -1 90000 NONE 0 90000 NONE 0 90000 ALLREDUCE 4000000 1\n";
    Function<Call, Double> lost =
        call ->
            call.json().get("breakdown_s").get("contention").entries().values().stream()
                .mapToDouble(Call::number)
                .sum();

    assertThat(lost.apply(astra(data, SYSTEM, RING))).isZero();
    assertThat(lost.apply(astra(data, SYSTEM, RING, "--contention"))).isPositive();
  }

  @Test
  void keysThatAreNotHonouredAreListedAndNoOthers() {
    Call call =
        astra(
            MICRO,
            SYSTEM
                + "model-shared-bus: 1\nG: 0.1\ng: 5\nendpoint-dely: 3\nboost-mode: 1\ninter-dimension-scheduling: themis\nintra-dimension-scheduling: FIFO\n",
            RING,
            "--run-name=x",
            "--rendezvous-protocol=false");

    assertThat(call.json().get("notes").items())
        .map(note -> note.text().replaceFirst(".*: (\\S+) is not honoured.*", "$1"))
        .containsExactly(
            "model-shared-bus",
            "G",
            "g",
            "endpoint-dely",
            "inter-dimension-scheduling",
            "run-name");
    assertThat(call.err())
        .contains("system.txt:7: endpoint-dely", "Did you mean \"endpoint-delay\"?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "splits:\t2 | splits: 0 | system.txt:2: preferred-dataset-splits: must be at least 1",
        ": ring | : ring_rign | system.txt:3: all-reduce-implementation: \"rign\" is not known",
        "LIFO | LIFO endpoint-delay: 1 | \"endpoint-delay\" is given twice",
        "LIFO | LIFO please | system.txt:1: expected \"key: value\"",
        "[ 500 ] | [ 500, 1 ] | network.txt:4: latency: expected one entry for each of 1 dimensions",
        "npus_count | npus | this is no ASTRA-sim network file"
      })
  void mistakesAreNamed(String right, String wrong, String message) {
    Call call = astra(MICRO, SYSTEM.replace(right, wrong), RING.replace(right, wrong));

    assertThat(call.status()).isEqualTo(Main.BAD_INPUT);
    assertThat(call.err()).contains(message);
  }

  @Test
  void everySampleFileRuns() throws IOException {
    Path samples = Path.of(System.getProperty("acesim.shared", ""), "samples/astra");
    assumeTrue(Files.isDirectory(samples));
    try (Stream<Path> files =
        Files.find(samples, 3, (file, unused) -> samples.relativize(file).getNameCount() == 3)) {
      assertThat(files.toList())
          .hasSize(14)
          .allSatisfy(
              file -> {
                boolean system = file.getParent().endsWith("system");
                Call call =
                    astra(
                        MICRO,
                        system ? TextFiles.read(file, FileGuard.ANY_FILE) : SYSTEM,
                        system ? RING : TextFiles.read(file, FileGuard.ANY_FILE));
                assertThat(nanoseconds(call)).isPositive();
                assertThat(call.err()).doesNotContain("is not known");
              });
    }
  }

  @Test
  void aRooflineSetsTheChipsRates() {
    String system = SYSTEM + "roofline-enabled: 1 peak-perf: 1000 local-mem-bw: 8000\n";
    String kernel = "ops: [{id: a, op: compute, pipe: vector, flops: %s, bytes: %s GB}]";

    assertThat(nanoseconds(astra(kernel.formatted("1e12", 1), system, RING)))
        .isCloseTo(1e6, within(1e3));
    assertThat(nanoseconds(astra(kernel.formatted("1e9", 16), system, RING)))
        .isCloseTo(2e6, within(1e3));
  }
}
