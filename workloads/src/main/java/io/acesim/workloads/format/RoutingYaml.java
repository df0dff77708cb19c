package io.acesim.workloads.format;

import io.acesim.core.Names;
import io.acesim.core.TokenRouting;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import java.util.Map;

/** The {@code routing} of an all-to-all between tokens and experts. */
final class RoutingYaml {
  private static final int LIMIT = 1 << 20;

  private RoutingYaml() {}

  static TokenRouting read(Field keys) {
    keys.allowOnly("phase", "form", "experts", "experts_per_token", "node_limit");
    int experts = keys.get("experts").integer(1, LIMIT);
    return new TokenRouting(
        keys.get("phase").choice(TokenRouting.Phase.class),
        keys.find("form")
            .map(form -> form.choice(TokenRouting.Form.class))
            .orElse(TokenRouting.Form.AUTO),
        experts,
        keys.get("experts_per_token").integer(1, Math.min(experts, TokenRouting.MOST_PER_TOKEN)),
        keys.find("node_limit").map(limit -> limit.integer(0, LIMIT)).orElse(0));
  }

  static Map<String, Object> plain(TokenRouting routing) {
    return Documents.map(
        "phase", Names.of(routing.phase()),
        "form", Names.of(routing.form()),
        "experts", routing.experts(),
        "experts_per_token", routing.perToken(),
        "node_limit", routing.nodeLimit());
  }
}
