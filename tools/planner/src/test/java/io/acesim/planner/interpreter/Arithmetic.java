package io.acesim.planner.interpreter;

import io.acesim.core.compute.Kernel;
import io.acesim.workloads.ir.Convolution;
import io.acesim.workloads.ir.Lookup;
import io.acesim.workloads.ir.MatMul;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Pointwise;
import io.acesim.workloads.ir.Pooling;
import io.acesim.workloads.ir.Rearrangement;
import io.acesim.workloads.ir.Window;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** What each operator computes on one rank. A loss is a sum over samples, not a mean. */
public final class Arithmetic {
  private static final double NORM_EPSILON = 1e-5;

  private Arithmetic() {}

  /**
   * The result for these inputs.
   *
   * @param shape the result's on this rank
   * @throws UnsupportedOperationException for an operator whose record does not fix its values
   */
  public static DenseTensor apply(Operator operator, List<DenseTensor> inputs, int[] shape) {
    DenseTensor result;
    if (operator instanceof MatMul product) {
      result = product(product, inputs.get(0), inputs.get(1));
    } else if (operator instanceof Convolution convolution) {
      result = convolve(convolution, inputs.get(0), inputs.get(1), shape);
    } else if (operator instanceof Pointwise pointwise) {
      result = pointwise(pointwise, inputs);
    } else if (operator instanceof Rearrangement rearrangement) {
      result = rearrange(rearrangement, inputs, shape);
    } else if (operator instanceof Pooling pooling) {
      result = pool(pooling, inputs, shape);
    } else if (operator instanceof Lookup lookup) {
      result = lookUp(lookup, inputs, shape);
    } else {
      throw unsupported(operator);
    }
    return result.reshaped(shape);
  }

  private static DenseTensor product(MatMul product, DenseTensor left, DenseTensor right) {
    if (product.batched()) {
      left = stacked(left);
      right = stacked(right);
    }
    int batch = product.batched() ? left.size(0) : 1;
    var results = new ArrayList<DenseTensor>();
    for (int i = 0; i < batch; i++) {
      DenseTensor one = left.part(0, i, batch);
      DenseTensor other = right.part(0, i, batch);
      results.add(
          (product.transposeLeft() ? one.transposed() : one)
              .product(product.transposeRight() ? other.transposed() : other));
    }
    return DenseTensor.concatenate(0, results);
  }

  private static DenseTensor stacked(DenseTensor matrices) {
    int rows = matrices.size(matrices.shape().length - 2);
    return matrices.reshaped(matrices.size() / rows / matrices.columns(), rows, matrices.columns());
  }

  /** All three passes sum the same terms, each into the tensor that the pass computes. */
  private static DenseTensor convolve(
      Convolution convolution, DenseTensor first, DenseTensor second, int[] shape) {
    Kernel.ConvPass pass = convolution.pass();
    int[] image = pass == Kernel.ConvPass.INPUT_GRADIENT ? shape : first.shape();
    int[] result = pass == Kernel.ConvPass.FORWARD ? shape : second.shape();
    int[] filter =
        switch (pass) {
          case FORWARD -> second.shape();
          case INPUT_GRADIENT -> first.shape();
          case WEIGHT_GRADIENT -> shape;
        };
    double[] sums = new double[Arrays.stream(shape).reduce(1, Math::multiplyExact)];
    for (int r = 0; r < result[0] * result[1] * result[2] * result[3]; r++) {
      int place = r / result[3];
      for (int tap = 0; tap < filter[0] * filter[1] * filter[2]; tap++) {
        int y =
            place / result[2] % result[1] * convolution.window().stride()
                - convolution.window().rowPadding()
                + tap / filter[2] / filter[1];
        int x =
            place % result[2] * convolution.window().stride()
                - convolution.window().columnPadding()
                + tap / filter[2] % filter[1];
        if (y >= 0 && y < image[1] && x >= 0 && x < image[2]) {
          int i =
              ((place / result[2] / result[1] * image[1] + y) * image[2] + x) * image[3]
                  + tap % filter[2];
          int f = tap * filter[3] + r % result[3];
          switch (pass) {
            case FORWARD -> sums[r] += first.get(i) * second.get(f);
            case INPUT_GRADIENT -> sums[i] += first.get(f) * second.get(r);
            case WEIGHT_GRADIENT -> sums[f] += first.get(i) * second.get(r);
          }
        }
      }
    }
    return DenseTensor.of(sums);
  }

