package io.acesim.aceengine.library;

import static io.acesim.core.plugin.Stage.Chip.BUS_IN;
import static io.acesim.core.plugin.Stage.Chip.BUS_OUT;
import static io.acesim.core.plugin.Stage.Chip.READ_HBM;
import static io.acesim.core.plugin.Stage.Chip.WRITE_HBM;

import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.core.CollectiveKind;
import io.acesim.core.Division;
import io.acesim.core.plugin.Control;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.EndpointDesign.Step;
import io.acesim.core.plugin.Stage;
import java.util.List;

/**
 * NCCL's kernels for buffers that are registered with every peer. A member loads its slice from all
 * of them, adds, and stores the sum to all of them, so memory is read once and written once.
 */
record SymmetricKernels(Channels channels, long startPs, Library.Request request) {
  /** Loads and stores stream, so chunks only have to be small beside what the links hold. */
  private static final long CHUNK_BYTES = 128 << 10;

  /** Barriers stand around the whole collective, so no chunk waits for room. */
  private static final long WINDOW_BYTES = 32 << 20;

  List<Tuning> menu(boolean inSwitchOnly) {
    CollectiveKind kind = request.kind();
    Schedule direct = request.schedules().direct(kind);
    int most = channels.counts().most();
    Tuning large = tuning(direct, Protocol.SIMPLE, most);
    Tuning small =
        tuning(
            kind == CollectiveKind.ALL_REDUCE ? request.schedules().oneShot() : direct,
            Protocol.LL,
            most);
    if (!request.reducesInSwitch()) {
      return List.of(large, small);
    }
    // With the switch, a member's threads handle only its own slice, once in and once out.
    int members = request.nodes().members();
    Tuning inSwitch =
        tuning(
            request.schedules().inSwitch(request.switchEfficiency(), members),
            Protocol.SIMPLE,
            (int) Math.min(most, Division.ceil(2L * channels.counts().inSwitch(), members)));
    return inSwitchOnly ? List.of(inSwitch) : List.of(inSwitch, large, small);
  }

  private Tuning tuning(Schedule schedule, Protocol protocol, int most) {
    // Every peer's slice is spread over the blocks, so small buffers still use several.
    int count = (int) Math.max(1, Math.min(most, request.bytes() / (1 << 10)));
    Stage threads = StagedKernels.threads("adding", count * channels.rates().of(Protocol.SIMPLE));
    EndpointDesign design =
        EndpointDesign.withBuffer(WINDOW_BYTES)
            .on(Step.LOAD, READ_HBM)
            .on(Step.SEND, BUS_OUT)
            .on(Step.RECEIVE, BUS_IN)
            .on(Step.STORE, WRITE_HBM)
            .holding(count, EndpointDesign.Hold.WHILE_RUNNING)
            .controlledBy(
                new Control(
                    startPs,
                    0,
                    channels.delays().stepPs()
                        + (protocol == Protocol.LL ? 0 : channels.delays().barrierPs()),
                    new Control.Network(0, 0),
                    new Control.Wire(
                        protocol.payloadShare,
                        channels.storeEfficiency(),
                        protocol.fenceCrossings,
                        false)));
    if (request.kind() == CollectiveKind.ALL_GATHER) {
      design = design.on(Step.SEND, threads, BUS_OUT);
    } else {
      // In two shots, each addend that is loaded is matched by a store of the sum.
      boolean stores = schedule.phases().get(0).exchange().steps() > 1;
      design = design.on(Step.ADD, threads.times(stores ? 2 : 1));
    }
    long chunks = Math.max(1, Division.ceil(request.bytes(), CHUNK_BYTES));
    return new Tuning(schedule, protocol, design, CHUNK_BYTES, chunks);
  }
}
