package io.acesim.planner.interpreter;

import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.Axes;
import java.util.ArrayList;
import java.util.stream.IntStream;

/**
 * One of {@code count} pieces of a tensor along an axis. It takes the same part of each rank's
 * slice, so that a reduce-scatter or an all-gather of it leaves every element with its owner. In
 * {@code ring} order it is instead the whole slices that a rank adds in some steps of a ring.
 */
public record Piece(int axis, int index, int count, boolean ring) {
  public static final Piece WHOLE = new Piece(0, 0, 1);

  public Piece(int axis, int index, int count) {
    this(axis, index, count, false);
  }

  /**
   * The step in which a member adds its part of a slice; its own comes last. It is its own inverse.
   */
  static int ringStep(int place, int slice, int groupSize) {
    return Math.floorMod(place - 1 - slice, groupSize);
  }

  boolean coversStep(int step, int groupSize) {
    return step * count / groupSize == index;
  }

  /**
   * Ones at its elements among those that the member at {@code place} holds, and zeros elsewhere.
   */
  DenseTensor mask(Tensor tensor, int place, int groupSize) {
    int size = Math.toIntExact(Axes.size(tensor, axis));
    int slices = ring || size / groupSize >= count ? groupSize : 1;
    var pieces = new ArrayList<Integer>();
    for (int slice = 0; slice < slices; slice++) {
      int length = size * (slice + 1) / slices - size * slice / slices;
      for (int i = 0; i < length; i++) {
        pieces.add(
            ring ? ringStep(place, slice, groupSize) * count / groupSize : i * count / length);
      }
    }
    int inner =
        IntStream.range(0, axis)
            .map(each -> (int) Axes.size(tensor, each))
            .reduce(1, Math::multiplyExact);
    DenseTensor whole =
        DenseTensor.filled(
            DenseTensor.shapeOf(tensor), i -> pieces.get(i / inner % size) == index ? 1 : 0);
    return whole.heldAt(tensor.layout(), place);
  }
}
