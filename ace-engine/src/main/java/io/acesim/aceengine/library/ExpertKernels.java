package io.acesim.aceengine.library;

import io.acesim.aceengine.algorithm.BulkDispatch;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.algorithm.Transfer;
import io.acesim.core.Division;
import io.acesim.core.plugin.Control;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.EndpointDesign.Step;
import io.acesim.core.plugin.Stage;
import java.util.List;

/**
 * The all-to-all kernels of a library for experts, such as DeepEP. They take all their units at any
 * size, and post to the NIC themselves, with no proxy on the host.
 *
 * @param bytesPerSecond what one unit sends
 * @param sumShare of that rate, where units add results and forward the sums
 * @param storeEfficiency the share of a node link's payload rate that their stores attain
 * @param startPs with the launch, and an exchange of how many tokens each rank will get
 * @param lowLatencyStartPs the same where room is kept for every token, so nothing is counted first
 */
public record ExpertKernels(
    double bytesPerSecond,
    double sumShare,
    double storeEfficiency,
    long startPs,
    long lowLatencyStartPs) {
  /** What a unit takes on at once: about a dozen of DeepSeek-V3's tokens, for 8 experts each. */
  private static final int SLICE_BYTES = 512 << 10;

  /** The slices that a unit's queue to a peer holds. */
  private static final int SLOTS = 8;

  List<Tuning> menu(Channels channels, EndpointDesign kernels, Library.Request request) {
    return request.given().get().stream()
        .map(schedule -> tuning(schedule, channels, kernels, request))
        .toList();
  }

  private Tuning tuning(
      Schedule schedule, Channels channels, EndpointDesign kernels, Library.Request request) {
    int units = channels.counts().most();
    long chunks = Math.max(1, Division.ceil(request.bytes(), (long) units * SLICE_BYTES));
    long chunkBytes = Math.max(1, Division.ceil(request.bytes(), chunks));
    EndpointDesign design =
        EndpointDesign.withBuffer(SLOTS * chunkBytes)
            .holding(units, EndpointDesign.Hold.WHILE_RUNNING);
    for (Step step : Step.values()) {
      design = design.on(step, kernels.path(step).toArray(Stage[]::new));
    }
    boolean forwardsSums =
        schedule.phases().size() > 1
            && schedule.phases().get(0).exchange().sends(0).stream().anyMatch(Transfer::reduces);
    Stage sending =
        StagedKernels.threads("sending", units * bytesPerSecond * (forwardsSums ? sumShare : 1));
    Channels.Delays delays = channels.delays();
    var control =
        new Control(
            request.routed() && !BulkDispatch.isUsedBy(schedule) ? lowLatencyStartPs : startPs,
            0,
            delays.signalPs(Protocol.SIMPLE),
            new Control.Network(delays.networkStartPs(), 0),
            new Control.Wire(1, storeEfficiency, 0, false));
    design =
        design
            .on(Step.SEND, sending.times(handledPerByteSent(schedule)), Stage.Chip.BUS_OUT)
            .controlledBy(control);
    return new Tuning(schedule, Protocol.SIMPLE, design, chunkBytes, chunks);
  }

  /** What a rank keeps for itself passes through the same queues as a peer's share. */
  private static double handledPerByteSent(Schedule schedule) {
    double sent = 0;
    double own = 0;
    for (Phase phase : schedule.phases()) {
      List<Transfer> sends = phase.exchange().sends(0);
      double share = phase.sliceShare() * sends.stream().mapToDouble(Transfer::size).sum();
      sent += share;
      own += share / sends.size();
    }
    return sent > 0 ? 1 + own / sent : 1;
  }
}
