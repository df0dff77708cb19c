package io.acesim.simulator;

import io.acesim.core.Bound;
import io.acesim.core.InputException;
import io.acesim.core.Parallel;
import io.acesim.core.SimulationException;
import io.acesim.core.input.Documents;
import io.acesim.simulator.run.RunObserver;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Internal: runs a scenario again with each of its resources doubled in turn. Any thread may ask
 * for its progress.
 */
public final class Doublings {
  /**
   * A run with twice as much of one resource, or half of one time.
   *
   * @param settings the keys that were changed, as {@code --set} takes them; none for the host
   * @param seconds NaN if it was refused
   * @param refusal why the doubled machine cannot run, if it cannot
   */
  public record Doubled(
      Bound resource,
      Map<String, String> settings,
      double seconds,
      double speedUp,
      Optional<String> refusal) {}

  private final Scenario scenario;
  private final Result asGiven;
  private final Map<Bound, Map<String, String>> settings = new LinkedHashMap<>();
  private final AtomicInteger done = new AtomicInteger();

  /** {@code asGiven} is the scenario's own result. */
  public Doublings(Scenario scenario, Result asGiven) {
    var keys = new ResourceKeys(ScenarioAccess.resolve(scenario), asGiven);
    this.scenario = with(scenario, keys.measured());
    this.asGiven = asGiven;
    for (Bound resource : Bound.values()) {
      Map<String, String> values = keys.doubling(resource);
      boolean waitsForHost =
          resource == Bound.HOST
              && asGiven.criticalPath().parts().stream()
                  .anyMatch(part -> part.bound() == Bound.HOST);
      if (!values.isEmpty() || waitsForHost) {
        settings.put(resource, values);
      }
    }
  }

  /** Runs them all. The largest speed-up comes first, and refusals last. */
  public List<Doubled> ranked(int threads) {
    return Parallel.map(
            List.copyOf(settings.entrySet()),
            threads,
            "result",
            each -> run(each.getKey(), each.getValue()))
        .stream()
        .sorted(
            Comparator.comparingDouble(each -> each.refusal().isPresent() ? 0 : -each.speedUp()))
        .toList();
  }

  /** From 0 to 1. */
  public double shareDone() {
    return (double) done.get() / Math.max(1, settings.size());
  }

  /** The fields {@code doubled} and {@code resources}. */
  public static Map<String, Object> toData(List<Doubled> ranked) {
    var speedUps = new LinkedHashMap<String, Object>();
    var resources = new LinkedHashMap<String, Object>();
    for (Doubled each : ranked) {
      Map<String, Object> data =
          Documents.map("description", each.resource().description(), "set", each.settings());
      resources.put(each.resource().key(), data);
      if (each.refusal().isPresent()) {
        data.put("refused", each.refusal().get());
      } else {
        data.put("time_s", each.seconds());
        speedUps.put(each.resource().key(), each.speedUp());
      }
    }
    return Documents.map("doubled", speedUps, "resources", resources);
  }

  private Doubled run(Bound resource, Map<String, String> values) {
    try {
      double seconds =
          (resource == Bound.HOST ? withQuickerHost() : with(scenario, values).run()).seconds();
      return new Doubled(
          resource,
          values,
          seconds,
          seconds == 0 ? 1 : asGiven.seconds() / seconds,
          Optional.empty());
    } catch (InputException | SimulationException e) {
      Parallel.stopIfInterrupted("result");
      return new Doubled(
          resource, values, Double.NaN, Double.NaN, Optional.of(String.valueOf(e.getMessage())));
    } finally {
      done.incrementAndGet();
    }
  }

  /** A trace's host has no key, so its gaps are halved in the graph. */
  private Result withQuickerHost() {
    Resolved resolved = ScenarioAccess.resolve(scenario);
    Graph graph =
        RecentGraphs.of(resolved.context())
            .read(resolved.root().get("workload"), resolved.machine().fabric().topology().sizes());
    return ScenarioAccess.run(
        scenario, graph.retimed(withQuickerHost(graph.ops())), RunObserver.NONE);
  }

  private static List<Op> withQuickerHost(List<Op> ops) {
    var changed = new ArrayList<Op>();
    for (Op op : ops) {
      if (op.work() instanceof Work.Loop loop) {
        changed.add(op.with(new Work.Loop(loop.count(), withQuickerHost(loop.body()))));
      } else if (op.work() instanceof Work.Delay delay && delay.cause() == Work.Delay.Cause.HOST) {
        changed.add(op.with(new Work.Delay(delay.durationPs() / 2, delay.cause())));
      } else {
        changed.add(op);
      }
    }
    return changed;
  }

  private static Scenario with(Scenario scenario, Map<String, String> values) {
    Scenario changed = scenario;
    for (Map.Entry<String, String> each : values.entrySet()) {
      changed = changed.with(each.getKey(), each.getValue());
    }
    return changed;
  }
}
