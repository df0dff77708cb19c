package io.acesim.simulator.placement;

import io.acesim.aceengine.endpoint.Buffers;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.aceengine.library.Tuning;
import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.plugin.Control;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.simulator.machine.Chip;
import java.util.Optional;

/**
 * How a group runs one use: its schedule on the fabric, and what executes that on each chip.
 *
 * @param via the endpoint that it names in place of the chips' own
 * @param stretches the launches that together go once round a library's ring
 */
public record Execution(
    Footprint footprint, Optional<Tuning> tuning, Optional<String> via, int stretches) {

  public EndpointDesign design(Chip chip) {
    return tuning.isPresent() ? tuning.get().design() : chip.endpoints().via(via).design();
  }

  /** Cuts up a buffer of so many {@code launches}; a library has its own size of chunk. */
  public Chunks chunks(long bytes, int launches, long chunkBytes, DataType type) {
    return tuning
        .map(
            own ->
                new Chunks(
                    bytes * launches,
                    own.chunkBytes(),
                    Division.ceil(own.chunks() * launches, stretches),
                    type))
        .orElseGet(() -> new Chunks(bytes * launches, chunkBytes, type));
  }

  /** What keeps a member's chip from running it; a library cuts its chunks to fit. */
  public Optional<Buffers.Shortfall> shortfall(Chip chip, int member, long chunkBytes) {
    return tuning.isPresent() || footprint.schedule().phases().isEmpty()
        ? Optional.empty()
        : new Buffers(design(chip), footprint.work(member)).shortfall(chunkBytes);
  }

  /** What a chip takes to start it, bearing this share of a launch. */
  public double startPs(Chip chip, double launchShare) {
    if (footprint.schedule().phases().isEmpty()) {
      return 0;
    }
    Control control = design(chip).control();
    return launchShare * control.startPs()
        + (footprint.work(0).leavesNode() ? (double) control.network().startPs() / stretches : 0);
  }

  /** What results call it. */
  public String name() {
    return tuning.map(Tuning::name).orElse(footprint.schedule().algorithm());
  }
}
