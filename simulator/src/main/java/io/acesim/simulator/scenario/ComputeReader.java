package io.acesim.simulator.scenario;

import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.MatrixUnit;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.noc.chip.NocConfig;
import java.util.List;
import java.util.stream.Stream;

/** Reads {@code machine.compute}. */
final class ComputeReader {
  private enum UnitKind {
    SM,
    SYSTOLIC
  }

  static final Section KEYS = new Section("machine.compute");

  private static final int TILE_LIMIT = 256;
  private static final Section SM = KEYS.only(Condition.is("machine.compute.kind", "sm"));
  private static final Section SYSTOLIC =
      KEYS.only(Condition.is("machine.compute.kind", "systolic"));
  private static final Type<Double> FLOPS = Types.number(0.001, 1e12);
  static final Key<Integer> UNITS =
      KEYS.key("units", MachineReader.COUNT, "compute units (SMs or systolic arrays) on a chip");
  private static final Key<Double> CLOCK =
      KEYS.key(
          "clock",
          Types.HERTZ,
          "the rated clock of the units, and that of the cache and the engine");
  private static final Key<UnitKind> KIND =
      KEYS.key(
          "kind",
          Types.choice(UnitKind.class),
          "GPU-style matrix cores, or systolic arrays",
          "sm",
          "as GPUs are built");
  private static final Key<Double> MATRIX_FLOPS =
      SM.key("matrix_flops_per_cycle", FLOPS, "one unit's peak on 16-bit matrices");
  private static final Key<Double> FP8_RATE =
      SM.key(
          "fp8_rate",
          Types.number(0.001, 1000),
          "its peak on 8-bit matrices, as a multiple of that",
          "2",
          "assumed: in inverse proportion to the operands' width");
  private static final Key<Double> FP4_RATE =
      SM.key(
          "fp4_rate",
          Types.number(0.001, 1000),
          "the same for FP4",
          "1",
          "a chip without FP4 widens it to 16 bits as it is read");
  private static final Key<Double> TF32_RATE =
      SM.key(
          "tf32_rate",
          Types.number(0, 1000),
          "the same for TF32; with 0, TF32 runs as 32-bit does",
          "0.5",
          "assumed: in inverse proportion to the operands' width");
  private static final Key<Double> VECTOR_FLOPS =
      KEYS.key(
          "vector_flops_per_cycle",
          FLOPS,
          "one unit's peak on pointwise work, and for sm on 32-bit matrices");
  private static final Key<Double> EFFICIENCY =
      SM.key(
          "efficiency",
          Types.SHARE,
          "the share of cycles in which a library's inner loop keeps the matrix cores busy",
          "1",
          "assumed: all");
  private static final Key<List<MatrixUnit.TileShape>> TILES =
      SM.key(
          "tiles",
          Types.of("a list, as in [128x64]", ComputeReader::tiles),
          "the tile shapes, each also transposed, that the fastest is chosen from",
          "[256x128, 128x128, 256x64, 128x64, 64x64, 32x128, 32x32]",
          "assumed: sizes that cuBLAS has kernels for");
  private static final Key<Double> EPILOGUE =
      SM.key(
          "epilogue",
          Types.number(0, 1e6),
          "the depth of product that takes as long as converting and storing a tile",
          "0",
          "assumed: hidden");
  private static final Key<List<Integer>> ARRAY =
      SYSTOLIC.key(
          "array",
          Types.of("as in 128x128", ComputeReader::sides),
          "rows x columns of one array",
          "32x32",
          "assumed");
  private static final Key<MatrixUnit.Dataflow> DATAFLOW =
      SYSTOLIC.key(
          "dataflow",
          Types.choice(MatrixUnit.Dataflow.class),
          "output-, weight- or input-stationary",
          "os",
          "assumed");
  private static final Key<Long> PORT_WIDTH =
      KEYS.key("port_width", MachineReader.SIZE, "what one unit can read in a cycle");
  private static final Key<Double> STORE_RATE =
      KEYS.key(
          "store_rate",
          Types.SHARE,
          "what it can write meanwhile, as a share of that",
          "1",
          "assumed");
  private static final Key<Integer> CLUSTER =
      KEYS.key(
          "cluster",
          Types.integer(1, 16),
          "the units among which one fetch of a product's operand is multicast",
          "1",
          "no multicast");
  private static final Key<Double> SOFTMAX_OVERLAP =
      KEYS.key(
          "softmax_overlap",
          Types.number(0, 1),
          "the share of fused attention's softmax that its kernel runs behind the products",
          "0",
          "assumed: a unit waits for its matrix instructions");
  static final Key<Long> BYTES_IN_FLIGHT =
      KEYS.key(
          "bytes_in_flight",
          MachineReader.SIZE,
          "memory requests one unit keeps outstanding; its weight at a busy HBM");
  private static final Key<Long> BUFFER =
      KEYS.key(
          "buffer",
          MachineReader.SIZE,
          "one unit's memory for operands; half is fetched while half is in use");
  private static final Key<Long> LAUNCH =
      KEYS.key("launch", Types.LATENCY_PS, "the start-up time of each kernel that has a shape");

