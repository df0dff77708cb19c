package io.acesim.simulator.sampled;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.core.extension.Context;
import io.acesim.core.output.DiskCache;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.run.RunObserver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On a chip so small that cycle can run the whole step. */
class SampledTest {
  private static final String LAYERS =
      """
      [{id: layers, op: loop, count: 2, ops: [
        {id: deep, op: gemm, m: 512, n: 512, k: 4096, after_previous: [norm, grads]},
        {id: grads, op: all-reduce, size: 1 MiB, after_previous: [norm]},
        {id: norm, op: compute, flops: 0, bytes: 4 MB, after: [deep]}]}]""";

  private static final String PRODUCT = "{id: mm, op: gemm, m: 256, n: 256, k: 256}";

  private static Scenario tiny(String ops) {
    return Scenario.parse(
        """
        fidelity: sampled
        machine:
          compute: {units: 8}
          cache: {capacity: 512 KiB, slices: 4}
          hbm: {bandwidth: 225 GB/s, stacks: 1}
          endpoint: {kind: sm, sms: 2}
          fabric: {dimensions: [{topology: ring, size: 4, bandwidth: 12 GB/s, latency: 500 ns}]}
        collectives: {algorithm: ring}
        workload:
          ops: %s
        """
            .formatted(ops.replace('\n', ' ')));
  }

  /** With caches that no other test has filled. */
  private static Scenario apart(Scenario scenario) {
    return scenario.withPlugin(registry -> {});
  }

  private static Map<String, Object> withoutHost(Result result) {
    Map<String, Object> data = result.toData();
    data.remove("host");
    return data;
  }

  @ParameterizedTest
  @ValueSource(strings = {"{kind: sm, sms: 2}", "{kind: ace}"})
  void itAgreesWithCycle(String endpoint) {
    Scenario scenario = tiny(LAYERS).with("machine.endpoint", endpoint);
    Result sampled = scenario.run();
    Result cycle = scenario.with("fidelity", "cycle").run();

    // A window takes the mean over a kernel, of which the real collective meets only a part.
    double contention = cycle.breakdown().totalContention();
    assertThat(sampled.seconds()).isCloseTo(cycle.seconds(), withinPercentage(3));
    assertThat(sampled.breakdown().totalContention())
        .isCloseTo(contention, within(Math.max(0.15 * contention, 0.01 * cycle.seconds())));
    Sampling sampling = sampled.sampling().orElseThrow();
    assertThat(sampling.cycleShare()).isBetween(0.99, 1 + 1e-9);
    assertThat(sampling.situations()).anyMatch(each -> each.basis() == Sampling.Basis.WINDOWS);
    assertThat(sampled.notes()).isEmpty();
  }

  @Test
  void itSeesWhatOnlyCycleModels() {
    // Flow is told that HBM is twice as slow as it is.
    Scenario scenario =
        tiny("[{id: copy, op: compute, flops: 0, bytes: 12 MB}]")
            .with("machine.hbm.efficiency", "{stream: 0.45, mixed: 0.44}");
    Result sampled = scenario.run();
    double cycle = scenario.with("fidelity", "cycle").run().seconds();

    assertThat(scenario.with("fidelity", "flow").run().seconds()).isGreaterThan(1.5 * cycle);
    assertThat(sampled.seconds()).isCloseTo(cycle, withinPercentage(3));
    assertThat(sampled.utilisation().get("hbm").busiest()).isLessThanOrEqualTo(1 + 1e-9);
  }

  @Test
  void neitherThreadsNorEarlierRunsChangeTheResult() {
    Scenario scenario = tiny("[" + PRODUCT + ", {id: sum, op: all-reduce, size: 64 KiB}]");
    Scenario shared = apart(scenario);
    shared.with("machine.endpoint", "{kind: ace}").run();

    assertThat(withoutHost(shared.onThreads(3).run()))
        .isEqualTo(withoutHost(apart(scenario).run()));
  }

  @Test
  void aSecondEndpointReusesTheLoneKernels() {
    Scenario first =
        apart(tiny("[" + PRODUCT + ", {id: sum, op: all-reduce, size: 64 KiB, after: [mm]}]"));
    Context context = ScenarioAccess.resolve(first).context();

    first.run();
    assertThat(KnownWindows.of(context).size()).as("a kernel and a collective").isEqualTo(2);
    first.with("machine.endpoint", "{kind: ace}").run();
    assertThat(KnownWindows.of(context).size()).as("and that collective on ACE").isEqualTo(3);
  }

