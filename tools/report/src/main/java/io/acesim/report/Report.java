package io.acesim.report;

import io.acesim.core.input.Documents;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A page of sections, each with some text, figures and tables. */
public final class Report {
  /**
   * A part of a report. Its heading may be empty.
   *
   * @param subject the model and machine that it shows, if not the whole page's
   * @param caveats what undermines its figures
   */
  public record Section(
      String heading,
      String subject,
      List<String> paragraphs,
      List<String> caveats,
      List<Figure> figures,
      List<Listing> listings) {
    /** A section with no subject or caveats of its own. */
    public Section(
        String heading, List<String> paragraphs, List<Figure> figures, List<Listing> listings) {
      this(heading, "", paragraphs, List.of(), figures, listings);
    }

    private Map<String, Object> toData() {
      return Documents.map(
          "heading",
          heading,
          "subject",
          subject,
          "caveats",
          caveats,
          "paragraphs",
          paragraphs,
          "figures",
          figures.stream().map(Figure::toData).toList(),
          "listings",
          listings.stream().map(Listing::toData).toList());
    }
  }

  private Report() {}

  /**
   * A page that draws the sections. A script added to it finds {@code more} in its data, where
   * "subject" names the model and machine.
   */
  public static Page page(String title, List<Section> sections, Map<String, Object> more) {
    var data = new LinkedHashMap<>(more);
    data.put("sections", sections.stream().map(Section::toData).toList());
    return new Page(title, data).script(Report.class, "report.js");
  }

  /** A number for a page's data: as many digits as a chart can use, or empty text for a gap. */
  public static Object cell(double value) {
    return Double.isFinite(value)
        ? (Object) new BigDecimal(value, new MathContext(9)).doubleValue()
        : "";
  }
}
