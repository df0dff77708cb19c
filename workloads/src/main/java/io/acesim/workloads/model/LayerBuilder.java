package io.acesim.workloads.model;

import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.ir.AdditiveScore;
import io.acesim.workloads.ir.Convolution;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Lookup;
import io.acesim.workloads.ir.Lstm;
import io.acesim.workloads.ir.MatMul;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Pointwise;
import io.acesim.workloads.ir.Pooling;
import io.acesim.workloads.ir.Rearrangement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Window;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.spmd.TensorProgramBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a forward pass, layer by layer. A result is sliced as its first operand is, and an operand
 * that is sliced another way is first redistributed.
 */
public final class LayerBuilder {
  /** Indices and labels are 32-bit integers. Only their width matters here. */
  private static final DataType INTEGER = DataType.FP32;

  private final int ranks;
  private final Layout byBatch;
  private final long globalBatch;
  private final DataType type;
  private final TensorProgramBuilder steps;
  private final Map<String, Integer> parameterCounts = new HashMap<>();
  private final Map<String, String> layerOfTensor = new HashMap<>();
  private String layer = "input";

  /** For {@code batch} samples on each of {@code ranks} ranks. */
  public LayerBuilder(int ranks, int batch, DataType type) {
    this(type, ranks, (long) ranks * batch);
  }

  private LayerBuilder(DataType type, int ranks, long globalBatch) {
    this.ranks = ranks;
    this.byBatch = new Layout.Sliced(0, ranks);
    this.globalBatch = globalBatch;
    this.type = type;
    steps = TensorProgram.on(ranks);
  }

  /** For {@code samples} on all {@code ranks} ranks together. */
  public static LayerBuilder ofSamples(int ranks, long samples, DataType type) {
    return new LayerBuilder(type, ranks, samples);
  }

  /** Puts the steps and parameters that follow in a layer of this name. */
  public LayerBuilder layer(String name) {
    layer = name;
    return this;
  }

  /** Training data, of this shape for each sample. */
  public Tensor input(String name, long... sampleShape) {
    return new Tensor(name, batched(sampleShape), type, byBatch);
  }

  /** A convolution with a square filter and no bias, padded by half the filter. */
  public Tensor convolution(Tensor image, long channels, int side, int stride) {
    return convolution(image, channels, Window.padded(side, stride));
  }

  /** A convolution with no bias. */
  public Tensor convolution(Tensor image, long channels, Window window) {
    Tensor filter =
        parameter("weight", window.height(), window.width(), image.localWidth(), channels);
    return apply(
        "forward",
        new Convolution(window, Kernel.ConvPass.FORWARD),
        windowed(image, window, channels),
        image,
        filter);
  }

  /** Adds a trained value to each feature or channel. */
  public Tensor bias(Tensor values) {
    return pointwise(Pointwise.BIAS, values, parameter("bias", values.localWidth()));
  }

  /** Batch normalisation by each rank's own statistics. */
  public Tensor batchNorm(Tensor values) {
    Tensor scaleAndShift = parameter("norm", 2, values.localWidth());
    Tensor statistics = reduce(Pointwise.STATISTICS, scaleAndShift.shape(), values);
    return pointwise(Pointwise.NORMALISE, values, scaleAndShift, statistics);
  }

  public Tensor layerNorm(Tensor values) {
    return pointwise(Pointwise.LAYER_NORM, values, parameter("norm", 2, values.localWidth()));
  }

  public Tensor relu(Tensor values) {
    return pointwise(Pointwise.RELU, values);
  }

  public Tensor add(Tensor one, Tensor other) {
    return pointwise(Pointwise.ADD, one, other);
  }

  public Tensor maxPool(Tensor image, int side, int stride) {
    return maxPool(image, Window.padded(side, stride));
  }

  public Tensor maxPool(Tensor image, Window window) {
    return apply(
        "pool",
        new Pooling(Pooling.Kind.MAX, window),
        windowed(image, window, image.localWidth()),
        image);
  }

  public Tensor averagePool(Tensor image, Window window) {
    return apply(
        "pool",
        new Pooling(Pooling.Kind.MEAN, window),
        windowed(image, window, image.localWidth()),
        image);
  }

