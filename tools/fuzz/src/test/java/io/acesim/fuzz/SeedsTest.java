package io.acesim.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.FileGuard;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeedsTest {
  /** A seed that its reader refuses would leave the fuzzer with little beyond that refusal. */
  @Test
  void everyTargetAcceptsItsSeeds(@TempDir Path folder) throws IOException {
    Seeds.write(folder);
    var softly = new SoftAssertions();
    for (Target target : Target.values()) {
      assertThat(Seeds.of(target, folder))
          .isNotEmpty()
          .allSatisfy(
              seed ->
                  softly
                      .assertThatCode(
                          () -> target.read(Files.readAllBytes(seed), folder, FileGuard.ANY_FILE))
                      .as(seed.toString())
                      .doesNotThrowAnyException());
    }
    softly.assertAll();
  }
}
