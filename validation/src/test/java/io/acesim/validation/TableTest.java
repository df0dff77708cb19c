package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.input.Origin;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  private static Table table(String text) {
    return Table.parse(text, Origin.named("t.csv"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Results, March\n\nid,ranks,a,b,c,time_us\nx,8,,,,9.37\n",
        "Results,,,,,\n,,,,,\nid,ranks,a,b,c,Time (us)\nx,8,,,,9.37\n",
        "# Exported today\nID\tRanks\ta\tb\tc\tTime Us\nx\t8\t\t\t\t9.37\n",
        "sep=;\nid;ranks;a;b;c;time_us\nx;8;;;;9,37\n"
      })
  void aTableIsReadAsSpreadsheetsSaveIt(String text) {
    assertThat(table(text).rows())
        .singleElement()
        .extracting(Row::id, row -> row.text("ranks"), row -> row.text("time_us"))
        .containsExactly("x", "8", "9.37");
  }

  @Test
  void aMarkThatMaySeparateThousandsIsNeverGuessed() {
    Row row = table("id;ranks;bytes;time_us\nx;8;4,096;9.37\n").rows().get(0);
    assertThatThrownBy(row.get("bytes")::bytes).hasMessageContaining("4,096");
    assertThatThrownBy(() -> table("id;ranks;bytes;time_us\nx;8;4.096;9,37\n"))
        .hasMessageContainingAll("t.csv:2", "ambiguous");
  }

  private static Measurements gemm(String heading) {
    return Measurements.parse(
        "machine,dtype,m,n,k," + heading + "\ndgx-a100,bf16,8,8,8,4.25\n",
        Origin.named("t.csv"),
        Testbed.AS_GIVEN,
        LogHints.NONE);
  }

  @Test
  void aMeasuredTimeIsConvertedOrNamedButNeverDropped() {
    assertThat(gemm("Time (ms)").table().rows().get(0).text("time_us")).isEqualTo("4250");
    assertThatThrownBy(() -> gemm("latency_ms"))
        .hasMessageContainingAll("t.csv:1", "latency_ms", "time_us");
    assertThatThrownBy(() -> gemm("time")).hasMessageContaining("time_us");
    assertThat(gemm("tflops").notes()).anyMatch(note -> note.contains("nothing is compared"));
  }
}
