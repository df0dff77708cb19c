package io.acesim.simulator.uncertainty;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.scenario.Trees;
import io.acesim.workloads.Workloads;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys of one scenario that are drawn: those that apply, and that its user left open. */
final class OpenParameters {
  private static final String WORKLOAD = "workload.";
  private static final String CONTENTION = "breakdown_s.contention";
  private static final Origin DRAWN = Origin.named("--interval");
  private static final Pattern QUANTITY = Pattern.compile("([\\d.]+(?:[eE][-+]?\\d+)?)(.*)");

  /** {@code range} is a place in the list of ranges. */
  private record Parameter(int range, String key, double value, String unit) {}

  private final Scenario scenario;
  private final List<ParameterRange> ranges;
  private final int contention;
  private final List<Parameter> parameters = new ArrayList<>();

  OpenParameters(Scenario scenario, Result result, List<ParameterRange> ranges) {
    this.scenario = scenario;
    this.ranges = ranges;
    contention = ParameterRange.placeOf(CONTENTION, ranges);
    Resolved resolved = ScenarioAccess.resolve(scenario);
    Map<String, String> presumed = Workloads.presumed(resolved.root().get("workload"));
    Set<String> users = users(result);
    for (int i = 0; i < ranges.size(); i++) {
      ParameterRange range = ranges.get(i);
      if (!range.isOfScenario()
          || (!range.users().isEmpty() && range.users().stream().noneMatch(users::contains))) {
        continue;
      }
      for (String key : range.keys()) {
        Matcher quantity =
            QUANTITY.matcher(
                key.startsWith(WORKLOAD)
                    ? presumed.getOrDefault(key.substring(WORKLOAD.length()), "")
                    : open(resolved, key).orElse(""));
        if (quantity.matches() && Double.parseDouble(quantity.group(1)) > 0) {
          parameters.add(
              new Parameter(i, key, Double.parseDouble(quantity.group(1)), quantity.group(2)));
        }
      }
    }
    if (parameters.stream().allMatch(each -> each.key().startsWith(WORKLOAD))) {
      throw new InputException(
          "--interval: no parameter of this machine can be drawn, since all count as set by you. That is so in a result saved without its `given`. Name the machine by its preset.");
    }
  }

  /** The first key of a range that is drawn here. */
  Optional<String> key(int range) {
    return range == contention
        ? Optional.of(CONTENTION)
        : parameters.stream().filter(each -> each.range() == range).map(Parameter::key).findFirst();
  }

  /** Its time at one score for each range. Leaving out a draw would narrow the interval unseen. */
  double seconds(IntToDoubleFunction scores) {
    try {
      Result result = at(scores).run();
      double factor = ranges.get(contention).factor(scores.applyAsDouble(contention));
      return result.seconds() + (factor - 1) * result.breakdown().totalContention();
    } catch (InputException e) {
      throw new InputException(
          "One draw of the parameters cannot run, so there is no interval. Keys that you set are not drawn. "
              + e.getMessage());
    }
  }

  /** The scenario at those scores. */
  Scenario at(IntToDoubleFunction scores) {
    Scenario drawn = scenario;
    for (Parameter each : parameters) {
      ParameterRange range = ranges.get(each.range());
      double value =
          Math.min(range.most(), each.value() * range.factor(scores.applyAsDouble(each.range())));
      String text = new BigDecimal(value, new MathContext(4)).toPlainString() + each.unit();
      drawn = ScenarioAccess.with(drawn, each.key(), new Node.Scalar(text, false, DRAWN));
    }
    return drawn;
  }

  private static Set<String> users(Result result) {
    var users = new HashSet<String>();
    for (var endpoint : ScenarioAccess.endpoints(result)) {
      users.add(endpoint.kind());
      endpoint.library().ifPresent(unused -> users.add("library"));
    }
    return users;
  }

  private Optional<String> open(Resolved resolved, String key) {
    Field root = resolved.root();
    String declared =
        resolved.keys().byPath().keySet().stream()
            .filter(path -> (key + ".").startsWith(path + "."))
            .findFirst()
            .orElseThrow();
    if (ScenarioAccess.isGiven(scenario, declared) || !resolved.keys().applies(declared, root)) {
      return Optional.empty();
    }
    return Trees.find(root.node(), Trees.path(key, DRAWN))
        .map(value -> new Field(key, value).text());
  }
}
