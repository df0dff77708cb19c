package io.acesim.planner.interpreter;

import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** An immutable tensor of doubles, in row-major order. Its last dimension is its columns. */
public final class DenseTensor {
  private final int[] shape;
  private final double[] elements;

  /** Takes ownership of both arrays. */
  DenseTensor(int[] shape, double[] elements) {
    if (count(shape, 0, shape.length) != elements.length) {
      throw new IllegalArgumentException(
          elements.length + " elements do not fill " + Arrays.toString(shape));
    }
    this.shape = shape;
    this.elements = elements;
  }

  /** A vector. */
  public static DenseTensor of(double... elements) {
    return new DenseTensor(new int[] {elements.length}, elements.clone());
  }

  /** Each element from its place in row-major order. */
  static DenseTensor filled(int[] shape, IntToDoubleFunction element) {
    double[] elements = new double[count(shape, 0, shape.length)];
    Arrays.setAll(elements, element);
    return new DenseTensor(shape.clone(), elements);
  }

  /** Uniform between -1 and 1. */
  public static DenseTensor random(Random random, int... shape) {
    return filled(shape, unused -> random.nextDouble(-1, 1));
  }

  /** The parts side by side along one dimension. */
  public static DenseTensor concatenate(int dimension, List<DenseTensor> parts) {
    int[] shape = parts.get(0).shape();
    shape[dimension] = parts.stream().mapToInt(part -> part.shape[dimension]).sum();
    int outer = count(shape, 0, dimension);
    int inner = count(shape, dimension + 1, shape.length);
    double[] elements = new double[outer * shape[dimension] * inner];
    int offset = 0;
    for (DenseTensor part : parts) {
      int run = part.shape[dimension] * inner;
      if (part.size() != outer * run) {
        throw new IllegalArgumentException("the parts differ in another dimension");
      }
      for (int i = 0; i < outer; i++) {
        System.arraycopy(
            part.elements, i * run, elements, i * shape[dimension] * inner + offset, run);
      }
      offset += run;
    }
    return new DenseTensor(shape, elements);
  }

  public static DenseTensor sum(List<DenseTensor> terms) {
    return terms.stream().reduce(DenseTensor::plus).orElseThrow();
  }

  /** The shape of a whole tensor. */
  public static int[] shapeOf(Tensor tensor) {
    return tensor.shape().stream().mapToInt(Math::toIntExact).toArray();
  }

  public int[] shape() {
    return shape.clone();
  }

  public int size() {
    return elements.length;
  }

  public int size(int dimension) {
    return shape[dimension];
  }

  int columns() {
    return shape[shape.length - 1];
  }

  /** The element at a place in row-major order. */
  public double get(int index) {
    return elements[index];
  }

  /** A copy with one element moved, as a finite difference needs. */
  DenseTensor nudged(int index, double by) {
    return filled(shape, i -> elements[i] + (i == index ? by : 0));
  }

  DenseTensor reshaped(int... other) {
    return new DenseTensor(other.clone(), elements);
  }

  /** The places from {@code from} up to, but without, {@code to} along one dimension. */
  public DenseTensor slice(int dimension, int from, int to) {
    int inner = count(shape, dimension + 1, shape.length);
    int run = (to - from) * inner;
    int[] sliced = shape();
    sliced[dimension] = to - from;
    return filled(sliced, i -> elements[(i / run * shape[dimension] + from) * inner + i % run]);
  }

  /** One of so many parts along a dimension, whose sizes differ by one at most. */
  DenseTensor part(int dimension, int index, int parts) {
    return slice(
        dimension, shape[dimension] * index / parts, shape[dimension] * (index + 1) / parts);
  }

  /** What the member at {@code place} of a group holds of this whole tensor. */
  DenseTensor heldAt(Layout layout, int place) {
    return layout instanceof Layout.Sliced sliced
        ? part(sliced.dimension(), place, sliced.parts())
        : this;
  }

  /** Along the last dimension. */
  DenseTensor softmax() {
    DenseTensor powers = map(Math::exp);
    return powers.combine(powers.rowSums(), (power, sum) -> power / sum);
  }

  public DenseTensor map(DoubleUnaryOperator function) {
    return filled(shape, i -> function.applyAsDouble(elements[i]));
  }

  /**
   * Element by element. The smaller has the other's last dimensions, or one element, and repeats.
   */
  DenseTensor combine(DenseTensor other, DoubleBinaryOperator function) {
    DenseTensor large =
        other.size() > size() || (other.size() == size() && other.shape.length > shape.length)
            ? other
            : this;
    if (!repeatsOver(large) || !other.repeatsOver(large)) {
      throw new IllegalArgumentException(
          Arrays.toString(shape) + " does not match " + Arrays.toString(other.shape));
    }
    return filled(
        large.shape,
        i -> function.applyAsDouble(elements[i % size()], other.elements[i % other.size()]));
  }

  public DenseTensor plus(DenseTensor other) {
    return combine(other, Double::sum);
  }

  DenseTensor times(DenseTensor other) {
    return combine(other, (a, b) -> a * b);
  }

  double total() {
    return Arrays.stream(elements).sum();
  }

  /** Each column's sum, as a vector. */
  DenseTensor columnSums() {
    double[] sums = new double[columns()];
    for (int i = 0; i < size(); i++) {
      sums[i % sums.length] += elements[i];
    }
    return of(sums);
  }

  /** Each element replaced by the sum of its row. */
  DenseTensor rowSums() {
    int columns = columns();
    return filled(
        shape, i -> Arrays.stream(elements, i - i % columns, i - i % columns + columns).sum());
  }

  /** As a matrix, whose rows are all dimensions but the last. */
  DenseTensor transposed() {
    int rows = size() / columns();
    return filled(new int[] {columns(), rows}, i -> elements[i % rows * columns() + i / rows]);
  }

  /** The matrix product, in which all dimensions but the last are rows. */
  DenseTensor product(DenseTensor right) {
    int depth = columns();
    int width = right.columns();
    if (right.size() != depth * width) {
      throw new IllegalArgumentException(
          Arrays.toString(shape) + " cannot multiply " + Arrays.toString(right.shape));
    }
    int[] result = shape();
    result[result.length - 1] = width;
    return filled(
        result,
        i ->
            IntStream.range(0, depth)
                .mapToDouble(
                    k -> elements[i / width * depth + k] * right.elements[k * width + i % width])
                .sum());
  }

  /** The largest difference between matching elements; infinite if the shapes differ. */
  public double distance(DenseTensor other) {
    return Arrays.equals(shape, other.shape)
        ? Arrays.stream(combine(other, (a, b) -> Math.abs(a - b)).elements).max().orElse(0)
        : Double.POSITIVE_INFINITY;
  }

  @Override
  public String toString() {
    return Arrays.toString(shape) + " " + Arrays.toString(elements);
  }

  private boolean repeatsOver(DenseTensor large) {
    int from = large.shape.length - shape.length;
    return size() == 1
        || (from >= 0
            && Arrays.equals(shape, 0, shape.length, large.shape, from, large.shape.length));
  }

  private static int count(int[] shape, int from, int to) {
    return Arrays.stream(shape, from, to).reduce(1, Math::multiplyExact);
  }
}