  /** Each channel's mean over the whole image. */
  public Tensor averagePool(Tensor image) {
    var whole = new Window((int) image.localSize(1), (int) image.localSize(2), 1, false);
    return apply("pool", new Pooling(Pooling.Kind.MEAN, whole), batched(image.localWidth()), image);
  }

  /** Each sample's values as one row. */
  public Tensor flatten(Tensor values) {
    return apply(
        "flatten",
        Rearrangement.RESHAPE,
        batched(values.localElements() / values.localSize(0)),
        values);
  }

  /** A product with a matrix of weights. */
  public Tensor project(Tensor values, long width) {
    Tensor weights = parameter("weight", values.localWidth(), width);
    return apply(
        "forward", new MatMul(false, false, false), widened(values, width), values, weights);
  }

  /** A product with a matrix of weights, and a bias. */
  public Tensor dense(Tensor values, long width) {
    return bias(project(values, width));
  }

  /** The two side by side in their last dimension. */
  public Tensor concatenate(Tensor one, Tensor other) {
    return concatenate(List.of(one, other));
  }

  public Tensor concatenate(List<Tensor> parts) {
    List<Long> shape = widened(parts.get(0), parts.stream().mapToLong(Tensor::localWidth).sum());
    return apply("concatenate", Rearrangement.JOIN, shape, parts.toArray(Tensor[]::new));
  }

  /** An LSTM layer over (batch, time, features). */
  public Tensor lstm(Tensor sequence, long hidden) {
    Tensor gates = project(sequence, Lstm.GATES * hidden);
    Tensor weights = parameter("recurrent-weight", hidden, Lstm.GATES * hidden);
    Tensor bias = parameter("bias", Lstm.GATES * hidden);
    return apply("recurrence", Lstm.FORWARD, widened(sequence, hidden), gates, weights, bias);
  }

  /** For each query, a mean of the values weighted by additive attention over the keys. */
  public Tensor attend(Tensor queries, Tensor keys, Tensor values) {
    Tensor vector = parameter("score-weight", queries.localWidth());
    List<Long> pairs = widened(queries, keys.localSize(1));
    Tensor scores = apply("score", AdditiveScore.FORWARD, pairs, queries, keys, vector);
    Tensor weights = pointwise(Pointwise.SOFTMAX, scores);
    List<Long> shape = widened(queries, values.localWidth());
    return apply("context", new MatMul(true, false, false), shape, weights, values);
  }

  /** Multi-head attention whose scores are kept in memory. Its scaling and mask are left out. */
  public Tensor attendByHeads(Tensor queries, Tensor keys, Tensor values, long heads) {
    long positions = queries.localSize(1);
    List<Long> pairs = batched(heads, positions, keys.localSize(1));
    Tensor scores =
        apply(
            "scores",
            new MatMul(true, false, true),
            pairs,
            byHead(queries, heads),
            byHead(keys, heads));
    Tensor weights = pointwise(Pointwise.SOFTMAX, scores);
    List<Long> shape = batched(heads, positions, values.localWidth() / heads);
    Tensor context =
        apply("context", new MatMul(true, false, false), shape, weights, byHead(values, heads));
    return apply(
        "merge-heads", Rearrangement.MERGE_HEADS, widened(queries, values.localWidth()), context);
  }

  private Tensor byHead(Tensor values, long heads) {
    List<Long> shape = batched(heads, values.localSize(1), values.localWidth() / heads);
    return apply("split-heads", Rearrangement.SPLIT_HEADS, shape, values);
  }

  /** For each sample, the sum of {@code lookups} rows of one table, which is updated row by row. */
  public Tensor embedSparsely(long rows, long width, long lookups) {
    var indices = new Tensor(layer + ".indices", batched(lookups), INTEGER, byBatch);
    Tensor table = parameter("table", List.of(rows, width), new Layout.Local());
    return apply("lookup", Lookup.GATHER, batched(width), table, indices);
  }

