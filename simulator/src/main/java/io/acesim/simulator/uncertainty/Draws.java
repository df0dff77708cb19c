package io.acesim.simulator.uncertainty;

import static io.acesim.simulator.uncertainty.LatinHypercube.dot;
import static java.util.Objects.requireNonNull;

import io.acesim.core.Parallel;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Fidelity;
import io.acesim.simulator.scenario.Resolved;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Seeded draws of all uncertain parameters together. Every scenario gets the same factors in one
 * draw, so an error that two scenarios share cancels in the speed-up between them.
 */
public final class Draws {
  public static final int DEFAULT_COUNT = 40;

  /** Fewer draws than parameters cannot keep them uncorrelated. */
  public static final int LEAST_COUNT = 32;

  public static final int MOST_COUNT = 10_000;
  public static final long DEFAULT_SEED = 1;

  private static final int NAMED = 3;

  private static final int MOST_TRIED = 10;
  private static final double LEAST_OWN_SLOPE = 0.25;

  /** Near the outermost draws, since some parameters matter only beyond a threshold. */
  private static final double PROBE_SCORE = 1.5;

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
  public DrawnTimes run(Scenario scenario, Result result, int threads, Runnable afterRun) {
    boolean atFlow = Resolved.FIDELITY.in(ScenarioAccess.resolve(scenario).root()) == Fidelity.FLOW;
    Scenario quick =
        atFlow
            ? scenario
            : ScenarioAccess.varying(scenario, List.of("fidelity")).with("fidelity", "flow");
    double seconds = (atFlow ? result : quick.run()).seconds();
    var parameters = new OpenParameters(quick, result, ranges);
    ToDoubleFunction<IntToDoubleFunction> change =
        drawn -> seconds == 0 ? 0 : Math.log(parameters.seconds(drawn) / seconds);
    List<Double> changes =
        Parallel.map(
            IntStream.range(0, count).boxed().toList(),
            threads,
            "result",
            draw -> {
              double found = change.applyAsDouble(range -> scores[range][draw]);
              afterRun.run();
              return found;
            });
    return new DrawnTimes(
        result.seconds(),
        changes.stream().mapToDouble(each -> each).toArray(),
        parameters::key,
        change);
  }

  /** Of a {@code speedUp} that was found with no parameter drawn. */
  public Interval interval(double speedUp, DrawnTimes before, DrawnTimes after) {
    var changes = new double[count];
    Arrays.setAll(changes, draw -> before.change(draw) - after.change(draw));
    // Parameters alone leave out what the model lacks, which measured speed-ups show.
    int place = ParameterRange.placeOf("speedup", ranges);
    ParameterRange form = ranges.get(place);
    double gain = Math.log(Math.max(1 / form.most(), Math.min(form.most(), speedUp)));
    double[] sorted =
        IntStream.range(0, count)
            .mapToDouble(draw -> changes[draw] + gain * (form.factor(scores[place][draw]) - 1))
            .sorted()
            .toArray();
    return new Interval(
        speedUp * Math.exp(Math.min(0, quantile(sorted, 0.1))),
        speedUp * Math.exp(Math.max(0, quantile(sorted, 0.9))),
        influences(changes, before, after));
  }

  /** Each value stands for the middle of its stratum. */
  private static double quantile(double[] sorted, double share) {
    double place = share * sorted.length - 0.5;
    int below = (int) place;
    return sorted[below] + (place - below) * (sorted[below + 1] - sorted[below]);
  }

  /** Stagewise regression: the parameter that explains most, then most of what it leaves. */
  private List<Interval.Influence> influences(
      double[] changes, DrawnTimes before, DrawnTimes after) {
    double mean = Arrays.stream(changes).average().orElseThrow();
    double[] left = Arrays.stream(changes).map(change -> change - mean).toArray();
    double total = dot(left, left);
    var open = new TreeMap<Integer, String>();
    for (int i = 0; i < ranges.size(); i++) {
      int range = i;
      after.key(range).or(() -> before.key(range)).ifPresent(key -> open.put(range, key));
    }
    var found = new ArrayList<Interval.Influence>();
    for (int tried = 0;
        tried < MOST_TRIED && found.size() < NAMED && !open.isEmpty() && total > 0;
        tried++) {
      int range =
          Collections.max(
              open.keySet(), Comparator.comparingDouble(each -> Math.abs(dot(scores[each], left))));
      String key = requireNonNull(open.remove(range));
      double[] column = scores[range];
      double slope = dot(column, left) / dot(column, column);
      if (isOwn(slope, range, before, after)) {
        found.add(new Interval.Influence(key, slope * dot(column, left) / total));
        Arrays.setAll(left, draw -> left[draw] - slope * column[draw]);
      }
    }
    found.sort(Comparator.comparingDouble(Interval.Influence::share).reversed());
    return found;
  }

  /**
   * Where the response is not linear, a parameter that does nothing can seem to matter. So moving
   * it alone, one way or the other, must show a good part of its slope.
   */
  private static boolean isOwn(double slope, int range, DrawnTimes before, DrawnTimes after) {
    return slope != 0
        && DoubleStream.of(-PROBE_SCORE, PROBE_SCORE)
            .anyMatch(
                score ->
                    (before.changeAlone(range, score) - after.changeAlone(range, score))
                            / score
                            / slope
                        > LEAST_OWN_SLOPE);
  }
}
