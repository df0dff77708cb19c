package io.acesim.core.input;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;

/**
 * Reads CSV with line numbers, and writes CSV that a spreadsheet opens without running anything.
 */
public final class Csv {
  private static final CsvFactory FACTORY =
      CsvFactory.builder()
          .enable(CsvParser.Feature.TRIM_SPACES)
          .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
          .build();
  private static final CsvSchema RFC_4180 = CsvSchema.emptySchema().withLineSeparator("\r\n");
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+@-]");

  /** Some spreadsheets split or trim here, and what follows could then be a formula. */
  private static final Pattern ALSO_QUOTED = Pattern.compile("[;\\t]|^ | $");

  private Csv() {}

  /** Gives each row that is not blank to {@code rows}, with its cells stripped and its line. */
  public static void read(
      Reader text, char separator, Origin file, BiConsumer<List<String>, Origin> rows)
      throws IOException {
    Origin origin = file;
    try (CsvParser parser = FACTORY.createParser(text)) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      while (parser.nextToken() == JsonToken.START_ARRAY) {
        origin = file.atLine(parser.currentLocation().getLineNr());
        var cells = new ArrayList<String>();
        while (parser.nextToken() == JsonToken.VALUE_STRING) {
          cells.add(parser.getText().strip());
        }
        if (!cells.stream().allMatch(String::isEmpty)) {
          rows.accept(cells, origin);
        }
      }
    } catch (JsonProcessingException e) {
      throw origin.error("this is not valid CSV: " + e.getOriginalMessage());
    }
  }

  /**
   * One record with its line ending. A number stays a number, or is an empty cell if it is not
   * finite. Anything else is text, and gets an apostrophe first if it would be taken for a formula.
   */
  public static String line(List<?> cells) {
    var line = new StringWriter();
    try (CsvGenerator out = FACTORY.createGenerator(line)) {
      out.setSchema(RFC_4180);
      out.writeStartArray();
      for (Object cell : cells) {
        String text = cell instanceof Number number ? number(number) : inert(cell.toString());
        out.configure(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS, ALSO_QUOTED.matcher(text).find());
        out.writeString(text);
      }
      out.writeEndArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.toString();
  }

  private static String number(Number number) {
    if (number instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return Double.isFinite(number.doubleValue()) ? number.toString() : "";
  }

  private static String inert(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }
}
