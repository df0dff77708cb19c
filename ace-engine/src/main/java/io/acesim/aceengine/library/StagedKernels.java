package io.acesim.aceengine.library;

import static io.acesim.core.plugin.Stage.Chip.BUS_OUT;

import io.acesim.aceengine.algorithm.InSwitch;
import io.acesim.aceengine.algorithm.NodeLayout;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.core.CollectiveKind;
import io.acesim.core.Division;
import io.acesim.core.Time;
import io.acesim.core.plugin.Control;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.EndpointDesign.Step;
import io.acesim.core.plugin.Stage;
import java.util.Arrays;
import java.util.List;

/**
 * NCCL's usual kernels, which pass data through buffers in the receiver's memory. Channels share
 * the links fairly and so fall in step: one chunk is a slice for each of them.
 */
record StagedKernels(Channels channels, EndpointDesign kernels, Library.Request request) {
  /** A ring's channel has two slices under way. */
  private static final int RING_WINDOW = 2;

  /** The slots of a connection's buffer. */
  private static final int SLOTS = 8;

  /** A slot of Simple's buffer, where NCCL starts from when it sizes a pipeline's slices. */
  private static final int SLOT_BYTES = 512 << 10;

  private static final int SWITCH_SLICE_BYTES = 128 << 10;

  /** How the buffer is cut, and how many chunks each phase takes at once. */
  private record Cut(long chunks, long window) {}

  List<Tuning> tunings(ChannelLayout layout, Protocol protocol) {
    NodeLayout nodes = request.nodes();
    int count = channelCount(layout, protocol);
    int rings = Math.min(count, nodes.mostRings());
    int treeNics = Math.min(nodes.width(), channels.counts().treeNics());
    int trees = nodes.nodes() > 1 ? Math.min(rings, treeNics) : rings;
    List<Schedule> schedules =
        switch (layout) {
          // Channels that do not share the rings out evenly load some links more than others.
          case RING ->
              List.of(
                  request
                      .schedules()
                      .rings(request.kind(), request.root(), count % rings == 0 ? rings : count));
          case TREE -> List.of(request.schedules().trees(trees));
          case NVLS -> List.of(request.schedules().inSwitch(request.switchEfficiency(), treeNics));
          case PAT -> List.of(request.schedules().pat(request.kind()));
          // The switch adds whole words, and would add the flags of LL and LL128 too.
          case GIVEN, HIERARCHICAL ->
              request.given().get().stream()
                  .filter(each -> protocol == Protocol.SIMPLE || !InSwitch.isUsedBy(each))
                  .toList();
        };
    int routes = layout == ChannelLayout.TREE ? trees : rings;
    return schedules.stream().map(each -> tuning(each, layout, protocol, count, routes)).toList();
  }

  private int channelCount(ChannelLayout layout, Protocol protocol) {
    Channels.Counts counts = channels.counts();
    boolean toAll = request.kind() == CollectiveKind.ALL_TO_ALL;
    long count = counts.most();
    if (layout == ChannelLayout.NVLS) {
      count = Math.min(count, counts.inSwitch());
    } else if (request.nodes().nodes() > 1) {
      count = Math.min(count, (long) counts.perNic() * request.nodes().width());
      count = Math.min(count, counts.acrossNodes());
    }
    // Each peer of an all-to-all has channels of its own, however little it gets.
    long leastBytes = (toAll ? Protocol.LL : protocol).leastChannelBytes;
    return (int) Math.max(1, Math.min(count, request.bytes() / leastBytes));
  }

  /** {@code routes} are the different rings or trees that the channels are dealt to. */
  private Tuning tuning(
      Schedule schedule, ChannelLayout layout, Protocol protocol, int count, int routes) {
    Cut cut = cut(schedule, layout, protocol, count);
    long chunkBytes = Math.max(1, Division.ceil(request.bytes(), cut.chunks()));
    double bytesPerSecond =
        count
            * channels.rates().of(protocol)
            * (layout == ChannelLayout.TREE ? channels.rates().treeShare() : 1);
    EndpointDesign design =
        EndpointDesign.withBuffer(cut.window() * chunkBytes)
            .holding(count, EndpointDesign.Hold.WHILE_RUNNING);
    for (Step step : Step.values()) {
      design = design.on(step, kernels.path(step).toArray(Stage[]::new));
    }
    // Along a tree or a chain, a member works for one route at a time, on that route's channels.
    boolean inTurns =
        layout == ChannelLayout.TREE || (layout == ChannelLayout.RING && request.kind().rooted());
    double idleShare = inTurns ? 1 - 1.0 / routes : 0;
    long ownChannelsPs = Math.round(idleShare * chunkBytes * Time.PS_PER_SECOND / bytesPerSecond);
    design =
        withChannels(design, layout, bytesPerSecond)
            .controlledBy(
                control(protocol, count, routes, ownChannelsPs)
                    .startingLater(
                        InSwitch.isUsedBy(schedule) ? channels.delays().switchStartPs() : 0));
    return new Tuning(schedule, protocol, design, chunkBytes, cut.chunks());
  }

