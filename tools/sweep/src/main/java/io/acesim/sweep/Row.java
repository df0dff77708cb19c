package io.acesim.sweep;

import io.acesim.sweep.space.Column;
import java.util.Map;
import java.util.Optional;

/**
 * A finished point.
 *
 * @param point its number in the sweep, from 0
 * @param settings by column, as a person would type them; the variant, a sought value and a chosen
 *     layout too
 * @param figures by column, in the column's unit; none if it failed, and only its memory if it does
 *     not fit
 * @param failure why it has no time: it is infeasible, or it failed
 * @param limit what bounds its collectives when they run alone, in words; may be empty
 */
public record Row(
    int point,
    Map<String, String> settings,
    Map<String, Double> figures,
    String limit,
    Optional<String> failure) {
  public static final String TIME = "time_s";
  static final String SPEEDUP = "speedup";
  public static final String VARIANT = "variant";
  static final String LAYOUT = "layout";

  /** A figure of 1 or 0, which reads "true" or "false" as a cell. */
  public static final String FITS = "fits";

  /** A {@link Double} in SI units, or text, which is empty if the row has nothing there. */
  public Object cell(String column) {
    Double figure = figures.get(column);
    if (figure == null) {
      return Column.cell(text(column));
    }
    return column.equals(FITS) ? String.valueOf(figure != 0) : figure;
  }

  /** A setting as typed; empty if the row has none there. */
  public String text(String column) {
    return settings.getOrDefault(column, "");
  }

  /** Not a number if the cell is none. */
  public double number(String column) {
    Double figure = figures.get(column);
    if (figure != null) {
      return figure;
    }
    return cell(column) instanceof Double value ? value : Double.NaN;
  }
}
