package io.acesim.planner.tag.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Trains a network by Adam (Kingma and Ba, ICLR 2015), with clipped gradients. */
public final class Adam {
  private static final int BATCH = 16;
  private static final double FIRST_DECAY = 0.9;
  private static final double SECOND_DECAY = 0.999;
  private static final double EPSILON = 1e-8;

  /** As in TAG's code. */
  private static final double LARGEST_NORM = 0.6;

  /** A question, and the probabilities that it should get. */
  @SuppressWarnings("ArrayRecordComponent") // Its arrays are only read, and never compared.
  public record Lesson(Query query, double[] wanted) {}

  private final AttentionNetwork network;
  private final List<Tape.Variable> weights;
  private final List<double[]> means;
  private final List<double[]> squares;
  private double firstBias = 1;
  private double secondBias = 1;

  public Adam(AttentionNetwork network) {
    this.network = network;
    weights = network.weights();
    means = weights.stream().map(weight -> new double[weight.value.getNumElements()]).toList();
    squares = means.stream().map(double[]::clone).toList();
  }

  /** Goes through the lessons once, in a random order, and returns their mean cross-entropy. */
  public double epoch(List<Lesson> lessons, double rate, Random random) {
    var shuffled = new ArrayList<>(lessons);
    Collections.shuffle(shuffled, random);
    double loss = 0;
    for (int start = 0; start < shuffled.size(); start += BATCH) {
      List<Lesson> batch = shuffled.subList(start, Math.min(shuffled.size(), start + BATCH));
      weights.forEach(weight -> weight.gradient().zero());
      for (Lesson lesson : batch) {
        loss += network.learn(lesson.query(), lesson.wanted());
      }
      step(rate, batch.size());
    }
    return loss / lessons.size();
  }

  private void step(double rate, int lessons) {
    double norm =
        Math.sqrt(
            weights.stream()
                .flatMapToDouble(weight -> Arrays.stream(weight.gradient().data))
                .map(each -> each * each)
                .sum());
    double scale = Math.min(1.0 / lessons, LARGEST_NORM / norm);
    firstBias *= FIRST_DECAY;
    secondBias *= SECOND_DECAY;
    for (int at = 0; at < weights.size(); at++) {
      double[] mean = means.get(at);
      double[] square = squares.get(at);
      Tape.Variable weight = weights.get(at);
      for (int i = 0; i < mean.length; i++) {
        double gradient = scale * weight.gradient().data[i];
        mean[i] += (1 - FIRST_DECAY) * (gradient - mean[i]);
        square[i] += (1 - SECOND_DECAY) * (gradient * gradient - square[i]);
        weight.value.data[i] -=
            rate * mean[i] / (1 - firstBias) / (Math.sqrt(square[i] / (1 - secondBias)) + EPSILON);
      }
    }
  }
}
