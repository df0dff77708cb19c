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
import io.acesim.workloads.graph.Census;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A SCALE-Sim topology table: layers that run one after another, on every rank. */
public final class ScaleSimTable implements WorkloadFormat {
  /** A header of either form, among the first lines. The first group is its separator. */
  private static final Pattern HEADER =
      Pattern.compile(
          "(?i)\\A(?:.*+\\R){0,4}?[^,;\\t\\n{]*+([,;\\t])[ \"]*+(?:(M[ \"]*+\\1[ \"]*+N[ \"]*+\\1[ \"]*+K\\b)|ifmap)");

  /** Columns go by position, so any header will do above a row of the right length. */
  private static final Pattern ROW =
      Pattern.compile(
          "\\A(?:.*+\\R){0,4}?[^,\\n{\\[]*+(,)(?:(?: *+\\d++ *+,){7}|((?: *+\\d++ *+,){3} *+(?:\\R|\\z)))");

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
    MatchResult start = start(file).orElseThrow();
    var layers = new Layers(start.group(2) != null, BATCH.in(workload), TYPE.in(workload));
    return file.readText(text -> read(file, text, start.group(1).charAt(0), layers));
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
            Math.round(new Census(graph, 0).flops() / 2)));
  }

  private static Optional<MatchResult> start(WorkloadFile file) {
    String head = file.headText();
    return Stream.of(HEADER, ROW)
        .map(form -> form.matcher(head))
        .filter(Matcher::lookingAt)
        .findFirst()
        .map(Matcher::toMatchResult);
  }

  private static final class Layers {
    private static final List<String> PRODUCT = List.of("M", "N", "K");
    private static final List<String> CONVOLUTION =
        List.of(
            "height", "width", "filter height", "filter width", "channels", "filters", "stride");

    final OpListBuilder list = new OpListBuilder();
    final ReaderNotes readerNotes = new ReaderNotes();
    private final List<String> columns;
    private final int batch;
    private final DataType type;
    private List<String> previous = List.of();
    private boolean headed;
    private long firstColumnSum;

    Layers(boolean products, int batch, DataType type) {
      this.columns = products ? PRODUCT : CONVOLUTION;
      this.batch = batch;
      this.type = type;
    }

    void add(List<String> cells, Origin origin) {
      List<String> values = cells.stream().skip(1).limit(columns.size()).toList();
      if (values.stream().allMatch(String::isBlank)
          || (previous.isEmpty() && values.stream().noneMatch(cell -> cell.matches("[\\d.]+")))) {
        if (headed || values.stream().allMatch(String::isBlank)) {
          readerNotes.count("Lines without numbers are skipped", "line " + origin.line());
        } else {
          headed = true;
        }
        return;
      } else if (cells.get(0).matches("(?i)(grand )?(totals?|sum):?")
          && values.get(0).equals(Long.toString(firstColumnSum))) {
        readerNotes.count("A row of totals is skipped", "line " + origin.line());
        return;
      } else if (values.size() < columns.size()) {
        throw origin.error(
            "the layer has %s numbers, but needs %s."
                .formatted(values.size(), String.join(", ", columns)));
      }
      int[] sizes =
          IntStream.range(0, columns.size())
              .map(i -> size(columns.get(i), values.get(i), origin))
              .toArray();
      firstColumnSum += sizes[0];
      String extra = cells.size() > columns.size() + 1 ? cells.get(columns.size() + 1) : "";
      if (extra.matches("\\d+:\\d+") && !extra.equals("1:1")) {
        readerNotes.count("Sparse layers are costed as dense", cells.get(0));
      }
      Kernel kernel =
          columns.size() == PRODUCT.size()
              ? new Kernel.Gemm((long) sizes[0] * batch, sizes[1], sizes[2], 1, type)
              : convolution(
                  sizes,
                  extra.matches("\\d+") ? size("horizontal stride", extra, origin) : sizes[6],
                  cells.get(0).contains("DP"),
                  origin);
      previous =
          List.of(
              list.add(
                  cells.get(0),
                  new Work.Compute(kernel, Work.Compute.DEFAULT_STREAM, Work.Compute.ALL_UNITS),
                  new Scope.All(),
                  previous,
                  origin));
    }

    private Kernel convolution(int[] sizes, int strideAcross, boolean depthwise, Origin origin) {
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
      double outputs = (double) batch * (stepsDown + 1) * (stepsAcross + 1);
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
          batch,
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

    private static int size(String column, String text, Origin origin) {
      return new Field(column, new Node.Scalar(text, false, origin)).integer(1, SIDE_LIMIT);
    }
  }
}
