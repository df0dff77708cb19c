package io.acesim.simulator.placement;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All of a graph that its placement depends on: which ranks run its steps, and what they exchange.
 *
 * @param uses by scope, in the order of the steps
 * @param vias each endpoint that an operation names, with where that is first done
 */
record ScopeUses(
    List<Steps.Channel> scopes, List<List<Group.Use>> uses, List<Map.Entry<String, Origin>> vias) {
  static ScopeUses of(Steps steps) {
    List<Steps.Channel> scopes = steps.scopes();
    var uses = new ArrayList<List<Group.Use>>();
    for (int scope = 0; scope < scopes.size(); scope++) {
      Set<Group.Use> own = new LinkedHashSet<>();
      for (Step step : steps.inScope(scope)) {
        if (step.work() instanceof Work.Collective) {
          own.add(Group.Use.of(step));
        }
      }
      uses.add(List.copyOf(own));
    }
    return new ScopeUses(scopes, uses, List.copyOf(steps.vias().entrySet()));
  }
}
