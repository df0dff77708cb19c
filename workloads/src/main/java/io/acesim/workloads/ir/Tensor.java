package io.acesim.workloads.ir;

import io.acesim.core.DataType;
import java.util.Collection;
import java.util.List;

/**
 * A value in a program. Its name is unique there.
 *
 * @param shape the whole tensor's, over all ranks; activations have the batch first and their
 *     features or channels last
 */
public record Tensor(String name, List<Long> shape, DataType type, Layout layout) {
  public Tensor {
    shape = List.copyOf(shape);
  }

  /** What one rank holds of a dimension. Where slices are uneven, all count as the largest. */
  public long localSize(int dimension) {
    long size = shape.get(dimension);
    return layout instanceof Layout.Sliced sliced && sliced.dimension() == dimension
        ? (size + sliced.parts() - 1) / sliced.parts()
        : size;
  }

  /** What one rank holds of the last dimension. */
  public long localWidth() {
    return localSize(shape.size() - 1);
  }

  public long localElements() {
    long elements = 1;
    for (int dimension = 0; dimension < shape.size(); dimension++) {
      elements = Math.multiplyExact(elements, localSize(dimension));
    }
    return elements;
  }

  public long localBytes() {
    return type.bytesOf(localElements());
  }

  /** A tensor of the same shape and type. */
  public Tensor as(String otherName, Layout otherLayout) {
    return new Tensor(otherName, shape, type, otherLayout);
  }

  /** The same tensor with elements of another type. */
  public Tensor of(DataType otherType) {
    return new Tensor(name, shape, otherType, layout);
  }

  public static long localBytes(Collection<Tensor> tensors) {
    long bytes = 0;
    for (Tensor tensor : tensors) {
      bytes += tensor.localBytes();
    }
    return bytes;
  }
}
