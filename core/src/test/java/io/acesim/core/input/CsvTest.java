package io.acesim.core.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  @Test
  void quotesAsRfc4180Does() {
    assertThat(Csv.line(List.of("aaa", "b\"bb", "c,c", "d\nd", "")))
        .isEqualTo("aaa,\"b\"\"bb\",\"c,c\",\"d\nd\",\r\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-1", "@SUM(A1)", " =A1"})
  void textNeverStartsAFormula(String text) {
    assertThat(Csv.line(List.of(text))).isEqualTo("'" + text + "\r\n");
  }

  @Test
  void noOtherSeparatorCanSplitOffAFormula() {
    assertThat(Csv.line(List.of("a;=1", "b", "c\t=1", " d")))
        .isEqualTo("\"a;=1\",b,\"c\t=1\",\" d\"\r\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void aRowKnowsTheLineThatItStartsOn(String end) throws IOException {
    var rows = new ArrayList<String>();
    Csv.read(
        new StringReader("a; b~~;~\"c~d\";e~f".replace("~", end)),
        ';',
        Origin.named("t"),
        (cells, origin) -> rows.add(origin + " " + cells));
    assertThat(rows).containsExactly("t:1 [a, b]", "t:4 [c" + end + "d, e]", "t:6 [f]");
  }

  @Test
  void numbersStayNumbers() {
    assertThat(Csv.line(List.of(-1, -2.5e-7, new BigDecimal("1E+3"), Double.NaN, true)))
        .isEqualTo("-1,-2.5E-7,1000,,true\r\n");
  }
}
