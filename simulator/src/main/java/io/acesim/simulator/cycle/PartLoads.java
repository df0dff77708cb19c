package io.acesim.simulator.cycle;

import io.acesim.aceengine.cycle.Collective;
import io.acesim.aceengine.endpoint.Part;
import io.acesim.core.Bound;
import io.acesim.core.Traffic;
import io.acesim.core.probe.Probes;
import io.acesim.noc.fabric.Fabric;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.Limit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** How busy a collective keeps the parts of its members, from now on. Nothing else may run. */
final class PartLoads {
  /**
   * A part, and the share of the time for which it was busy.
   *
   * @param window whether it is room for requests or chunks, which fills behind any full resource
   */
  record Load(Limit part, boolean window, double share) {}

  private record Meter(Limit part, boolean window, DoubleSupplier busyPs) {}

  /** A resource this busy is named as the limit, not the window before it. */
  private static final double NEARLY_FULL = 0.8;

  /** A collective that keeps nothing this busy mostly waits. */
  private static final double LEAST_LIMIT = 0.5;

  private static final Set<Part> WINDOWS =
      Set.of(Part.REQUESTS, Part.SRAM, Part.FSMS, Part.STAGING);

  private final List<Meter> meters = new ArrayList<>();

  /** {@code offer} adds the probes of a simulated rank. */
  PartLoads(
      Placement placement, Team team, Collective collective, BiConsumer<Integer, Probes> offer) {
    Fabric fabric = placement.machine().fabric();
    for (int index = 0; index < team.members().size(); index++) {
      int member = index;
      int rank = team.members().get(member).rank();
      var probes = new Probes();
      offer.accept(rank, probes);
      for (Probes.Load load : probes.loads()) {
        switch (load.component()) {
          case Probes.CACHE -> watch(Limit.of(Bound.CACHE), false, load);
          case Probes.HBM -> watch(Limit.of(Bound.HBM), false, load);
          case Probes.NOC -> watch(Limit.of(Bound.NOC), false, load);
          case Probes.FABRIC ->
              watch(
                  Limit.of(fabric, placement.machineRank(rank) * fabric.ports() + load.instance()),
                  false,
                  load);
          default ->
              Arrays.stream(Part.values())
                  .filter(part -> part.component().equals(load.component()))
                  .forEach(part -> watch(Limit.of(part), WINDOWS.contains(part), load));
        }
      }
      meters.add(
          new Meter(
              Limit.HBM_SHARE,
              false,
              () ->
                  placement
                      .chip(rank)
                      .hbm()
                      .partitionPs(
                          collective.moved(member, Collective.Flow.READ),
                          collective.moved(member, Collective.Flow.WRITTEN))));
    }
  }

  /** The busiest resource and the fullest window, over the time since it was made. */
  List<Load> busiest(double elapsedPs) {
    return Stream.of(false, true)
        .flatMap(
            window ->
                meters.stream()
                    .filter(meter -> meter.window() == window)
                    .map(
                        meter ->
                            new Load(
                                meter.part(),
                                window,
                                meter.busyPs().getAsDouble() / Math.max(1, elapsedPs)))
                    .max(Comparator.comparingDouble(Load::share))
                    .stream())
        .toList();
  }

  /** Names what bounds a collective whose chunks move for this share of its time. */
  static Limit limit(List<Load> loads, double movingShare) {
    return loads.stream()
        .filter(load -> !load.window() && load.share() >= NEARLY_FULL)
        .findFirst()
        .or(() -> loads.stream().max(Comparator.comparingDouble(Load::share)))
        .filter(load -> load.share() * movingShare >= LEAST_LIMIT)
        .map(Load::part)
        .orElse(Limit.LATENCY);
  }

  private void watch(Limit part, boolean window, Probes.Load load) {
    double beforePs = load.busyPs().applyAsDouble(Traffic.COMMUNICATION);
    meters.add(
        new Meter(
            part, window, () -> load.busyPs().applyAsDouble(Traffic.COMMUNICATION) - beforePs));
  }
}
