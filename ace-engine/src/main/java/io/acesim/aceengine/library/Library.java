package io.acesim.aceengine.library;

import io.acesim.aceengine.algorithm.InSwitch;
import io.acesim.aceengine.algorithm.LibrarySchedules;
import io.acesim.aceengine.algorithm.NodeLayout;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.core.CollectiveKind;
import io.acesim.core.plugin.EndpointDesign;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A collectives library such as NCCL: a menu of schedules and protocols for its channels.
 *
 * @param kernels the bare path of compute units, which its channels take
 * @param symmetricStartPs given if buffers are registered with every peer, so that kernels inside
 *     one node load and store them directly
 * @param experts kernels of its own for all-to-alls
 */
public record Library(
    Channels channels,
    EndpointDesign kernels,
    OptionalLong symmetricStartPs,
    Optional<ExpertKernels> experts) {

  /** One without kernels for experts. */
  public Library(Channels channels, EndpointDesign kernels, OptionalLong symmetricStartPs) {
    this(channels, kernels, symmetricStartPs, Optional.empty());
  }

  /**
   * A collective among two or more members.
   *
   * @param switchEfficiency the share of its rate that the node's switch keeps when it reduces; 0
   *     if it cannot
   * @param routed whether it takes tokens to their experts, or back
   * @param given the schedules to take where the library does not lay out its own
   */
  public record Request(
      CollectiveKind kind,
      int root,
      long bytes,
      LibrarySchedules schedules,
      double switchEfficiency,
      boolean routed,
      Supplier<List<Schedule>> given) {
    NodeLayout nodes() {
      return schedules.layout();
    }

    boolean isSend() {
      return kind == CollectiveKind.BROADCAST && nodes().members() == 2;
    }

    boolean reducesInSwitch() {
      return kind == CollectiveKind.ALL_REDUCE
          && switchEfficiency > 0
          && nodes().even()
          && nodes().width() >= InSwitch.LEAST_PLACES;
    }
  }

  /**
   * The ways it can run a collective, of which the quickest is taken. A forced layout or protocol
   * that cannot serve this one gives way, as in NCCL, to those that can.
   */
  public List<Tuning> menu(Request request, TuningOverrides overrides) {
    if (experts.isPresent() && request.kind() == CollectiveKind.ALL_TO_ALL) {
      return experts.get().menu(channels, kernels, request);
    }
    List<Tuning> all =
        isSymmetric(request, overrides.layout())
            ? new SymmetricKernels(channels, symmetricStartPs.getAsLong(), request)
                .menu(overrides.layout().equals(Optional.of(ChannelLayout.NVLS)))
            : staged(request, overrides);
    List<Tuning> wanted =
        all.stream()
            .filter(tuning -> overrides.protocol().equals(Optional.of(tuning.protocol())))
            .toList();
    return wanted.isEmpty() ? all : wanted;
  }

  private boolean isSymmetric(Request request, Optional<ChannelLayout> forced) {
    return symmetricStartPs.isPresent()
        && request.nodes().nodes() == 1
        && !request.kind().rooted()
        && request.kind() != CollectiveKind.ALL_TO_ALL
        && forced
            .map(
                Set.of(ChannelLayout.NVLS, ChannelLayout.PAT, ChannelLayout.HIERARCHICAL)::contains)
            .orElse(true);
  }

  private List<Tuning> staged(Request request, TuningOverrides overrides) {
    var staged = new StagedKernels(channels, kernels, request);
    var menu = new ArrayList<Tuning>();
    for (ChannelLayout layout : layouts(request, overrides.layout())) {
      for (Protocol protocol : protocols(request, layout)) {
        menu.addAll(staged.tunings(layout, protocol));
      }
    }
    return menu;
  }

  private static List<ChannelLayout> layouts(Request request, Optional<ChannelLayout> forced) {
    CollectiveKind kind = request.kind();
    if (kind == CollectiveKind.ALL_TO_ALL
        || forced
            .filter(Set.of(ChannelLayout.GIVEN, ChannelLayout.HIERARCHICAL)::contains)
            .isPresent()) {
      return List.of(ChannelLayout.GIVEN);
    }
    var layouts = new ArrayList<>(List.of(ChannelLayout.RING));
    if (kind == CollectiveKind.ALL_REDUCE) {
      // A pair's tree is its ring.
      if (request.nodes().members() > 2 || forced.isPresent()) {
        layouts.add(ChannelLayout.TREE);
      }
    } else if (!kind.rooted()
        && request.nodes().nodes() > 2
        && request.nodes().nodes() == request.nodes().members()) {
      layouts.add(ChannelLayout.PAT);
    }
    if (request.reducesInSwitch()) {
      layouts.add(ChannelLayout.NVLS);
    }
    return forced.filter(layouts::contains).map(List::of).orElse(layouts);
  }

  private static List<Protocol> protocols(Request request, ChannelLayout layout) {
    if (layout == ChannelLayout.NVLS || layout == ChannelLayout.PAT) {
      return List.of(Protocol.SIMPLE);
    }
    return request.kind() == CollectiveKind.ALL_TO_ALL || request.isSend()
        ? List.of(Protocol.LL, Protocol.SIMPLE)
        : List.of(Protocol.values());
  }
}
