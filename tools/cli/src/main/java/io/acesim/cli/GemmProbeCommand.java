package io.acesim.cli;

import io.acesim.core.DataType;
import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.compute.Tiling;
import io.acesim.core.input.Documents;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.run.KernelPlanner;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "gemm",
    description =
        "Run one M x K by K x N product on a machine's chip, and show its tiles and its time at both fidelities.",
    footer = {"", "Example: acesim probe gemm 2048 2048 512 --set machine.compute.kind=systolic"})
final class GemmProbeCommand implements Runnable {
  private static final int EXTENT_LIMIT = 1 << 30;

  @Parameters(
      arity = "0..3",
      paramLabel = "M N K",
      hideParamSyntax = true,
      description = "The product's extents (default: 1024 each).")
  private List<String> extents = new ArrayList<>();

  @Option(
      names = "--dtype",
      paramLabel = "TYPE",
      description = "fp8, fp16, bf16 or fp32 (default: ${DEFAULT-VALUE}).")
  private String type = "fp16";

  @Mixin private MachineArgument machine = new MachineArgument();
  @Mixin private Output output = new Output();

  @Override
  public void run() {
    if (!extents.isEmpty() && extents.size() != 3) {
      throw new InputException("M N K: give all three extents, or none.");
    }
    var gemm =
        new Kernel.Gemm(
            extent(0),
            extent(1),
            extent(2),
            1,
            Arguments.field("--dtype", type).choice(DataType.class));
    Scenario scenario =
        machine.running(
            "{id: gemm, op: gemm, m: %s, n: %s, k: %s, dtype: %s}"
                .formatted(gemm.m(), gemm.n(), gemm.k(), Names.of(gemm.type())),
            "M N K");
    List<Result> results =
        new Threads()
            .run(
                List.of(scenario.with("fidelity", "flow"), scenario.with("fidelity", "cycle")),
                output.err());
    Chip chip = machine.chip();
    int units = chip.compute().units() - chip.endpoints().reservedUnits();
    var plan = (KernelPlan.Tiled) new KernelPlanner(chip).plan(gemm);
    Tiling tiling = plan.tiling();
    ProbeCommand.print(
        output,
        Documents.map(
            "tile",
            tiling.shape().rows() + "x" + tiling.shape().columns(),
            "depth_splits",
            tiling.splits(),
            "tiles",
            (long) tiling.tiles(),
            "waves",
            (long) plan.waves(1, units),
            "flow",
            figures(results.get(0), gemm, chip.compute()),
            "cycle",
            figures(results.get(1), gemm, chip.compute())));
  }

  private long extent(int index) {
    return extents.isEmpty()
        ? 1024
        : Arguments.field("M N K", extents.get(index)).integer(1, EXTENT_LIMIT);
  }

  private static Map<String, Object> figures(
      Result result, Kernel.Gemm gemm, ComputeConfig compute) {
    double cycles = result.seconds() * result.power().clockHz();
    return Documents.map(
        "time_s",
        result.seconds(),
        "cycles",
        Math.round(cycles),
        "of_peak_share",
        gemm.flops() / cycles / compute.units() / compute.matrix().flopsPerCycle(),
        "hbm_traffic_bytes",
        result.bytesPerRank().hbmCompute());
  }
}