  /** The embeddings of {@code length} tokens a sample, from a table that every rank copies. */
  public Tensor embedTokens(long length, long vocabulary, long width) {
    var tokens = new Tensor(layer + ".tokens", batched(length, 1), INTEGER, byBatch);
    Tensor table = parameter("table", vocabulary, width);
    return apply("lookup", Lookup.GATHER, batched(length, width), table, tokens);
  }

  /**
   * For each sample and table, the sum of {@code lookups} rows. The tables' columns are divided
   * among the ranks, and each rank is given the whole batch's indices into its share.
   */
  public Tensor embedFeatures(long tables, long rows, long width, long lookups) {
    var byTable = new Layout.Sliced(1, ranks);
    var indices = new Tensor(layer + ".indices", batched(tables, lookups), INTEGER, byTable);
    Tensor columns = parameter("tables", List.of(rows, tables * width), byTable);
    return apply("lookup", Lookup.GATHER, batched(tables * width), columns, indices);
  }

  /** {@code dense}, then the dot product of each pair among it and the embeddings, all as wide. */
  public Tensor interact(Tensor dense, Tensor embeddings) {
    long width = dense.localWidth();
    long vectors = 1 + embeddings.shape().get(1) / width;
    Tensor stack = apply("stack", Rearrangement.SELECT, batched(vectors, width), dense, embeddings);
    var byTranspose = new MatMul(true, false, true);
    Tensor dots = apply("forward", byTranspose, batched(vectors, vectors), stack, stack);
    long pairs = vectors * (vectors - 1) / 2;
    return apply("select", Rearrangement.SELECT, batched(width + pairs), dense, dots);
  }

  /** Ends the forward pass with the cross-entropy of these logits. */
  public TensorProgram loss(Tensor logits) {
    var labels = new Tensor("labels", widened(logits, 1), INTEGER, logits.layout());
    reduce(Pointwise.LOSS, List.of(1L), logits, labels);
    return steps.program();
  }

  private Tensor parameter(String name, long... shape) {
    return parameter(name, boxed(shape), new Layout.Replicated());
  }

  private Tensor parameter(String name, List<Long> shape, Layout layout) {
    int before = parameterCounts.merge(layer, 1, Integer::sum) - 1;
    return steps.parameter(layer, new Tensor(layer + ":" + name + before, shape, type, layout));
  }

  private Tensor pointwise(Pointwise operator, Tensor... operands) {
    return apply(Names.of(operator), operator, operands[0].shape(), operands);
  }

  /** A sum over the batch, which leaves each rank with its own part of it. */
  private Tensor reduce(Pointwise operator, List<Long> shape, Tensor... operands) {
    var like = new Tensor("", shape, DataType.FP32, new Layout.Local());
    return steps.apply(layer, Names.of(operator), operator, List.of(operands), like);
  }

  private Tensor apply(String action, Operator operator, List<Long> shape, Tensor... operands) {
    Layout layout = new Layout.Replicated();
    var inputs = new ArrayList<Tensor>(operands.length);
    for (Tensor operand : operands) {
      boolean sliced = operand.layout() instanceof Layout.Sliced;
      if (sliced && layout instanceof Layout.Replicated) {
        layout = operand.layout();
      }
      inputs.add(
          sliced
              ? steps.moved(layerOfTensor.getOrDefault(operand.name(), layer), "", operand, layout)
              : operand);
    }
    Tensor result =
        steps.apply(layer, action, operator, inputs, new Tensor("", shape, type, layout));
    layerOfTensor.put(result.name(), layer);
    return result;
  }

  private List<Long> batched(long... sampleShape) {
    List<Long> shape = boxed(sampleShape);
    shape.add(0, globalBatch);
    return shape;
  }

  private List<Long> windowed(Tensor image, Window window, long channels) {
    return batched(window.rowsOver(image), window.columnsOver(image), channels);
  }

  private static List<Long> widened(Tensor tensor, long width) {
    var shape = new ArrayList<>(tensor.shape());
    shape.set(shape.size() - 1, width);
    return shape;
  }

  private static List<Long> boxed(long... sizes) {
    var shape = new ArrayList<Long>(sizes.length + 1);
    for (long size : sizes) {
      shape.add(size);
    }
    return shape;
  }
}
