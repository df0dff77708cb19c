package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {
  /** The launcher ignores a failure, which would then only make starts slower. */
  @Test
  void everyJobRuns(@TempDir Path folder) {
    assertThat(ClassArchive.runJobs(folder.resolve("new"))).isZero();
  }
}
