package io.acesim.simulator.uncertainty;

import static io.acesim.simulator.uncertainty.LatinHypercube.dot;

import io.acesim.core.InputException;
import io.acesim.core.Parallel;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Fidelity;
import io.acesim.simulator.scenario.Resolved;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Seeded draws of all uncertain parameters together. Every scenario gets the same factors in one
 * draw, so an error that two scenarios share cancels in the speed-up between them.
 */
public final class Draws {
  public static final int DEFAULT_COUNT = 40;

  /** Fewer draws than parameters cannot keep them uncorrelated. */
  public static final int LEAST_COUNT = 30;

  public static final int MOST_COUNT = 10_000;
  public static final long DEFAULT_SEED = 1;

  private static final int NAMED = 3;

  /** A parameter that does nothing can seem to explain this much. */
  private static final double LEAST_SHARE = 0.005;

  /** One scenario's times in all the draws. */
  public static final class Times {
    private final List<OpenParameters> parameters;
    private final double seconds;

    /** The logarithm of each, over the time with no parameter drawn. */
    private final double[] changes;

    private Times(List<OpenParameters> parameters, double seconds, double[] changes) {
      this.parameters = parameters;
      this.seconds = seconds;
      this.changes = changes;
    }

    /** Those of whichever of the two is quicker in each draw. */
    public Times orQuicker(Times other) {
      double least = Math.min(seconds, other.seconds);
      var both = new double[changes.length];
      Arrays.setAll(
          both,
          draw ->
              Math.min(
                  changes[draw] + Math.log(seconds / least),
                  other.changes[draw] + Math.log(other.seconds / least)));
      return new Times(
          Stream.concat(parameters.stream(), other.parameters.stream()).toList(), least, both);
    }
  }

  private final List<ParameterRange> ranges = ParameterRange.bundled();
  private final int count;
  private final double[][] scores;

  public Draws(int count, long seed) {
    this.count = count;
    scores = LatinHypercube.scores(ranges.size(), count, seed);
  }

  public int count() {
    return count;
  }

  /**
   * Runs every draw, at flow whatever the scenario's fidelity.
   *
   * @param result the scenario's own
   * @param afterRun is called from any thread
   */
  public Times run(Scenario scenario, Result result, int threads, Runnable afterRun) {
    boolean atFlow = Resolved.FIDELITY.in(ScenarioAccess.resolve(scenario).root()) == Fidelity.FLOW;
    Scenario quick =
        atFlow
            ? scenario
            : ScenarioAccess.varying(scenario, List.of("fidelity")).with("fidelity", "flow");
    double seconds = (atFlow ? result : quick.run()).seconds();
    var parameters = new OpenParameters(quick, result, ranges);
    List<Double> changes =
        Parallel.map(
            IntStream.range(0, count).boxed().toList(),
            threads,
            "result",
            draw -> {
              double drawn = seconds(parameters.at(range -> scores[range][draw]), draw);
              afterRun.run();
              return seconds == 0 ? 0 : Math.log(drawn / seconds);
            });
    return new Times(
        List.of(parameters),
        result.seconds(),
        changes.stream().mapToDouble(each -> each).toArray());
  }

  /** Of a {@code speedUp} that was found with no parameter drawn. */
  public Interval interval(double speedUp, Times before, Times after) {
    var changes = new double[count];
    Arrays.setAll(changes, draw -> before.changes[draw] - after.changes[draw]);
    double[] sorted = Arrays.stream(changes).sorted().toArray();
    return new Interval(
        speedUp * Math.exp(Math.min(0, quantile(sorted, 0.1))),
        speedUp * Math.exp(Math.max(0, quantile(sorted, 0.9))),
        influences(changes, before, after));
  }

  /** Leaving out a draw that cannot run would narrow the interval unseen. */
  private static double seconds(Scenario drawn, int draw) {
    try {
      return drawn.run().seconds();
    } catch (InputException e) {
      throw new InputException(
          "Draw %s of the parameters cannot run, so there is no interval. Keys that you set are not drawn. %s"
              .formatted(draw + 1, e.getMessage()));
    }
  }

  /** Each value stands for the middle of its stratum. */
  private static double quantile(double[] sorted, double share) {
    double place = share * sorted.length - 0.5;
    int below = (int) place;
    return sorted[below] + (place - below) * (sorted[below + 1] - sorted[below]);
  }

  /** Stagewise regression: the parameter that explains most, then most of what it leaves. */
  private List<Interval.Influence> influences(double[] changes, Times before, Times after) {
    double mean = Arrays.stream(changes).average().orElseThrow();
    double[] left = Arrays.stream(changes).map(change -> change - mean).toArray();
    double total = dot(left, left);
    Map<Integer, String> open = new LinkedHashMap<>();
    for (int i = 0; i < ranges.size(); i++) {
      int range = i;
      Stream.concat(after.parameters.stream(), before.parameters.stream())
          .flatMap(each -> each.key(range).stream())
          .findFirst()
          .ifPresent(name -> open.put(range, name));
    }
    var influences = new ArrayList<Interval.Influence>();
    while (influences.size() < NAMED && !open.isEmpty() && total > 0) {
      var best =
          open.entrySet().stream()
              .max(Comparator.comparingDouble(each -> Math.abs(dot(scores[each.getKey()], left))))
              .orElseThrow();
      double[] column = scores[best.getKey()];
      double slope = dot(column, left) / dot(column, column);
      influences.add(new Interval.Influence(best.getValue(), slope * dot(column, left) / total));
      Arrays.setAll(left, draw -> left[draw] - slope * column[draw]);
      open.remove(best.getKey());
    }
    return influences.stream()
        .filter(each -> each.share() >= LEAST_SHARE)
        .sorted(Comparator.comparingDouble(Interval.Influence::share).reversed())
        .toList();
  }
}