  @Test
  void loneKernelsOnDiskServeALaterProcessUnlessTheyAreDamaged(@TempDir Path folder)
      throws IOException {
    Supplier<Map<String, Object>> process =
        () -> {
          Scenario scenario = apart(tiny("[" + PRODUCT + "]"));
          ScenarioAccess.resolve(scenario)
              .context()
              .cache(
                  KnownWindows.class, () -> new KnownWindows(Optional.of(new DiskCache(folder))));
          return withoutHost(scenario.run());
        };
    Map<String, Object> first = process.get();
    assertThat(folder.toFile().list()).hasSize(1);
    Path file = folder.resolve(folder.toFile().list()[0]);
    String text = Files.readString(file);
    Files.setLastModifiedTime(file, FileTime.fromMillis(0));

    assertThat(process.get()).isEqualTo(first);
    assertThat(Files.getLastModifiedTime(file).toMillis())
        .as("not timed and written again")
        .isZero();
    Files.writeString(file, text.replace("\n", "\n9"));
    assertThat(process.get()).isEqualTo(first);
    assertThat(file).hasContent(text);
  }

  @Test
  void theBudgetGoesToWhatMattersMostAndTheRestIsSaidToBeFlow() {
    Scenario scenario =
        tiny(
            "[{id: all, op: loop, count: 90, ops: [{id: often, op: compute, time: 1 us}]},"
                + " {id: once, op: compute, time: 10 us, after: [all]}]");
    Result none = scenario.with("sampling.budget", "0 s").run();
    Sampling all = scenario.run().sampling().orElseThrow();
    Result some = scenario.with("sampling.budget", 0.75 * all.spentSeconds() + " s").run();

    assertThat(none.seconds()).isCloseTo(100e-6, within(1e-10));
    assertThat(none.sampling().orElseThrow().flowShare()).isCloseTo(1, within(1e-9));
    assertThat(all.flowShare()).isZero();
    assertThat(some.sampling().orElseThrow().flowShare()).isCloseTo(0.1, within(0.01));
    assertThat(some.notes())
        .anyMatch(
            note -> note.matches("\\d+\\.\\d% of the step rests on flow.*raise sampling.budget.*"));
  }

  @Test
  void aCollectiveThatCannotFoldIsTimedOnEachOfItsMembers() {
    Scenario scenario =
        tiny("[" + PRODUCT + ", {id: out, op: broadcast, size: 256 KiB}]")
            .with("collectives.algorithm", "auto");
    Result sampled = scenario.run();

    assertThat(sampled.sampling().orElseThrow().flowShare()).isLessThan(0.01);
    assertThat(sampled.seconds())
        .isCloseTo(scenario.with("fidelity", "cycle").run().seconds(), withinPercentage(3));
  }

  @Test
  void anIdealEndpointCostsKernelsNothing() {
    Result result = tiny(LAYERS).with("machine.endpoint", "{kind: ideal}").run();

    assertThat(result.breakdown().totalContention()).isZero();
  }

  @Test
  void kernelsSideBySideAreSaidToRestOnFlow() {
    Result result =
        tiny("[" + PRODUCT + ", {id: other, op: gemm, m: 256, n: 256, k: 256, stream: second}]")
            .run();

    assertThat(result.sampling().orElseThrow().flowShare()).isCloseTo(1, within(1e-6));
    assertThat(result.notes()).anyMatch(note -> note.contains("kernels run side by side"));
  }

  @Test
  void progressRisesWithEachWindow() {
    List<Double> shares = new ArrayList<>();
    ScenarioAccess.run(
        tiny("[" + PRODUCT + ", {id: sum, op: all-reduce, size: 64 KiB, after: [mm]}]"),
        new RunObserver() {
          @Override
          public void sampled(double shareDone) {
            shares.add(shareDone);
          }
        });

    assertThat(shares)
        .hasSize(2)
        .isSorted()
        .doesNotHaveDuplicates()
        .allMatch(share -> share > 0 && share < 1);
  }

  @Test
  void aBudgetAtAnotherFidelityIsRefused() {
    assertThatThrownBy(
            () -> tiny(LAYERS).with("fidelity", "flow").with("sampling.budget", "1 min").validate())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("only where fidelity is sampled");
  }
}
