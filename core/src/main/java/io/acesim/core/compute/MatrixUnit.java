package io.acesim.core.compute;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import java.util.ArrayList;
import java.util.List;

/** The part of a compute unit that multiplies matrices. */
public sealed interface MatrixUnit {
  /** The rows and columns of the output that one unit computes at a time. */
  record TileShape(long rows, long columns) {}

  /** The peak on 16-bit operands. */
  double flopsPerCycle();

  /** The peak on operands of this type. */
  default double flopsPerCycle(DataType type) {
    return flopsPerCycle();
  }

  /** The share of its cycles in which a library's inner loop keeps it busy. */
  default double efficiency() {
    return 1;
  }

  /** The share of the units' clock that the chip's peak power allows while it multiplies. */
  default double clockShare() {
    return 1;
  }

  /** The share of its peak that an inner loop attains. */
  default double sustainedShare() {
    return efficiency() * clockShare();
  }

  /** The same unit, held to this share of the clock. Systolic arrays are not held. */
  default MatrixUnit atClockShare(double share) {
    return this;
  }

  /** Cycles to convert and store a finished tile, while no arithmetic is done. */
  default double epilogueCycles(TileShape tile) {
    return 0;
  }

  /** The tile shapes a library would try for an {@code m} × {@code n} output. */
  List<TileShape> tileShapes(long m, long n);

  /** Cycles for one tile over a depth of {@code k}, when operands never run short. */
  double cycles(TileShape tile, long k, DataType type);

  /** One unit's peak on operands of other widths than 16 bits. */
  record OtherRates(
      double fp4FlopsPerCycle,
      double fp8FlopsPerCycle,
      double tf32FlopsPerCycle,
      double fp32FlopsPerCycle) {}

  /**
   * GPU-style matrix cores. A partly filled tile costs as much as a full one.
   *
   * @param shapes the tiles that the chip's library has kernels for
   * @param epilogueDepth the depth of 16-bit product that takes as long as a tile's epilogue
   */
  record TensorCores(
      double flopsPerCycle,
      OtherRates others,
      List<TileShape> shapes,
      double efficiency,
      double clockShare,
      double epilogueDepth)
      implements MatrixUnit {
    /** The depth of one matrix instruction. */
    private static final int DEPTH = 16;

    @Override
    public MatrixUnit atClockShare(double share) {
      return new TensorCores(flopsPerCycle, others, shapes, efficiency, share, epilogueDepth);
    }

    @Override
    public List<TileShape> tileShapes(long m, long n) {
      return shapes;
    }

    @Override
    public double epilogueCycles(TileShape tile) {
      return 2.0 * tile.rows() * tile.columns() * epilogueDepth / flopsPerCycle / sustainedShare();
    }

    @Override
    public double flopsPerCycle(DataType type) {
      return switch (type) {
        case FP8 -> others.fp8FlopsPerCycle();
        case FP4 -> others.fp4FlopsPerCycle();
        case FP16, BF16, W4A16 -> flopsPerCycle;
        case TF32 -> others.tf32FlopsPerCycle();
        case FP32 -> others.fp32FlopsPerCycle();
      };
    }

    @Override
    public double cycles(TileShape tile, long k, DataType type) {
      return 2.0
          * tile.rows()
          * tile.columns()
          * Division.ceil(k, DEPTH)
          * DEPTH
          / flopsPerCycle(type)
          / sustainedShare();
    }
  }

  /** Which operand stays in the cells of a systolic array. */
  enum Dataflow {
    OS,
    WS,
    IS
  }

  /**
   * A systolic array whose cells each do one multiply-accumulate a cycle. Folds do not overlap, and
   * a partly filled one costs as much as a full one.
   */
  record SystolicArray(int rows, int columns, Dataflow dataflow) implements MatrixUnit {
    @Override
    public double flopsPerCycle() {
      return 2.0 * rows * columns;
    }

    @Override
    public List<TileShape> tileShapes(long m, long n) {
      if (dataflow == Dataflow.OS) {
        return List.of(new TileShape(rows, columns));
      }
      // The streamed side may be cut so that more arrays share the work, at one more fill each.
      var shapes = new ArrayList<TileShape>();
      long streamed = dataflow == Dataflow.WS ? m : n;
      do {
        shapes.add(
            dataflow == Dataflow.WS
                ? new TileShape(streamed, columns)
                : new TileShape(columns, streamed));
        streamed = Division.ceil(streamed, 2);
      } while (streamed > rows);
      return shapes;
    }

    @Override
    public double cycles(TileShape tile, long k, DataType type) {
      double skew = rows + columns - 2;
      return switch (dataflow) {
        case OS -> skew + k;
        case WS -> Division.ceil(k, rows) * (rows + skew + tile.rows());
        case IS -> Division.ceil(k, rows) * (rows + skew + tile.columns());
      };
    }
  }
}
