package io.acesim.core.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelativePathsTest {
  @TempDir Path folder;

  @Test
  void pathsInValuesAndSentencesBecomeRelativeAndLabelsStay() {
    String file = folder.resolve("g.yaml").toString();
    Map<String, Object> data =
        Map.of("file", file, "notes", List.of("In " + file + ":3, skipped."), "description", file);

    assertThat(RelativePaths.in(data, folder.resolve("a/b")))
        .containsEntry("file", "../../g.yaml")
        .containsEntry("notes", List.of("In ../../g.yaml:3, skipped."))
        .containsEntry("description", file);
  }

  @Test
  void theWayOutOfALinkedFolderLeadsToTheFile() throws IOException {
    Path file = Files.writeString(folder.resolve("g.yaml"), "");
    Path target = Files.createDirectories(folder.resolve("scratch/deep"));
    Path out = Files.createSymbolicLink(folder.resolve("out"), target);

    assertThat(RelativePaths.of(file, out)).isEqualTo("../../g.yaml");
    assertThat(RelativePaths.absolute(out.resolve("../../g.yaml"))).isEqualTo(file.toRealPath());
  }

  @Test
  void onlyAFilesWholeNameIsRewrittenInASentence() throws IOException {
    Path file = Files.writeString(folder.resolve("g.yaml"), "");

    assertThat(RelativePaths.inSentence("%s:2 and %<s.gz".formatted(file), List.of(file), folder))
        .isEqualTo("g.yaml:2 and " + file + ".gz");
  }
}
