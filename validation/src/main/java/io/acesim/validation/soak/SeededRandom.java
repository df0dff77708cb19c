package io.acesim.validation.soak;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Seeded choices. The JDK specifies {@link Random}'s sequence, so a seed means the same anywhere.
 */
final class SeededRandom {
  private final Random random;

  SeededRandom(long seed) {
    // Neighbouring seeds would otherwise begin with nearly the same numbers.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  /** Both ends are included. */
  int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  /** From 1 to {@code most}, each order of magnitude as likely as another. */
  long magnitude(long most) {
    return Math.round(StrictMath.pow((double) most, random.nextDouble()));
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  final <T> T pick(T... choices) {
    return pickFrom(List.of(choices));
  }

  <T> T pickFrom(Collection<T> choices) {
    return List.copyOf(choices).get(random.nextInt(choices.size()));
  }

  int divisorOf(int number) {
    return pickFrom(
        IntStream.rangeClosed(1, number).filter(each -> number % each == 0).boxed().toList());
  }

  /** So many different numbers below {@code bound}, in any order. */
  List<Integer> some(int count, int bound) {
    var all = new ArrayList<>(IntStream.range(0, bound).boxed().toList());
    Collections.shuffle(all, random);
    return List.copyOf(all.subList(0, count));
  }
}