  private static DenseTensor pointwise(Pointwise operator, List<DenseTensor> in) {
    DenseTensor first = in.get(0);
    return switch (operator) {
      case ADD, BIAS -> DenseTensor.sum(in);
      case RELU -> first.map(x -> Math.max(0, x));
      case RELU_GRADIENT ->
          first.combine(in.get(1), (gradient, result) -> result > 0 ? gradient : 0);
      case BIAS_GRADIENT -> first.columnSums();
      case STATISTICS -> pair(first.columnSums(), first.times(first).columnSums());
      case NORMALISE ->
          standardised(first, in.get(2)).times(row(in.get(1), 0)).plus(row(in.get(1), 1));
      case NORMALISE_PARAMETER_GRADIENT ->
          pair(first.times(standardised(in.get(1), in.get(2))).columnSums(), first.columnSums());
      case NORMALISE_GRADIENT ->
          normaliseGradient(first, in.get(1), in.get(2), in.get(3), in.get(4));
      case LAYER_NORM -> rowStandardised(first).times(row(in.get(1), 0)).plus(row(in.get(1), 1));
      case LAYER_NORM_PARAMETER_GRADIENT ->
          pair(first.times(rowStandardised(in.get(1))).columnSums(), first.columnSums());
      case LAYER_NORM_GRADIENT -> layerNormGradient(first.times(row(in.get(2), 0)), in.get(1));
      case SOFTMAX -> first.softmax();
      case SOFTMAX_GRADIENT ->
          first.combine(first.times(in.get(1)).rowSums(), (a, b) -> a - b).times(in.get(1));
      case LOSS ->
          DenseTensor.of(-first.softmax().map(Math::log).times(oneHot(first, in.get(1))).total());
      case LOSS_GRADIENT -> first.softmax().combine(oneHot(first, in.get(1)), (a, b) -> a - b);
      default -> throw unsupported(operator);
    };
  }

  private static DenseTensor rearrange(Rearrangement operator, List<DenseTensor> in, int[] shape) {
    DenseTensor first = in.get(0);
    int from = (int) operator.offset();
    return switch (operator.kind()) {
      case JOIN -> DenseTensor.concatenate(shape.length - 1, in);
      case SLICE -> first.slice(shape.length - 1, from, from + shape[shape.length - 1]);
      case RESHAPE -> first;
      case SPLIT_HEADS -> swapped(first, shape[2], shape[1], shape[3]);
      case MERGE_HEADS -> swapped(first, first.size(1), first.size(2), first.size(3));
      case SELECT -> throw unsupported(operator);
    };
  }

  /** From (batch, outer, inner, width) to (batch, inner, outer, width). */
  private static DenseTensor swapped(DenseTensor values, int outer, int inner, int width) {
    return DenseTensor.filled(
        new int[] {values.size()},
        i -> {
          int row = i / width;
          return values.get(
              ((row / outer / inner * outer + row % outer) * inner + row / outer % inner) * width
                  + i % width);
        });
  }

  private static DenseTensor pool(Pooling pooling, List<DenseTensor> in, int[] shape) {
    Window window = pooling.window();
    boolean forward = pooling.kind() == Pooling.Kind.MAX || pooling.kind() == Pooling.Kind.MEAN;
    int[] image = forward ? in.get(0).shape() : shape;
    int[] result = forward ? shape : in.get(0).shape();
    int rows = result.length == image.length ? result[1] : 1;
    int columns = result.length == image.length ? result[2] : 1;
    double area = (double) window.height() * window.width();
    double[] sums = new double[Arrays.stream(shape).reduce(1, Math::multiplyExact)];
    for (int r = 0; r < image[0] * rows * columns * image[3]; r++) {
      int place = r / image[3];
      var taps = new ArrayList<Integer>();
      for (int tap = 0; tap < window.height() * window.width(); tap++) {
        int y =
            place / columns % rows * window.stride() - window.rowPadding() + tap / window.width();
        int x = place % columns * window.stride() - window.columnPadding() + tap % window.width();
        if (y >= 0 && y < image[1] && x >= 0 && x < image[2]) {
          taps.add(
              ((place / columns / rows * image[1] + y) * image[2] + x) * image[3] + r % image[3]);
        }
      }
      switch (pooling.kind()) {
        case MAX -> sums[r] = taps.stream().mapToDouble(in.get(0)::get).max().orElseThrow();
        case MEAN -> sums[r] = taps.stream().mapToDouble(in.get(0)::get).sum() / area;
        case MAX_GRADIENT ->
            sums[Collections.max(taps, Comparator.comparingDouble(in.get(1)::get))] +=
                in.get(0).get(r);
        case MEAN_GRADIENT -> {
          for (int tap : taps) {
            sums[tap] += in.get(0).get(r) / area;
          }
        }
      }
    }
    return DenseTensor.of(sums);
  }

