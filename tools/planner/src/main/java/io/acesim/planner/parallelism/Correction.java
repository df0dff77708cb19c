package io.acesim.planner.parallelism;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/**
 * Learns how simulated times differ from estimates: a Gaussian process over the logarithm of their
 * ratio, in which layouts err alike as far as they share keys and spend their time alike. Its
 * Cholesky factor grows by a row with each layout.
 */
final class Correction {
  // Standard deviations before any simulation. They decide what is simulated, and no time.
  private static final double COMMON = 0.3;
  private static final double OF_SHARE = 0.25;
  private static final double OF_KEY = 0.006;
  private static final double OF_COMBINATION = 0.015;
  private static final double OF_ONE = 0.003;

  /** What is left of the combinations' correlation for each key that differs. */
  private static final double DECAY = 0.75;

  /** A layout is tried if it could be the best by so many standard deviations. */
  private static final double OPTIMISM = 2;

  private final List<LayoutEstimate> chosen = new ArrayList<>();
  private final IdentityHashMap<LayoutEstimate, List<Double>> rows = new IdentityHashMap<>();
  private final List<Double> pivots = new ArrayList<>();

  /** How far each simulation was from its forecast, in standard deviations. */
  private final List<Double> surprises = new ArrayList<>();

  /** A time that the layout is unlikely to beat. */
  double optimisticSeconds(LayoutEstimate estimate) {
    List<Double> row = row(estimate);
    double squares = surprises.stream().mapToDouble(each -> each * each).sum();
    double scale = Math.max(1, squares / Math.max(1, surprises.size()));
    return estimate.seconds()
        * Math.exp(dot(row, surprises) - OPTIMISM * Math.sqrt(scale * variance(estimate)));
  }

  /** Notes that it will be simulated, which makes those like it less worth trying beside it. */
  void choose(LayoutEstimate estimate) {
    pivots.add(Math.sqrt(variance(estimate)));
    chosen.add(estimate);
  }

  /** Takes the time of the first chosen layout that lacks one; nothing if it could not run. */
  void learn(Optional<Double> seconds) {
    int index = surprises.size();
    LayoutEstimate estimate = chosen.get(index);
    double forecast = dot(row(estimate), surprises);
    surprises.add(
        seconds.isPresent()
            ? (Math.log(seconds.get() / estimate.seconds()) - forecast) / pivots.get(index)
            : 0);
  }

  private double variance(LayoutEstimate estimate) {
    List<Double> row = row(estimate);
    return Math.max(0, covariance(estimate, estimate) - dot(row, row)) + OF_ONE * OF_ONE;
  }

  private List<Double> row(LayoutEstimate estimate) {
    List<Double> row = rows.computeIfAbsent(estimate, unused -> new ArrayList<>());
    for (int index = row.size(); index < chosen.size(); index++) {
      LayoutEstimate other = chosen.get(index);
      row.add(
          (covariance(estimate, other) - dot(row, requireNonNull(rows.get(other))))
              / pivots.get(index));
    }
    return row;
  }

  private static double covariance(LayoutEstimate one, LayoutEstimate other) {
    int differing = one.layout().distance(other.layout());
    return COMMON * COMMON
        + OF_SHARE * OF_SHARE * dot(one.shares(), other.shares())
        + OF_KEY * OF_KEY * (LayoutKey.ALL.size() - differing)
        + OF_COMBINATION * OF_COMBINATION * Math.pow(DECAY, differing);
  }

  /** Over the length of the shorter. */
  private static double dot(List<Double> one, List<Double> other) {
    double sum = 0;
    for (int i = 0; i < Math.min(one.size(), other.size()); i++) {
      sum += one.get(i) * other.get(i);
    }
    return sum;
  }
}
