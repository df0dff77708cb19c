package io.acesim.simulator.cost;

import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.Stage;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.Costs;

/** Internal: the area or the power of a chip's endpoints, counted from their descriptions. */
public final class EngineCost {
  private static final double BYTES_PER_MIB = 1 << 20;
  private static final double QUOTED_ALU_BYTES = 64;

  private EngineCost() {}

  /** Of all the endpoints that the chip has. */
  public static double of(Chip chip, Costs.EngineParts parts) {
    return chip.endpoints().fitted().stream()
        .mapToDouble(endpoint -> of(endpoint.design(), chip, parts))
        .sum();
  }

  /** Of one of them. */
  public static double of(EndpointDesign design, Chip chip, Costs.EngineParts parts) {
    // Arrivals wait in HBM if the path writes them there, and otherwise in SRAM of its own.
    boolean staged =
        design.path(EndpointDesign.Step.RECEIVE).stream()
            .map(stage -> stage instanceof Stage.Repeated repeated ? repeated.stage() : stage)
            .anyMatch(stage -> stage == Stage.Chip.WRITE_HBM || stage == Stage.Chip.UNIT_WRITE);
    double sramBytes = staged || design.stages().isEmpty() ? 0 : (double) design.bufferBytes();
    boolean split = design.buffer().split() != EndpointDesign.Split.NONE;
    double stateMachines = split ? design.buffer().stateMachines() : 0;
    double aluBytesPerSecond = 0;
    for (Stage.Unit unit : design.units()) {
      switch (unit.kind()) {
        case ADDER -> aluBytesPerSecond += unit.lanes() * unit.bytesPerSecond();
        case COPY_ENGINE -> {
          stateMachines += unit.lanes();
          sramBytes += (double) unit.lanes() * chip.dmaBytesInFlight();
          if (design.path(EndpointDesign.Step.ADD).contains(unit)) {
            aluBytesPerSecond += unit.lanes() * unit.bytesPerSecond();
          }
        }
        case OTHER -> {
          // What it does is not known, so it counts as a datapath of its width with a controller.
          stateMachines += unit.lanes();
          aluBytesPerSecond += unit.lanes() * unit.bytesPerSecond();
        }
        case SRAM_PORT, CHANNELS -> {}
      }
    }
    double own =
        parts.perSramMib() * sramBytes / BYTES_PER_MIB
            + parts.perFsm() * stateMachines
            + parts.perAlu() * aluBytesPerSecond / chip.power().ratedHz() / QUOTED_ALU_BYTES;
    return sramBytes + stateMachines + aluBytesPerSecond == 0
        ? 0
        : parts.scale() * (own + parts.rest());
  }
}
