package io.acesim.simulator.cycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.acesim.core.SimulationException;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkerPoolTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7, 64})
  void everyListedTaskRunsOnceARoundAndItsWritesAreSeen(int threads) {
    int[] done = new int[13];
    int[] expected = new int[done.length];
    var random = new SplittableRandom(threads);
    try (var workers = new WorkerPool(threads, done.length, task -> done[task]++)) {
      for (int round = 0; round < 300; round++) {
        int[] listed =
            IntStream.range(0, done.length).filter(unused -> random.nextBoolean()).toArray();
        Arrays.stream(listed).forEach(task -> expected[task]++);

        workers.run(listed, listed.length);

        assertThat(done).isEqualTo(expected);
      }
    }
  }

  @Test
  void aFailureReachesTheCallerOnceNoTaskIsRunning() {
    var ended = new AtomicIntegerArray(4);
    try (var workers =
        new WorkerPool(
            4,
            4,
            task -> {
              ended.set(task, 1);
              if (task == 3) {
                throw new SimulationException("stuck");
              }
            })) {
      assertThatThrownBy(() -> workers.run(new int[] {0, 1, 2, 3}, 4))
          .isInstanceOf(SimulationException.class)
          .hasMessage("stuck");
      assertThat(ended).containsExactly(1, 1, 1, 1);
    }
  }
}
