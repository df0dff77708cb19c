package io.acesim.simulator.cycle.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Both fidelities read one description of a path, so they cannot check each other's bytes. These
 * are counted from the steps, in slices of a buffer of eight.
 *
 * <p>A ring all-reduce receives 14 slices and adds 7. Staged, it writes the 14 and its own sum, and
 * reads two addends 7 times and 7 copies. Beside memory, each arrival is one write and each send
 * one read. In the switch, a staged member reads 7 slices for the switch and adds 1 pair; it writes
 * the sum that arrives, its own, and 7 copies.
 */
class PathTrafficTest {
  @ParameterizedTest
  @CsvSource({
    "sm, none, ring, all-reduce, 21, 15, 14",
    "sm, nccl, ring, all-reduce, 21, 15, 14",
    "sm, nccl, ring, all-gather, 7, 7, 7",
    "sm, nccl, ring, reduce-scatter, 15, 8, 7",
    "sm, nccl, nvls, all-reduce, 9, 9, 8",
    "sm, nccl-symmetric, nvls, all-reduce, 8, 8, 8",
    "sm, nccl-symmetric, auto, reduce-scatter, 8, 1, 7",
    "dma, none, ring, all-reduce, 21, 15, 14",
    "dma, none, direct, all-gather, 7, 7, 7",
    "reducing-dma, none, ring, all-reduce, 21, 15, 14",
    "near-memory, none, ring, all-reduce, 14, 14, 14",
    "ace, none, ring, all-reduce, 8, 8, 14",
    "ace, none, ring, all-gather, 1, 8, 7",
    "ideal, none, ring, all-reduce, 0, 0, 14"
  })
  void bytesAreThoseCountedFromTheSteps(
      String kind, String library, String algorithm, String op, int reads, int writes, int sends) {
    double slice = 32 << 10;
    for (String fidelity : new String[] {"flow", "cycle"}) {
      Result.BytesPerRank moved =
          Scenario.parse(
                  """
                  machine: {preset: dgx-h100, ranks: 8, endpoint: {kind: %s, library: %s}, cache: {communication: bypass}}
                  collectives: {algorithm: %s}
                  fidelity: %s
                  workload: {ops: [{id: c, op: %s, size: 256 KiB}]}
                  """
                      .formatted(kind, library, algorithm, fidelity, op))
              .run()
              .bytesPerRank();

      assertThat(moved.hbmCommunicationRead() / slice).isCloseTo(reads, within(1e-6));
      assertThat(moved.hbmCommunicationWrite() / slice).isCloseTo(writes, within(1e-6));
      assertThat(moved.fabricSent() / slice).isCloseTo(sends, within(1e-6));
    }
  }
}
