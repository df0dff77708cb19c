package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Factors a count of ranks into dimensions of alike sizes, as a slice of a TPU pod is. */
final class EvenSizes {
  /** The longest side over the shortest. Beyond it a slice is a line that nobody builds. */
  private static final int ASPECT_LIMIT = 4;

  private EvenSizes() {}

  /**
   * The sizes, largest first. Refuses a count that has none alike, naming the nearest slices.
   *
   * @param block the ranks of the unit that large slices are made of; smaller ones are its halves
   */
  static int[] of(Field field, int ranks, int dimensions, int block) {
    int[] sizes = factors(ranks, dimensions);
    if (alike(sizes)) {
      return sizes;
    }
    IntPredicate exists =
        count ->
            (count % block == 0 || (count < block && Integer.bitCount(count) == 1))
                && alike(factors(count, dimensions));
    int below = IntStream.iterate(ranks, count -> count - 1).filter(exists).findFirst().orElse(1);
    int above = IntStream.iterate(ranks, count -> count + 1).filter(exists).findFirst().orElse(1);
    throw field.error(
        "%s ranks make no slice with sides of alike length, only %s. The nearest slices have %s and %s ranks. For a shape of your own, set machine.fabric.shape."
            .formatted(
                ranks,
                Arrays.stream(sizes).mapToObj(String::valueOf).collect(Collectors.joining("x")),
                below,
                above));
  }

  private static boolean alike(int[] sizes) {
    return sizes[0] <= ASPECT_LIMIT * sizes[sizes.length - 1];
  }

  /** Gives each prime factor, largest first, to the dimension that is then the smallest. */
  private static int[] factors(int ranks, int dimensions) {
    var primes = new ArrayDeque<Integer>();
    for (int factor = 2, left = ranks; left > 1; factor++) {
      for (; left % factor == 0; left /= factor) {
        primes.push(factor);
      }
    }
    int[] sizes = new int[dimensions];
    Arrays.fill(sizes, 1);
    for (int prime : primes) {
      sizes[0] *= prime;
      Arrays.sort(sizes);
    }
    return IntStream.range(0, dimensions).map(index -> sizes[dimensions - 1 - index]).toArray();
  }
}
