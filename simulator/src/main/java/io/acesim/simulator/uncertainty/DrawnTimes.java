package io.acesim.simulator.uncertainty;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;

/**
 * How one scenario's time changes in each of the {@link Draws}. A change is the logarithm of a time
 * over that with no parameter drawn. Serves one thread.
 */
public final class DrawnTimes {
  private record Probe(int range, double score) {}

  private final double seconds;
  private final double[] changes;
  private final IntFunction<Optional<String>> keys;
  private final ToDoubleFunction<IntToDoubleFunction> simulation;
  private final Map<Probe, Double> probed = new HashMap<>();

  /**
   * @param keys the first key of a range that is drawn
   * @param simulation finds the change at one score for each range
   */
  DrawnTimes(
      double seconds,
      double[] changes,
      IntFunction<Optional<String>> keys,
      ToDoubleFunction<IntToDoubleFunction> simulation) {
    this.seconds = seconds;
    this.changes = changes;
    this.keys = keys;
    this.simulation = simulation;
  }

  /** Those of whichever of the two is quicker in each draw. */
  public DrawnTimes orQuicker(DrawnTimes other) {
    double least = Math.min(seconds, other.seconds);
    DoubleBinaryOperator quicker =
        (own, others) ->
            Math.min(own + Math.log(seconds / least), others + Math.log(other.seconds / least));
    var both = new double[changes.length];
    Arrays.setAll(both, draw -> quicker.applyAsDouble(changes[draw], other.changes[draw]));
    return new DrawnTimes(
        least,
        both,
        range -> key(range).or(() -> other.key(range)),
        scores ->
            quicker.applyAsDouble(
                simulation.applyAsDouble(scores), other.simulation.applyAsDouble(scores)));
  }

  double change(int draw) {
    return changes[draw];
  }

  Optional<String> key(int range) {
    return keys.apply(range);
  }

  /** With only one range off its median. This takes a run. */
  double changeAlone(int range, double score) {
    return key(range).isEmpty()
        ? 0
        : probed.computeIfAbsent(
            new Probe(range, score),
            unseen -> simulation.applyAsDouble(each -> each == range ? score : 0));
  }
}
