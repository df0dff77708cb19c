package io.acesim.workloads.format;

import io.acesim.core.input.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What each column of a SCALE-Sim table holds.
 *
 * @param sizes those that every layer must fill
 */
record ScaleSimColumns(List<Column> order, List<Column> sizes) {
  /** Each with the headings it goes by, in lower case and without spaces or marks. */
  enum Column {
    NAME("name", "(layer|op)?(name|id)?"),
    M("M", "m"),
    N("N", "n"),
    K("K", "k"),
    HEIGHT("height", "(ifmap|input|in|i)?h(eight)?"),
    WIDTH("width", "(ifmap|input|in|i)?w(idth)?"),
    FILTER_HEIGHT("filter height", "(filter|kernel|f|k)h(eight)?|r"),
    FILTER_WIDTH("filter width", "(filter|kernel|f|k)w(idth)?|s"),
    CHANNELS("channels", "(num|ifmap|input|in)?channels?|c"),
    FILTERS("filters", "num(ber)?(of)?filters?|filters|(ofmap|output|out)channels?|f"),
    STRIDE("stride", "strides?(h|height|y)?|verticalstride"),
    STRIDE_ACROSS("horizontal stride", "strides?(w|width|x)|horizontalstride"),
    BATCH("batch", "batch(size)?|b"),
    PADDING("padding", "pad(ding)?"),
    SPARSITY("sparsity", "sparsity.*"),
    /** Changes a layer's work in a way that the format has no rule for, unless it is 1. */
    UNSUPPORTED("", "groups?|dilations?|count|repeats?"),
    OTHER("", ".*");

    final String label;
    private final Pattern headings;

    Column(String label, String headings) {
      this.label = label;
      this.headings = Pattern.compile(headings);
    }

    static Column headed(String heading) {
      String plain = heading.toLowerCase(Locale.ROOT).replaceAll("\\(.*?\\)|[^a-z0-9]", "");
      return plain.isEmpty()
          ? OTHER
          : Stream.of(values())
              .filter(column -> column.headings.matcher(plain).matches())
              .findFirst()
              .orElseThrow();
    }
  }

  static final List<Column> PRODUCT = List.of(Column.M, Column.N, Column.K);
  static final List<Column> CONVOLUTION =
      List.of(
          Column.HEIGHT,
          Column.WIDTH,
          Column.FILTER_HEIGHT,
          Column.FILTER_WIDTH,
          Column.CHANNELS,
          Column.FILTERS,
          Column.STRIDE);

  /** A name and then these sizes, as SCALE-Sim takes them. */
  static ScaleSimColumns usual(List<Column> sizes) {
    return new ScaleSimColumns(
        Stream.concat(Stream.of(Column.NAME), sizes.stream()).toList(), sizes);
  }

  /** The sizes that these cells are most of the headings of, if any. */
  static Optional<List<Column>> form(List<String> cells) {
    List<Column> named = cells.stream().map(Column::headed).toList();
    return Stream.of(CONVOLUTION, PRODUCT)
        .filter(sizes -> 2 * sizes.stream().filter(named::contains).count() > sizes.size())
        .findFirst();
  }

  /**
   * Columns go by their headings. Where one is missing, as in SCALE-Sim's own tables that say
   * "IFMAP Width" twice, the usual order serves if no other heading contradicts it.
   */
  static ScaleSimColumns of(List<String> header, List<Column> sizes, Origin origin) {
    var order = new ArrayList<>(header.stream().map(Column::headed).toList());
    if (sizes.equals(CONVOLUTION)) {
      // The usual letters for a convolution's batch and filters.
      Collections.replaceAll(order, Column.N, Column.BATCH);
      Collections.replaceAll(
          order, Column.K, order.contains(Column.FILTERS) ? Column.OTHER : Column.FILTERS);
    }
    Optional<Column> missing = sizes.stream().filter(size -> !order.contains(size)).findFirst();
    if (missing.isPresent()) {
      List<Column> given = List.copyOf(order);
      for (int i = 1; i <= sizes.size(); i++) {
        Column usual = sizes.get(i - 1);
        boolean open =
            i < given.size()
                && !given.contains(usual)
                && !header.get(i).isEmpty()
                && (given.get(i) == Column.OTHER || Collections.frequency(given, given.get(i)) > 1);
        if (open) {
          order.set(i, usual);
        } else if (i >= given.size() || given.get(i) != usual) {
          throw origin.error("the header has no column for " + missing.get().label + ".");
        }
      }
    }
    for (int i = 0; i < order.size(); i++) {
      Column column = order.get(i);
      if (!sizes.contains(column) && (PRODUCT.contains(column) || CONVOLUTION.contains(column))) {
        order.set(i, Column.OTHER);
      } else if (sizes.contains(column) && order.indexOf(column) != i) {
        throw origin.error("the header has two columns for " + column.label + ".");
      }
    }
    if (!order.contains(Column.NAME) && order.get(0) == Column.OTHER) {
      order.set(0, Column.NAME);
    }
    return new ScaleSimColumns(order, sizes);
  }

  /** Empty if the table or the row has no such cell. */
  String cell(List<String> row, Column column) {
    int place = order.indexOf(column);
    return place >= 0 && place < row.size() ? row.get(place) : "";
  }
}
