package io.acesim.workloads.format;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Csv;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.format.ScaleSimColumns.Column;
import io.acesim.workloads.graph.DeviceCounts;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A SCALE-Sim topology table: layers that run one after another, on every rank. */
public final class ScaleSimTable implements WorkloadFormat {
  private static final int HEADER_LINES = 5;

  /** Any header, or none, will do above a row of the right length. */
  private static final Pattern ROW =
      Pattern.compile(
          "\\A(?:.*+\\R){0,4}?[^,\\n{\\[]*+,(?:(?: *+\\d++ *+,){7}|((?: *+\\d++ *+,){3} *+(?:\\R|\\z)))");

  private record Start(char separator, List<Column> sizes) {}

  private static final int SIDE_LIMIT = 1 << 24;
  private static final Key<Integer> BATCH =
      Key.count(
          "batch", 1, 1 << 20, "the inputs that each layer takes at once", "a table describes one");
  private static final Key<DataType> TYPE =
      new Key<>(
          "dtype",
          "fp16",
          "the type of every tensor",
          "a table has none",
          Types.choice(DataType.class));

  @Override
  public String name() {
    return "scalesim";
  }

  @Override
  public String description() {
    return "a SCALE-Sim topology table";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    return file.isText() && start(file).isPresent();
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(BATCH, TYPE);
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Start start = start(file).orElseThrow();
    var layers = new Layers(start.sizes(), BATCH.in(workload), TYPE.in(workload));
    return file.readText(text -> read(file, text, start.separator(), layers));
  }

  private static Graph read(WorkloadFile file, Reader text, char separator, Layers layers)
      throws IOException {
    Csv.read(
        text,
        separator,
        file.origin(),
        (cells, origin) -> {
          file.budget().take(1, origin);
          layers.add(cells, origin);
        });
    if (layers.list.ops().isEmpty()) {
      throw file.origin().error("the table has no layers.");
    }
    return new Graph(layers.list.ops(), false, layers.readerNotes.notes());
  }

