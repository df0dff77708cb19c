package io.acesim.simulator.run;

import io.acesim.aceengine.algorithm.DesignedExchange;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.endpoint.DataPath;
import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.aceengine.endpoint.MemberWork;
import io.acesim.core.plugin.Stage;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Footprint;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import java.util.Map;

/** What plugins' endpoints and algorithms count when a collective runs. */
final class PluginCounts {
  private PluginCounts() {}

  /** Adds them to {@code totals}, summed over the machine's ranks. */
  static void add(CollectiveLaunch launch, Placement placement, Map<String, Double> totals) {
    for (Team.Member member : launch.team().members()) {
      double ranks = placement.weight(member.rank());
      Footprint footprint = member.footprint(launch.use());
      MemberWork work = footprint.work(member.seat().member());
      Chip chip = placement.chip(member.rank());
      Endpoint endpoint = chip.endpoints().via(member.seat().group().via());
      if (endpoint.fromPlugin() && !work.phases().isEmpty()) {
        var path = new DataPath(endpoint.design(), chip.host(), work);
        for (Stage.Unit unit : endpoint.design().units()) {
          totals.merge(
              endpoint.kind() + "." + unit.name() + "_bytes",
              ranks * launch.bytes() * path.passes(unit),
              Double::sum);
        }
      }
      for (Phase phase : footprint.schedule().phases()) {
        if (phase.exchange() instanceof DesignedExchange exchange) {
          exchange
              .counts()
              .forEach(
                  (name, amount) ->
                      totals.merge(
                          footprint.schedule().algorithm() + "." + name,
                          ranks * amount,
                          Double::sum));
        }
      }
    }
  }
}
