package io.acesim.core.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFilesTest {
  private static final Protection FORCE = new Protection(true, List::of);

  @TempDir Path folder;

  private void write(Protection protection, String text, String... names) {
    var contents = new LinkedHashMap<String, Content>();
    List.of(names).forEach(name -> contents.put(name, Content.of(text)));
    OutputFiles.results(folder, List.of(names), protection).write(contents);
  }

  @Test
  void itsOwnFilesAreReplacedUntilSomeoneEditsThem() throws IOException {
    write(Protection.DEFAULT, "one", "machine.yaml");
    write(Protection.DEFAULT, "two", "machine.yaml");
    assertThat(folder.resolve("machine.yaml")).hasContent("two");

    Files.writeString(folder.resolve("machine.yaml"), "2wo");
    assertThatThrownBy(() -> write(Protection.DEFAULT, "three", "machine.yaml"))
        .hasMessageContainingAll("machine.yaml", "--force");
    assertThat(folder.resolve("machine.yaml")).hasContent("2wo");

    write(FORCE, "three", "machine.yaml");
    assertThat(folder.resolve("machine.yaml")).hasContent("three");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out/a", "out/../out/./a", "link", "hard", "linked-folder/a"})
  void anInputIsKnownUnderAnyNameAndForceDoesNotReplaceIt(String spelling) throws IOException {
    Path out = Files.createDirectory(folder.resolve("out"));
    Path file = Files.writeString(out.resolve("a"), "mine");
    Files.createSymbolicLink(folder.resolve("link"), file);
    Files.createLink(folder.resolve("hard"), file);
    Files.createSymbolicLink(folder.resolve("linked-folder"), out);
    var protection = new Protection(true, () -> List.of(folder.resolve(spelling)));

    assertThatThrownBy(() -> OutputFiles.results(out, List.of("a"), protection))
        .hasMessageContaining("would replace this input");
    assertThatThrownBy(
            () -> OutputFiles.results(out, List.of("a"), FORCE).protect(folder.resolve(spelling)))
        .hasMessageContaining("would replace this input");
  }

  @Test
  void aLinkIsTheUsersAndItsTargetIsNeverWritten() throws IOException {
    Path target = Files.writeString(folder.resolve("notes"), "mine");
    Files.createSymbolicLink(folder.resolve("a"), target);

    assertThatThrownBy(() -> write(Protection.DEFAULT, "new", "a")).hasMessageContaining("--force");
    write(FORCE, "new", "a");
    assertThat(target).hasContent("mine");
  }

  @Test
  void aFolderInTheWayIsRefusedBeforeAnythingIsWritten() throws IOException {
    Files.createDirectory(folder.resolve("b"));

    assertThatThrownBy(() -> write(FORCE, "new", "a", "b")).hasMessageContaining("is in the way");
    assertThat(folder.resolve("a")).doesNotExist();
  }

  @Test
  void aFileSavedDuringTheRunIsKept() throws IOException {
    OutputFiles files = OutputFiles.results(folder, List.of("a"), Protection.DEFAULT);
    Files.writeString(folder.resolve("a"), "mine");

    assertThatThrownBy(() -> files.write(Map.of("a", Content.of("new"))))
        .isInstanceOf(InputException.class);
    assertThat(folder.toFile().list()).containsExactly("a");
    assertThat(folder.resolve("a")).hasContent("mine");
  }

  @Test
  void aFailedWriteLeavesTheOldSetAndNothingElse() {
    write(Protection.DEFAULT, "old", "a", "b");
    var contents = new LinkedHashMap<String, Content>();
    contents.put("a", Content.of("new"));
    contents.put(
        "b",
        out -> {
          throw new IOException("No space left on device");
        });

    assertThatThrownBy(
            () ->
                OutputFiles.results(folder, List.of("a", "b"), Protection.DEFAULT).write(contents))
        .hasMessageContaining("b: cannot be written: No space left");
    assertThat(folder.resolve("a")).hasContent("old");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a", "b", Manifest.NAME);
  }

  @Test
  void theRestOfAReplacedSetGoesUnlessItIsAnInputOrEdited() throws IOException {
    write(Protection.DEFAULT, "old", "result.json", "trace.json", "links.csv", "report.html");
    Files.writeString(folder.resolve("links.csv"), "annotated");

    write(new Protection(false, () -> List.of(folder.resolve("trace.json"))), "new", "result.json");
    assertThat(folder.toFile().list())
        .containsExactlyInAnyOrder("result.json", "trace.json", "links.csv", Manifest.NAME);
  }

  @Test
  void anotherKindOfSetInTheFolderIsLeftAlone() {
    write(Protection.DEFAULT, "run", "result.json", "report.html");
    write(Protection.DEFAULT, "derived", "machine.yaml");
    write(Protection.DEFAULT, "derived again", "machine.yaml");

    assertThat(folder.resolve("report.html")).hasContent("run");
  }

  @Test
  void whatAKilledProcessStagedIsRemoved() throws IOException {
    Path abandoned = Files.writeString(folder.resolve(".a.acesim-999999999"), "half");

    write(Protection.DEFAULT, "new", "a");
    assertThat(abandoned).doesNotExist();
  }
}
