package io.acesim.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.input.Documents;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;

class FigureTest {
  private static final Figure FIGURE =
      new Figure(
          Figure.Kind.LINE,
          "Time",
          new Figure.Axis(
              new Figure.Label("size", "B"), List.of("1 MB", "10 MB"), List.of(1e6, 1e7)),
          new Figure.Label("time_s", "s"),
          "variant",
          Map.of("ace", List.of(0.00123456789, Double.NaN)));

  @Test
  void becomesATableWithUnitsAndGaps() {
    assertThat(FIGURE.toListing().toText())
        .isEqualTo(
            """
            Time
            size        ace
            1 MB   1.235 ms
            10 MB         -
            """);
  }

  @Test
  void itsDataIsJsonThatABrowserAccepts() {
    assertThat(Documents.jsonLine(FIGURE.toData())).contains("\"values\":[0.00123456789,\"\"]");
  }

  @Test
  void closeValuesGetDigitsFromTheirSpread() {
    DoubleFunction<String> close = Listing.amounts(List.of(0.0200712, 0.02006, Double.NaN), "s");

    assertThat(List.of(close.apply(0.0200712), close.apply(0.02006), close.apply(Double.NaN)))
        .containsExactly("20.0712 ms", "20.0600 ms", "-");
    assertThat(Listing.amounts(List.of(0.0200712, 0.01), "s").apply(0.0200712))
        .isEqualTo("20.07 ms");
    assertThat(Listing.amounts(List.of(0.0200712), "s").apply(0.0200712)).isEqualTo("20.07 ms");
  }

  @Test
  void aTableMarksWhatIsOutsideTheConstraints() {
    var axis = new Figure.Axis(new Figure.Label("x", ""), List.of("a", "b"), List.of());
    var figure =
        new Figure(
            Figure.Kind.LINE,
            "t",
            axis,
            new Figure.Label("y", ""),
            "",
            Map.of("y", List.of(1.0, 2.0)),
            Map.of("y", List.of(1)));

    assertThat(figure.toListing().rows()).containsExactly(List.of("a", "1"), List.of("b", "* 2"));
    assertThat(figure.toListing().title()).contains("* outside the constraints");
  }
}