  /**
   * As with labels, an index's fraction picks the row. A sparse update gives what it would
   * subtract.
   */
  private static DenseTensor lookUp(Lookup lookup, List<DenseTensor> in, int[] shape) {
    DenseTensor table = in.get(0);
    DenseTensor indices = in.get(1);
    int width = table.columns();
    double[] sums = new double[Arrays.stream(shape).reduce(1, Math::multiplyExact)];
    for (int i = 0; i < indices.size() * width; i++) {
      int row = (int) (Math.abs(indices.get(i / width)) % 1 * table.size(0));
      int inTable = row * width + i % width;
      int inResult = i / width / indices.columns() * width + i % width;
      if (lookup == Lookup.GATHER) {
        sums[inResult] += table.get(inTable);
      } else {
        sums[inTable] += in.get(2).get(inResult);
      }
    }
    return DenseTensor.of(sums);
  }

  private static DenseTensor layerNormGradient(DenseTensor scaled, DenseTensor values) {
    DenseTensor standard = rowStandardised(values);
    return centred(scaled)
        .combine(standard.times(rowMeans(scaled.times(standard))), (a, b) -> a - b)
        .times(inverseRowDeviation(values));
  }

  private static DenseTensor rowStandardised(DenseTensor values) {
    return centred(values).times(inverseRowDeviation(values));
  }

  private static DenseTensor inverseRowDeviation(DenseTensor values) {
    return rowMeans(centred(values).map(x -> x * x))
        .map(variance -> 1 / Math.sqrt(variance + NORM_EPSILON));
  }

  private static DenseTensor centred(DenseTensor values) {
    return values.combine(rowMeans(values), (value, mean) -> value - mean);
  }

  private static DenseTensor rowMeans(DenseTensor values) {
    return values.rowSums().map(sum -> sum / values.columns());
  }

  private static DenseTensor normaliseGradient(
      DenseTensor gradient,
      DenseTensor values,
      DenseTensor scaleAndShift,
      DenseTensor statistics,
      DenseTensor sums) {
    double rows = (double) values.size() / values.columns();
    DenseTensor mean =
        standardised(values, statistics)
            .times(row(sums, 0))
            .plus(row(sums, 1))
            .map(sum -> -sum / rows);
    return gradient
        .plus(mean)
        .times(row(scaleAndShift, 0))
        .times(inverseDeviation(statistics, rows));
  }

  private static DenseTensor standardised(DenseTensor values, DenseTensor statistics) {
    double rows = (double) values.size() / values.columns();
    return values
        .plus(row(statistics, 0).map(sum -> -sum / rows))
        .times(inverseDeviation(statistics, rows));
  }

  private static DenseTensor inverseDeviation(DenseTensor statistics, double rows) {
    return row(statistics, 0)
        .combine(
            row(statistics, 1),
            (sum, squares) ->
                1 / Math.sqrt(squares / rows - Math.pow(sum / rows, 2) + NORM_EPSILON));
  }

  /** Any number serves as a label, so that random inputs do: its fraction picks the class. */
  private static DenseTensor oneHot(DenseTensor logits, DenseTensor labels) {
    int classes = logits.columns();
    return DenseTensor.filled(
        logits.shape(),
        i -> (int) (Math.abs(labels.get(i / classes)) % 1 * classes) == i % classes ? 1 : 0);
  }

  private static DenseTensor pair(DenseTensor one, DenseTensor other) {
    return DenseTensor.concatenate(0, List.of(one, other));
  }

  private static DenseTensor row(DenseTensor matrix, int index) {
    return matrix.slice(0, index, index + 1).reshaped(matrix.columns());
  }

  private static UnsupportedOperationException unsupported(Operator operator) {
    return new UnsupportedOperationException("the interpreter has no arithmetic for " + operator);
  }
}
