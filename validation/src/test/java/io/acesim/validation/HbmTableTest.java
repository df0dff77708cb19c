package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.InputException;
import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HbmTableTest {
  private static final List<String> LINES =
      TextFiles.bundled(HbmTableTest.class, "hbm.csv").orElseThrow().lines().toList();

  @TempDir Path folder;

  private Validation validate(Stream<String> rows) {
    Path file = folder.resolve("hbm.csv");
    OutputFiles.replace(
        file, Stream.concat(Stream.of(LINES.get(0)), rows).collect(Collectors.joining("\n")));
    return Validation.run(file);
  }

  /** Every fifth row, to keep the build quick; {@code acesim validate} runs them all. */
  @Test
  void meanErrorsAreWithinTheirTargets() {
    Validation result =
        validate(
            IntStream.iterate(1, line -> line < LINES.size(), line -> line + 5)
                .mapToObj(LINES::get));

    assertThat(result.scores())
        .hasSize(2)
        .allMatch(Score::holds)
        .allMatch(score -> score.worstError() < score.allowedMeanError());
    assertThat(result.scores().stream().mapToInt(Score::rows).sum())
        .isEqualTo(result.rows().size());
  }

  @Test
  void predictsFromSettingsAloneAndSkipsWhatItCannotModel() {
    String settings =
        "a,dramsim3,HBM2-2000-legacy,rorabgbachco,open,off,64,256,sequential,64,1,,R,request,5,W,1";

    Validation result =
        validate(
            Stream.of(
                settings,
                settings.replace("HBM2-2000-legacy", "DDR4"),
                settings.replace("off,64", "off,32")));

    var values = (Prediction.Values) result.rows().get(0).prediction();
    assertThat(LINES.get(0).split(",")).containsAll(values.byColumn().keySet());
    assertThat(values.byColumn().get("total_GBps").doubleValue())
        .isCloseTo(0.06 * 256, withinPercentage(0.1));
    assertThat(result.rows().subList(1, 3))
        .allMatch(row -> row.prediction() instanceof Prediction.Skipped);
    assertThat(result.scores()).isEmpty();
  }

  @Test
  void aBadMixNamesItsCell() {
    assertThatThrownBy(() -> validate(Stream.of(LINES.get(1).replace(",R,", ",RX,"))))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("hbm.csv:2: rw_sequence: expected letters R and W");
  }
}
