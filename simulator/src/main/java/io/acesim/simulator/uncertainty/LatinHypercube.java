package io.acesim.simulator.uncertainty;

import java.util.Random;
import java.util.stream.IntStream;

/**
 * Draws in which each parameter visits every stratum of its distribution once, and no two are much
 * correlated. A few dozen such draws give a spread as well as hundreds of independent ones.
 */
final class LatinHypercube {
  private static final int SWAPS_PER_PARAMETER = 4000;

  private LatinHypercube() {}

  /** By parameter and draw: logistic scores, scaled so that four fifths lie within -1 and 1. */
  static double[][] scores(int parameters, int draws, long seed) {
    var random = new Random(seed);
    var scores = new double[parameters][draws];
    for (double[] column : scores) {
      for (int draw = 0; draw < draws; draw++) {
        column[draw] = StrictMath.log((draw + 0.5) / (draws - draw - 0.5)) / StrictMath.log(9);
        swap(column, draw, random.nextInt(draw + 1));
      }
    }
    var products = new double[parameters][parameters];
    for (int a = 0; a < parameters; a++) {
      for (int b = 0; b < parameters; b++) {
        products[a][b] = dot(scores[a], scores[b]);
      }
    }
    for (int trial = 0; trial < SWAPS_PER_PARAMETER * parameters; trial++) {
      swapIfLessCorrelated(
          scores, products, trial % parameters, random.nextInt(draws), random.nextInt(draws));
    }
    return scores;
  }

  static double dot(double[] one, double[] other) {
    return IntStream.range(0, one.length).mapToDouble(i -> one[i] * other[i]).sum();
  }

  private static void swapIfLessCorrelated(
      double[][] scores, double[][] products, int own, int i, int j) {
    var changes = new double[scores.length];
    double growth = 0;
    for (int other = 0; other < scores.length; other++) {
      if (other != own) {
        changes[other] = (scores[own][j] - scores[own][i]) * (scores[other][i] - scores[other][j]);
        growth += changes[other] * (2 * products[own][other] + changes[other]);
      }
    }
    if (growth < 0) {
      swap(scores[own], i, j);
      for (int other = 0; other < scores.length; other++) {
        products[own][other] += changes[other];
        products[other][own] = products[own][other];
      }
    }
  }

  private static void swap(double[] values, int i, int j) {
    double held = values[i];
    values[i] = values[j];
    values[j] = held;
  }
}
