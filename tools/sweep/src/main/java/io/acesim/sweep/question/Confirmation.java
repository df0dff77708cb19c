package io.acesim.sweep.question;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Node;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One case's baseline and candidate on a shorter step, at {@code flow} and at {@code sampled}. */
record Confirmation(Finding of, Map<String, Node> changes, Pair flow, Pair sampled) {
  record Pair(Result baseline, Result candidate) {
    double speedUp() {
      return baseline.seconds() / candidate.seconds();
    }

    Map<String, Object> toData() {
      return Documents.map(
          "baseline_s",
          baseline.seconds(),
          "candidate_s",
          candidate.seconds(),
          "speedup",
          speedUp());
    }
  }

  static Confirmation run(Finding of, Map<String, Node> changes, int threads) {
    return new Confirmation(
        of, changes, at("flow", of, changes, threads), at("sampled", of, changes, threads));
  }

  /** Whether the case's verdict stands if its interval moves as the speed-up does here. */
  boolean upholds(double worth) {
    double factor = sampled.speedUp() / flow.speedUp();
    return Finding.Verdict.of(of.gain().interval(), worth / factor) == of.verdict();
  }

  List<String> notes() {
    return Stream.of(sampled.baseline(), sampled.candidate())
        .flatMap(result -> result.notes().stream())
        .distinct()
        .toList();
  }

  Map<String, Object> settings() {
    var settings = new LinkedHashMap<String, Object>();
    changes.forEach((key, value) -> settings.put(key, value.plain()));
    return settings;
  }

  Map<String, Object> toData() {
    return Documents.map(
        "workload", of.of().workload(),
        "machine", of.of().machine(),
        "set", settings(),
        "flow", flow.toData(),
        "sampled", sampled.toData());
  }

  private static Pair at(String fidelity, Finding of, Map<String, Node> changes, int threads) {
    List<Result> results =
        Stream.of(of.baseline(), of.candidate())
            .map(each -> ScenarioAccess.merged(each.tuned().scenario(), changes))
            .map(
                each ->
                    ScenarioAccess.varying(each, List.of("fidelity")).with("fidelity", fidelity))
            .map(each -> each.onThreads(threads))
            .map(Scenario::run)
            .toList();
    return new Pair(results.get(0), results.get(1));
  }
}
