package io.acesim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeTraceTest {
  private static final int KERNELS = 333_334;

  @Test
  void aMillionEventsLoadInAGibibyte(@TempDir Path folder) throws Exception {
    Path file = folder.resolve("trace.json");
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("{\"traceEvents\": [");
      for (int i = 0; i < KERNELS; i++) {
        String start = "{\"ph\":\"X\",\"ts\":" + 30L * i + ",\"dur\":9,\"cat\":";
        out.write(i == 0 ? "\n" : ",\n");
        out.write(
            start
                + "\"cpu_op\",\"name\":\"aten::mm\",\"args\":{\"Input Dims\":[["
                + (1 + i % 999)
                + ",8],[8,8]],\"Input type\":[\"float\",\"float\"]}},");
        out.write(
            start
                + "\"cuda_runtime\",\"name\":\"cudaLaunchKernel\",\"args\":{\"correlation\":"
                + i
                + "}},");
        out.write(
            start
                + "\"kernel\",\"name\":\"ampere_sgemm_128x64_nn\",\"args\":{\"stream\":7,\"correlation\":"
                + i
                + "}}");
      }
      out.write("]}");
    }
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "inspect",
                file.toString())
            .redirectErrorStream(true)
            .start();
    assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
        .containsPattern("events +1,000,002")
        .containsPattern("device operations +333,334");
    assertThat(process.waitFor()).isZero();
  }
}
