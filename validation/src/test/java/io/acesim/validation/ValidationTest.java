package io.acesim.validation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.InputException;
import io.acesim.core.output.OutputFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValidationTest {
  /** Areas of rectangles; one of zero width is not modelled. */
  private static final class Rectangles implements TableKind {
    @Override
    public String name() {
      return "rectangles";
    }

    @Override
    public List<String> requiredColumns() {
      return List.of("W", "H", "colour");
    }

    @Override
    public List<Metric> figures() {
      return List.of(new Metric("area", "Area", row -> !row.text("colour").equals("grey"), 0.1));
    }

    @Override
    public Supplier<Prediction> read(Row row) {
      int width = row.get("W").integer(0, 99);
      int height = row.get("H").integer(0, 99);
      return () -> {
        if (height == 0) {
          throw new InputException("too flat.");
        }
        return width == 0
            ? new Prediction.Skipped("no width")
            : new Prediction.Values(Map.of("Area", width * height));
      };
    }
  }

  @TempDir Path folder;

  private Validation validate(String text) {
    Path file = folder.resolve("t.csv");
    OutputFiles.replace(file, text);
    return Validation.run(file, 2, List.of(new Rectangles()));
  }

  @Test
  void scoresOnlyRowsThatCountAndHaveResults() {
    Validation result =
        validate(
            "id,W,H,colour,Area\na,2,3,red,4\nb,3,3,red,12\nc,1,1,grey,9\nd,1,1,red,\ne,0,1,red,5\n");

    assertThat(result.scores()).containsExactly(new Score("area", "Area", 2, 0.375, 0.5, "a", 0.1));
    assertThat(result.scores().get(0).holds()).isFalse();
    assertThat(result.toData().get("rows"))
        .isEqualTo(
            List.of(
                Map.of("id", "a", "predicted", Map.of("Area", 6), "errors", Map.of("area", 0.5)),
                Map.of("id", "b", "predicted", Map.of("Area", 9), "errors", Map.of("area", -0.25)),
                Map.of("id", "c", "predicted", Map.of("Area", 1)),
                Map.of("id", "d", "predicted", Map.of("Area", 1)),
                Map.of("id", "e", "skipped", "no width")));
  }

  @Test
  void readsWhatSpreadsheetsSave() {
    Validation result =
        validate("\uFEFF\r\n w ;h;COLOUR;area;\r\n\r\n2; 3;\"a;\r\nb\";;\r\n;;;;\r\n4;5");

    assertThat(result.rows()).extracting(RowResult::id).containsExactly("line 4", "line 7");
    assertThat(result.rows().get(1).prediction())
        .isEqualTo(new Prediction.Values(Map.of("Area", 20)));
    assertThat(result.scores()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          W,H,colour/1,1,red//1,x,red | t.csv:4: H: expected a number
          W,H,colour/,1,red           | t.csv:2: W: expected one value
          W,H,colour,Area/1,1,red,big | t.csv:2: Area: expected a number
          W,H,colour/1,1,red,7        | t.csv:2: found 4 cells
          W,H,colour/1,1,"red         | t.csv:2: this is not valid CSV
          W,H,colour/1,0,red          | t.csv:2: too flat
          W,H,w/1,1,1                 | t.csv:1: the column "w" appears twice
          W,H/1,1                     | t.csv:1: this looks like the rectangles table, but lacks: colour
          a,b/1,1                     | t.csv:1: this header fits no known table. None has
          W,b/1,1                     | t.csv:1: this header fits no known table. The nearest, rectangles, also needs: H, colour.
          W,H,colour                  | t.csv: expected a header and at least one row
          """)
  void refusalsSayWhere(String lines, String message) {
    assertThatThrownBy(() -> validate(lines.replace('/', '\n')))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }
}
