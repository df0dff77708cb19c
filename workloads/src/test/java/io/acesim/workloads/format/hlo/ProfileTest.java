package io.acesim.workloads.format.hlo;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.workloads.Fixtures;
import io.acesim.workloads.graph.DeviceCounts;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileTest {
  @TempDir Path folder;

  @Test
  void aProfileSavedByASpreadsheetKeepsItsLineNumbers() {
    String text =
        "A title\n\nHLO op;#Occurrences;Avg. self time (us)\n;;\n\"%a = f32[2,2] negate(f32[2,2] %b)\";1;";
    assertThat(
            new DeviceCounts(
                    Fixtures.survey(Fixtures.written(folder.resolve("a"), text + "3\n"), "")
                        .graph(),
                    0)
                .timedPs())
        .isEqualTo(3e6);
    Fixtures.assertRefused(
        Fixtures.written(folder.resolve("a"), text + "3,5\n"), "", 2, "a:5", "3,5");
  }
}