  private ComputeReader() {}

  static ComputeConfig read(Field keys, NocConfig noc) {
    double clockHz = CLOCK.in(keys);
    // A unit has one link to the network, however wide its own port is.
    double portBytes = Math.min((double) PORT_WIDTH.in(keys), noc.linkBytesPerSecond() / clockHz);
    return new ComputeConfig(
        UNITS.in(keys),
        clockHz,
        KIND.in(keys) == UnitKind.SM ? cores(keys) : array(keys),
        VECTOR_FLOPS.in(keys),
        portBytes,
        BYTES_IN_FLIGHT.in(keys),
        BUFFER.in(keys),
        LAUNCH.in(keys),
        Math.min(portBytes, PORT_WIDTH.in(keys) * STORE_RATE.in(keys)),
        CLUSTER.in(keys),
        SOFTMAX_OVERLAP.in(keys));
  }

  private static MatrixUnit cores(Field keys) {
    double vectorFlops = VECTOR_FLOPS.in(keys);
    double matrixFlops = MATRIX_FLOPS.in(keys);
    return new MatrixUnit.TensorCores(
        matrixFlops,
        new MatrixUnit.OtherRates(
            matrixFlops * FP4_RATE.in(keys),
            matrixFlops * FP8_RATE.in(keys),
            Math.max(vectorFlops, matrixFlops * TF32_RATE.in(keys)),
            vectorFlops),
        TILES.in(keys),
        EFFICIENCY.in(keys),
        /* clockShare= */ 1,
        EPILOGUE.in(keys));
  }

  private static MatrixUnit array(Field keys) {
    List<Integer> sides = ARRAY.in(keys);
    return new MatrixUnit.SystolicArray(sides.get(0), sides.get(1), DATAFLOW.in(keys));
  }

  /** Each shape listed, followed by its transpose. */
  private static List<MatrixUnit.TileShape> tiles(Field listed) {
    if (listed.items().isEmpty() || listed.items().size() > TILE_LIMIT) {
      throw listed.error("needs at least 1 shape; the limit is " + TILE_LIMIT + ".");
    }
    return listed.items().stream()
        .map(ComputeReader::sides)
        .flatMap(
            sides ->
                Stream.of(
                    new MatrixUnit.TileShape(sides.get(0), sides.get(1)),
                    new MatrixUnit.TileShape(sides.get(1), sides.get(0))))
        .distinct()
        .toList();
  }

  private static List<Integer> sides(Field field) {
    List<Integer> sides = FabricReader.sizes(field, MachineReader.COUNT_LIMIT);
    if (sides.size() != 2) {
      throw field.error("expected rows x columns, such as 128x128.");
    }
    return sides;
  }
}
