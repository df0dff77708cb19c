package io.acesim.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InfeasibleException;
import io.acesim.core.input.Documents;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BestLayoutTest {
  /** Its 117 million parameters take 2.1 GB with their gradients and Adam's state. */
  private static final String MODEL =
      """
      scenario:
        machine: {preset: dgx-h100, ranks: 2}
        workload: {model: transformer, layers: 2, hidden: 2048, heads: 16, vocab: 4096, seq: 128, global_batch: 2}
        plan: {simulations: 4, among: {recompute: none, tp_chunks: 1, cp: 1}}
      best_layout: true
      """;

  @TempDir Path folder;

  @Test
  void aMachineOnWhichTheWrittenLayoutDoesNotFitGetsAnother() {
    Summary summary =
        Fixtures.run(folder, MODEL + "vary: {machine.hbm.capacity: [100 MB, 1.6 GB]}");

    List<Row> rows = summary.findings().rows();
    assertThat(rows.get(0).failure().orElseThrow()).contains("no layout fits");
    assertThatThrownBy(summary.sweep().scenario(1)::run).isInstanceOf(InfeasibleException.class);
    assertThat(rows.get(1).number("memory_bytes")).isLessThan(1.6e9);
    assertThat(summary.sweep().scenario(rows.get(1)).run().seconds())
        .isEqualTo(rows.get(1).number(Row.TIME));
    assertThat(Fixtures.csv(folder.resolve("out"))).contains(rows.get(1).text(Row.LAYOUT));
  }

  @Test
  void aRefinementCarriesItsLayoutsToOtherMachines() throws IOException {
    var earlier =
        Outcome.decode(
            new Outcome(Outcome.Status.DONE, 0, "tp 2, dp 1", List.of(1.0), "", List.of("a note"))
                .encode());
    var pass = new Pass(true, Map.of(0, earlier));
    try (var out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      out.writeObject(pass);
    }

    Sweep sweep =
        Fixtures.sweep(
            folder, MODEL + "vary: {machine.endpoint.sms: [8]}\nsize: {}\nrefine: cycle");

    assertThat(Documents.yaml(pass.resolved(sweep, 0))).contains("fidelity: cycle", "  tp: 2");
  }

  @Test
  void aKeyThatTheSweepVariesIsHeldAndAResumedSweepKeepsItsLayouts() {
    String yaml = MODEL + "vary: {workload.tp: [1, 2]}";
    List<Row> rows = Fixtures.run(folder, yaml).findings().rows();
    Summary again = Fixtures.run(folder, yaml);

    assertThat(rows.get(0).text(Row.LAYOUT)).isNotEmpty().doesNotContain("tp 2");
    assertThat(rows.get(1).text(Row.LAYOUT)).startsWith("tp 2");
    assertThat(again.reused()).isEqualTo(2);
    assertThat(again.findings().rows()).isEqualTo(rows);
    assertThat(Fixtures.run(folder, yaml.replace("best_layout: true", "")).reused()).isZero();
  }
}