  /** Threads that send, and those that copy into or out of the buffers, work side by side. */
  private EndpointDesign withChannels(EndpointDesign design, ChannelLayout layout, double rate) {
    Stage sending = threads("sending", rate);
    if (layout == ChannelLayout.NVLS) {
      return design
          .on(Step.LOAD, threads("copying-in", rate))
          .on(Step.STORE, threads("copying-out", rate));
    }
    design = design.on(Step.SEND, sending, BUS_OUT);
    // The same threads store the member's own share, in a step in which they send nothing.
    return switch (request.kind()) {
      case ALL_TO_ALL -> design.on(Step.STORE, threads("copying-out", rate));
      case REDUCE_SCATTER -> design.on(Step.STORE, sending);
      case ALL_GATHER, ALL_REDUCE ->
          layout == ChannelLayout.TREE
              ? design
              : design.on(Step.STORE, sending.times(1.0 / request.nodes().members()));
      case BROADCAST, REDUCE -> design;
    };
  }

  private Control control(Protocol protocol, int count, int routes, long ownChannelsPs) {
    Channels.Delays delays = channels.delays();
    // A NIC's proxy serves its channels in turn; an all-to-all has one for each peer.
    long turns =
        request.kind() == CollectiveKind.ALL_TO_ALL
            ? 1
            : Division.ceil(count, routes) * protocol.proxyTurns;

    return new Control(
        delays.startPs(),
        0,
        delays.signalPs(protocol) + ownChannelsPs,
        new Control.Network(delays.networkStartPs(), turns * delays.proxyPs()),
        new Control.Wire(
            protocol.payloadShare, channels.storeEfficiency(), protocol.fenceCrossings, true));
  }

  private Cut cut(Schedule schedule, ChannelLayout layout, Protocol protocol, int count) {
    int members = request.nodes().members();
    boolean pipelined =
        layout == ChannelLayout.NVLS || schedule.phases().size() > 1 || !schedule.symmetric();
    // The part of a chunk that a member sends in one step, to one peer or through the switch.
    double stepShare =
        layout == ChannelLayout.NVLS
            ? 1.0 / request.nodes().width()
            : request.kind() == CollectiveKind.ALL_TO_ALL || !schedule.symmetric()
                ? 1
                : layout == ChannelLayout.RING
                    ? 1.0 / members
                    : largestShare(schedule.phases().get(0));
    double channelBytes = stepShare * request.bytes() / count;
    long slice =
        protocol == Protocol.SIMPLE && layout == ChannelLayout.RING && !pipelined
            ? channels.driftBytes()
            : protocol.sliceBytes;
    long window = RING_WINDOW;
    if (pipelined && request.kind() != CollectiveKind.ALL_TO_ALL) {
      int steps = schedule.phases().stream().mapToInt(phase -> phase.exchange().steps()).sum();
      int levels =
          layout == ChannelLayout.TREE
              ? steps / 2
              : schedule.symmetric() || layout == ChannelLayout.NVLS
                  ? schedule.phases().size()
                  : steps;
      slice = Math.min(slice, layout == ChannelLayout.NVLS ? SWITCH_SLICE_BYTES : SLOT_BYTES);
      for (int least = 128 << 10; least >= 32 << 10; least /= 2) {
        while (slice > least && channelBytes / slice < slicesALevel(least) * levels) {
          slice /= 2;
        }
      }
      window = (long) SLOTS * steps;
    }
    long chunks = Math.max(1, (long) Math.ceil(channelBytes / slice));
    // Every second chunk goes the other way round, or takes the twin tree.
    boolean paired = !schedule.equals(schedule.reversed());
    return new Cut(paired ? chunks + chunks % 2 : chunks, window);
  }

  /**
   * NCCL halves a pipeline's slices, down to {@code leastBytes}, until each level has this many.
   */
  private static int slicesALevel(int leastBytes) {
    return leastBytes > 64 << 10 ? 8 : leastBytes > 32 << 10 ? 4 : 1;
  }

  private static double largestShare(Phase phase) {
    int steps = phase.exchange().steps();
    double[] slices = new double[steps];
    phase.exchange().bundles(0).forEach(bundle -> slices[bundle.step()] += bundle.slices());
    return phase.sliceShare() * Arrays.stream(slices).max().orElseThrow();
  }

  static Stage threads(String name, double bytesPerSecond) {
    return new Stage.Unit(name, bytesPerSecond, 1, Stage.Unit.Kind.CHANNELS);
  }
}
