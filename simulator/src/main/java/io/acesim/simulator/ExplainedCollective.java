package io.acesim.simulator;

import io.acesim.core.input.Documents;
import io.acesim.simulator.flow.CollectiveArithmetic;
import io.acesim.simulator.placement.Rivals;
import io.acesim.simulator.scenario.Resolved;
import java.util.List;
import java.util.Map;

/**
 * Internal: how long one of a scenario's collectives takes alone at flow, and why it runs as it
 * does.
 *
 * @param name of the first operation that is like it
 * @param bytes one rank's whole buffer
 * @param firstRank of the first group that runs it
 * @param count in a step, on the rank that runs it most
 */
public record ExplainedCollective(
    String name,
    String kind,
    long bytes,
    int ranks,
    int firstRank,
    double count,
    String algorithm,
    CollectiveArithmetic arithmetic,
    Rivals rivals) {

  /** False where collectives queue as splits, whose time has no such arithmetic. */
  public static boolean covers(Scenario scenario) {
    Resolved resolved = ScenarioAccess.resolve(scenario);
    return resolved.policy(resolved.machine()).splitting().isEmpty();
  }

  /** The {@code most} that take a rank longest in all, the longest first. */
  public static List<ExplainedCollective> of(Scenario scenario, int most) {
    if (!covers(scenario)) {
      throw ScenarioAccess.resolve(scenario)
          .root()
          .get("collectives")
          .get("splits")
          .error(
              "a collective that queues as splits has no arithmetic to show. Set it to 0 to see that of whole collectives.");
    }
    return ScenarioAccess.varying(scenario, List.of("fidelity"))
        .with("fidelity", "flow")
        .prepare()
        .collectives()
        .longest(most);
  }

  public Map<String, Object> toData() {
    return Documents.map(
        "name", name,
        "kind", kind,
        "bytes", bytes,
        "ranks", ranks,
        "first_rank", firstRank,
        "count", count,
        "algorithm", algorithm,
        "solo_s", arithmetic.seconds(),
        "terms_s",
            Documents.map(
                "start", arithmetic.start(),
                "link_latency", arithmetic.linkLatency(),
                "control", arithmetic.control(),
                "on_links", arithmetic.onLinks(),
                "endpoint", arithmetic.endpoint(),
                "other_chunks", arithmetic.otherChunks(),
                "overlap", arithmetic.overlap()),
        "chunks", arithmetic.chunks(),
        "phases", arithmetic.phases().stream().map(ExplainedCollective::toData).toList(),
        "rates", arithmetic.rates().stream().map(ExplainedCollective::toData).toList(),
        "rivals", rivals.estimates().stream().map(ExplainedCollective::toData).toList());
  }

  private static Map<String, Object> toData(CollectiveArithmetic.PhaseTimes phase) {
    return Documents.map(
        "ranks",
        phase.ranks(),
        "steps",
        phase.steps(),
        "sent_bytes",
        phase.sentBytes(),
        "link_Bps",
        phase.linkBytesPerSecond(),
        "link_latency_s",
        phase.linkLatency(),
        "control_s",
        phase.control(),
        "on_links_s",
        phase.onLinks());
  }

  private static Map<String, Object> toData(CollectiveArithmetic.Rate rate) {
    return Documents.map(
        "resource",
        rate.resource(),
        "bytes",
        rate.bytes(),
        "rate_Bps",
        rate.bytesPerSecond(),
        "basis",
        rate.basis());
  }

  private static Map<String, Object> toData(Rivals.Estimate rival) {
    Map<String, Object> data =
        Documents.map("algorithm", rival.algorithm(), "chosen", rival.chosen());
    if (rival.channels() > 0) {
      data.put("channels", rival.channels());
    }
    if (Double.isFinite(rival.seconds())) {
      data.put("estimate_s", rival.seconds());
    }
    return data;
  }
}
