package io.acesim.workloads.format;

import io.acesim.workloads.Fixtures;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnknownContentTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "~// mine~{\"model_type\": \"llama\"}|w:2: JSON has no comments",
        "module @jit_f {~ func.func public @main()|w:2: this is MLIR",
        "rows,columns~1,2|w:1: the header \"rows,columns\"",
        "{\"layers\": 3}|w:1: no key here",
        "hello|w:1: no workload file starts with \"hello\""
      })
  void theCauseAndItsLineAreNamed(String text, String message) {
    Fixtures.assertRefused(
        Fixtures.written(folder.resolve("w"), text.replace('~', '\n')), "", 1, message);
  }
}
