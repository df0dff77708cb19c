package io.acesim.core;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/**
 * A quantity that rests on some windows of a simulation, or on none if it is exact.
 *
 * @param deviation the standard deviation of what single windows would have given for it
 */
public record Estimate(double value, int windows, double deviation) {
  public static Estimate exactly(double value) {
    return new Estimate(value, 0, 0);
  }

  /** The mean of one or more windows of equal weight. */
  public static Estimate ofWindows(double... values) {
    double mean = Arrays.stream(values).average().orElseThrow();
    double squares = Arrays.stream(values).map(each -> (each - mean) * (each - mean)).sum();
    return new Estimate(mean, values.length, Math.sqrt(squares / Math.max(1, values.length - 1)));
  }

  /**
   * How much {@code total} grows in a step, from up to {@code most} windows that span the range.
   */
  public static Estimate ofSteps(IntToDoubleFunction total, int from, int to, int most) {
    double[] steps = new double[Math.min(most, to - from)];
    for (int window = 0; window < steps.length; window++) {
      int start = from + (to - from) * window / steps.length;
      int end = from + (to - from) * (window + 1) / steps.length;
      steps[window] = (total.applyAsDouble(end) - total.applyAsDouble(start)) / (end - start);
    }
    double mean = (total.applyAsDouble(to) - total.applyAsDouble(from)) / (to - from);
    return new Estimate(mean, steps.length, ofWindows(steps).deviation());
  }

  /** Adds another so many times. Deviations add up, as if their causes were one. */
  public Estimate plus(Estimate other, double times) {
    return new Estimate(
        value + times * other.value, windows + other.windows, deviation + times * other.deviation);
  }

  /** The deviation as a share of the value. */
  public double spread() {
    return value == 0 ? 0 : deviation / value;
  }

  /** The standard error, as a share of the value. */
  public double error() {
    return spread() / Math.sqrt(Math.max(1, windows));
  }
}
