package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.TextFiles;
import io.acesim.core.output.OutputFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeasurementCommandsTest {
  @TempDir Path folder;

  @Test
  void aCalibratedMachineFileReproducesItsTable() {
    Path table = folder.resolve("mine.csv");
    OutputFiles.replace(
        table,
        """
        machine,ranks,collective,bytes,time_us
        dgx-h100,2,all_gather,1024,50
        dgx-h100,2,all_gather,2048,50
        dgx-h100,2,all_gather,4096,50
        """);
    Path machine = folder.resolve("machine.yaml");

    Field fit =
        Call.of("calibrate", table, "--fit", "machine.endpoint.launch", "--out", folder, "--json")
            .json();
    Field check =
        Call.of("validate", table, "--machine", machine, "--out", folder, "--json").json();

    assertThat(Call.number(fit.get("left_out").items().get(0).get("mean"))).isLessThan(0.02);
    assertThat(Call.number(check.get("errors").items().get(0).get("worst"))).isLessThan(0.02);
    assertThat(TextFiles.read(machine, FileGuard.ANY_FILE)).contains("fitted to mine.csv");
    assertThat(TextFiles.read(folder.resolve("report.html"), FileGuard.ANY_FILE))
        .contains("Predicted against reference");
  }

  @Test
  void accuracyRefusesAFolderWithoutLayerTablesAndWritesNothing() {
    Call call = Call.of("accuracy", "--layer-tables", folder, "--out", folder);

    assertThat(call.status()).isEqualTo(2);
    assertThat(call.err()).contains("Resnet50_DataParallel.txt is not in it");
    assertThat(folder.resolve("validation.md")).doesNotExist();
  }
}