  @Override
  public Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Graph graph = read(file, workload, dimensionSizes);
    return new Survey(
        graph,
        Documents.map(
            "layers",
            graph.ops().size(),
            "multiply_accumulates",
            Math.round(new DeviceCounts(graph, 0).flops() / 2)));
  }

  private static Optional<Start> start(WorkloadFile file) {
    for (String line : file.headText().lines().limit(HEADER_LINES).toList()) {
      for (char separator : ",;\t".toCharArray()) {
        Optional<List<Column>> sizes =
            line.contains("{")
                ? Optional.empty()
                : ScaleSimColumns.form(List.of(line.split(String.valueOf(separator), -1)));
        if (sizes.isPresent()) {
          return Optional.of(new Start(separator, sizes.get()));
        }
      }
    }
    Matcher row = ROW.matcher(file.headText());
    return row.lookingAt()
        ? Optional.of(
            new Start(
                ',', row.group(1) == null ? ScaleSimColumns.CONVOLUTION : ScaleSimColumns.PRODUCT))
        : Optional.empty();
  }

  private static final class Layers {
    final OpListBuilder list = new OpListBuilder();
    final ReaderNotes readerNotes = new ReaderNotes();
    private final int batch;
    private final DataType type;
    private final long[] sums;
    private ScaleSimColumns columns;
    private List<String> header = List.of();
    private List<String> previous = List.of();

    Layers(List<Column> sizes, int batch, DataType type) {
      this.columns = ScaleSimColumns.usual(sizes);
      this.sums = new long[sizes.size()];
      this.batch = batch;
      this.type = type;
    }

    void add(List<String> cells, Origin origin) {
      List<Column> wanted = columns.sizes();
      List<String> values = wanted.stream().map(size -> columns.cell(cells, size)).toList();
      boolean numbers = values.stream().anyMatch(cell -> cell.matches("[\\d.]+"));
      String name = columns.cell(cells, Column.NAME);
      if (!numbers && ScaleSimColumns.form(cells).equals(Optional.of(wanted))) {
        columns = ScaleSimColumns.of(cells, wanted, origin);
        header = cells;
      } else if (values.stream().allMatch(String::isBlank) || (previous.isEmpty() && !numbers)) {
        readerNotes.count("Lines without numbers are skipped", "line " + origin.line());
      } else if (isTotal(name, values)) {
        readerNotes.count("A row of totals is skipped", "line " + origin.line());
      } else if (values.contains("")) {
        throw origin.error(
            "the layer has %s numbers, but needs %s."
                .formatted(
                    values.stream().filter(cell -> !cell.isEmpty()).count(),
                    String.join(", ", wanted.stream().map(size -> size.label).toList())));
      } else {
        int[] sizes =
            IntStream.range(0, wanted.size())
                .map(i -> size(wanted.get(i).label, values.get(i), 1, origin))
                .toArray();
        Arrays.setAll(sums, i -> sums[i] + sizes[i]);
        var work =
            new Work.Compute(
                kernel(cells, sizes, origin), Work.Compute.DEFAULT_STREAM, Work.Compute.ALL_UNITS);
        previous = List.of(list.add(name, work, new Scope.All(), previous, origin));
      }
    }

    /** A layer may be called "sum", or nothing, so there the numbers decide. */
    private boolean isTotal(String name, List<String> values) {
      return name.matches("(?i)(grand |sub-?)?totals?:?")
          || (name.matches("(?i)(sum:?)?")
              && (!name.isEmpty() || list.ops().size() > 1)
              && IntStream.range(0, sums.length)
                  .allMatch(i -> List.of("", Long.toString(sums[i])).contains(values.get(i))));
    }

    private Kernel kernel(List<String> cells, int[] sizes, Origin origin) {
      String name = columns.cell(cells, Column.NAME);
      String sparsity = columns.cell(cells, Column.SPARSITY);
      String across = columns.cell(cells, Column.STRIDE_ACROSS);
      boolean products = columns.sizes().equals(ScaleSimColumns.PRODUCT);
      for (int i = 0; i < cells.size(); i++) {
        String cell = cells.get(i);
        String heading = i < header.size() ? header.get(i) : "";
        Column column = i < columns.order().size() ? columns.order().get(i) : Column.OTHER;
        if (column == Column.UNSUPPORTED && !cell.matches("1?")) {
          throw origin.error(
              "the column \"%s\" changes the layer's work, and SCALE-Sim's tables have no such column. Write its effect into the sizes and rows."
                  .formatted(heading));
        } else if (column != Column.OTHER || cell.isEmpty()) {
          continue;
        }
        // SCALE-Sim takes one more value after the sizes, which needs no heading.
        boolean next = heading.isEmpty() && i == sizes.length + 1;
        if (next && cell.matches("\\d+:\\d+")) {
          sparsity = cell;
        } else if (next && !products && cell.matches("\\d+")) {
          across = cell;
        } else if (!heading.isEmpty()) {
          readerNotes.count("Columns that are not read", heading);
        }
      }
      if (!sparsity.matches("(1:1)?")) {
        readerNotes.count("Sparse layers are costed as dense", name);
      }
      long inputs = (long) batch * optional(cells, Column.BATCH, 1, origin);
      if (inputs > SIDE_LIMIT) {
        throw origin.error("the batch is over the limit of 2^24.");
      } else if (products) {
        return new Kernel.Gemm(sizes[0] * inputs, sizes[1], sizes[2], 1, type);
      }
      int padding = optional(cells, Column.PADDING, 0, origin);
      sizes[0] += 2 * padding;
      sizes[1] += 2 * padding;
      return convolution(
          sizes,
          inputs,
          across.isEmpty() ? sizes[6] : size(Column.STRIDE_ACROSS.label, across, 1, origin),
          name.contains("DP"),
          origin);
    }

    private int optional(List<String> cells, Column column, int least, Origin origin) {
      String cell = columns.cell(cells, column);
      return cell.isEmpty() ? least : size(column.label, cell, least, origin);
    }

    private Kernel convolution(
        int[] sizes, long inputs, int strideAcross, boolean depthwise, Origin origin) {
      int rows = sizes[2];
      int across = sizes[3];
      int channels = sizes[4];
      int filters = sizes[5];
      int stride = sizes[6];
      if (rows > sizes[0] || across > sizes[1]) {
        throw origin.error("the filter is larger than the input.");
      }
      // SCALE-Sim rounds the output's sides up.
      int stepsDown = (int) Division.ceil(sizes[0] - rows, stride);
      int stepsAcross = (int) Division.ceil(sizes[1] - across, strideAcross);
      double outputs = (double) inputs * (stepsDown + 1) * (stepsAcross + 1);
      double depth = (double) rows * across * (depthwise ? 1 : channels);
      if (Math.max(outputs, depth) > 0x1p40) {
        throw origin.error(
            "the layer is too large: a side of its product is over the limit of 2^40.");
      } else if (depthwise && (long) channels * filters > SIDE_LIMIT) {
        throw origin.error(
            "the layer is too large: its output channels are over the limit of 2^24.");
      } else if (rows == 1 && stepsAcross == 0) {
        // No two windows overlap.
        return new Kernel.Gemm(
            (long) outputs, filters, (long) depth, depthwise ? channels : 1, type);
      }
      return new Kernel.Conv(
          inputs,
          stepsDown * stride + rows,
          stepsAcross * strideAcross + across,
          channels,
          depthwise ? channels * filters : filters,
          rows,
          across,
          stride,
          strideAcross,
          0,
          depthwise ? channels : 1,
          Kernel.ConvPass.FORWARD,
          type);
    }

    private static int size(String column, String text, int least, Origin origin) {
      return new Field(column, new Node.Scalar(text, false, origin)).integer(least, SIDE_LIMIT);
    }
  }
}
