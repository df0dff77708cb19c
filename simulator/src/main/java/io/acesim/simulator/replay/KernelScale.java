package io.acesim.simulator.replay;

import io.acesim.core.DataType;
import io.acesim.core.compute.ComputeUnits;
import io.acesim.core.compute.Kernel;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.MemoryRates;
import io.acesim.workloads.graph.TracedKernel;
import java.util.stream.Stream;

/** Scales kernels that were recorded on one chip to another, by the model's times on the two. */
final class KernelScale {
  private static final int ALL_UNITS = Integer.MAX_VALUE;

  /** Each class is stood for by a kernel so large that only its rate counts. */
  private static final Kernel MEMORY =
      new Kernel.Streaming(0, Kernel.Pipe.VECTOR, 2L << 32, 1L << 32, 0);

  private static final Kernel VECTOR = new Kernel.Streaming(1e13, Kernel.Pipe.VECTOR, 0, 0, 0);

  private final Chip from;
  private final Chip to;
  private final ComputeUnits unitsFrom;
  private final ComputeUnits unitsTo;

  KernelScale(Chip from, Chip to) {
    this.from = from;
    this.to = to;
    unitsFrom = units(from);
    unitsTo = units(to);
  }

  /** Whether the two chips differ in anything that times a kernel, a rank's slowdown aside. */
  boolean changesTimes() {
    return (from.compute().launchPs() != to.compute().launchPs() && to.slowdown() == 1)
        || Stream.of(
                MEMORY,
                VECTOR,
                product(DataType.BF16),
                product(DataType.FP8),
                product(DataType.TF32))
            .anyMatch(
                kernel -> Math.abs(ratio(kernel, ALL_UNITS) - 1) > (to.slowdown() == 1 ? 0 : 0.01));
  }

  Kernel.Timed apply(Kernel.Timed recorded, TracedKernel traced) {
    double blocks = recorded.unitShare() * from.compute().units();
    boolean narrow = recorded.unitShare() > 0 && recorded.unitShare() < 1;
    double durationPs =
        traced.shape().isPresent()
            ? recorded.durationPs() * ratio(traced.shape().get(), ALL_UNITS)
            : byClassPs(
                recorded, traced, narrow ? (int) Math.max(1, Math.rint(blocks)) : ALL_UNITS);
    return new Kernel.Timed(
        Math.max(1, Math.round(durationPs)),
        narrow ? Math.min(1, blocks / to.compute().units()) : recorded.unitShare(),
        recorded.hbmShare(),
        recorded.hbmBytes(),
        recorded.flops());
  }

  /** A grid that leaves units idle gains nothing from more of them. */
  private double byClassPs(Kernel.Timed recorded, TracedKernel traced, int units) {
    double hbmShare =
        Math.min(1, recorded.hbmShare() / (units == ALL_UNITS ? 1 : recorded.unitShare()));
    double ratio =
        switch (traced.kind()) {
          case MATRIX -> ratio(product(traced.type()), ALL_UNITS);
          case ATTENTION ->
              ratio(
                  new Kernel.Attention(
                      8,
                      32,
                      32,
                      4096,
                      4096,
                      128,
                      128,
                      false,
                      false,
                      Kernel.Pass.FORWARD,
                      traced.type()),
                  ALL_UNITS);
          case MEMORY -> ratio(MEMORY, units);
          case OTHER -> hbmShare * ratio(MEMORY, units) + (1 - hbmShare) * ratio(VECTOR, units);
        };
    double launchPs = (double) from.compute().launchPs();
    double startPs = Math.min((double) recorded.durationPs(), launchPs);
    return (launchPs == 0 ? 0 : startPs * to.compute().launchPs() / launchPs)
        + (recorded.durationPs() - startPs) * ratio;
  }

  /**
   * A run stretches a kernel of known duration by the rank's slowdown, so that is left out here.
   */
  private double ratio(Kernel kernel, int units) {
    return timePs(unitsTo, to, kernel, units)
        / to.slowdown()
        / timePs(unitsFrom, from, kernel, units);
  }

  private static ComputeUnits units(Chip chip) {
    return new ComputeUnits(chip.compute(), new MemoryRates(chip), new MemoryRates(chip.nominal()));
  }

  private static double timePs(ComputeUnits model, Chip chip, Kernel kernel, int units) {
    return Math.max(1, model.plan(kernel, 1, units).timePs(1, chip.compute().units()));
  }

  private static Kernel product(DataType type) {
    return new Kernel.Gemm(16_384, 16_384, 8192, 1, type);
  }
}
