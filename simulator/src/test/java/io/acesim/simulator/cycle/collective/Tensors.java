package io.acesim.simulator.cycle.collective;

import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.algorithm.Transfer;
import io.acesim.aceengine.cycle.Payload;
import io.acesim.core.CollectiveKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random integer for each byte of each member's buffer, and what a collective makes of them. */
final class Tensors implements Payload {
  private final CollectiveKind kind;
  private final int members;
  private final int root;
  private final int blocks;
  private final int blockSize;

  /** By member, block and place in the block. */
  private final int[][][] inputs;

  private final int[][][] outputs;

  Tensors(Schedule schedule, long bytes) {
    kind = schedule.kind();
    members = schedule.members();
    root = schedule.root();
    blocks = schedule.blocks();
    blockSize = (int) ((bytes + blocks - 1) / blocks);
    var random = new Random(bytes);
    inputs = new int[members][blocks][];
    for (int[][] buffer : inputs) {
      Arrays.setAll(buffer, block -> random.ints(blockSize).toArray());
    }
    outputs = new int[members][blocks][blockSize];
  }

  /** Whether every member has stored what the collective's definition says it should. */
  boolean areRight() {
    for (int member = 0; member < members && members > 1; member++) {
      for (int block = 0; block < blocks; block++) {
        int[] due = due(member, block);
        if (due != null && !Arrays.equals(due, outputs[member][block])) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  public Contents chunk(long offset, long bytes) {
    return new Piece((int) offset, (int) bytes);
  }

  private int[] due(int member, int block) {
    return switch (kind) {
      case ALL_REDUCE -> sum(block);
      case REDUCE_SCATTER -> block % members == member ? sum(block) : null;
      case REDUCE -> member == root ? sum(block) : null;
      case ALL_GATHER -> inputs[block % members][block];
      case BROADCAST -> inputs[root][block];
      case ALL_TO_ALL -> inputs[block][member];
    };
  }

  private int[] sum(int block) {
    int[] sum = new int[blockSize];
    for (int[][] buffer : inputs) {
      Arrays.setAll(sum, i -> sum[i] + buffer[block][i]);
    }
    return sum;
  }

  private final class Piece implements Contents {
    private final int start;
    private final int size;
    private final int[][][] held = new int[members][][];

    /** The blocks of each member's second buffer and scratch space, numbered on from its own. */
    private final List<Map<Integer, int[]>> spare =
        Stream.<Map<Integer, int[]>>generate(HashMap::new).limit(members).toList();

    private final Phase[] phases = new Phase[members];

    Piece(int start, int size) {
      this.start = start;
      this.size = size;
    }

    @Override
    public void load(int member) {
      held[member] = new int[blocks][];
      Arrays.setAll(
          held[member], block -> Arrays.copyOfRange(inputs[member][block], start, start + size));
    }

    @Override
    public Runnable pack(int member, Phase phase, Transfer transfer, long offset, long bytes) {
      int receiver = phase.memberAt(member, transfer.to());
      int[][] from = blocksOf(phase, member, transfer.slice());

      int first = (int) offset;
      int[] values =
          IntStream.range(first, first + (int) bytes)
              .map(at -> from[at / size][at % size])
              .toArray();
      return () -> {
        int[][] into = blocksOf(phase, receiver, transfer.intoSlice());
        for (int at = first; at < first + values.length; at++) {
          int[] block = into[at / size];
          block[at % size] = values[at - first] + (transfer.reduces() ? block[at % size] : 0);
        }
      };
    }

    @Override
    public void store(int member) {
      endPhase(member);
      for (int block = 0; block < blocks; block++) {
        System.arraycopy(held[member][block], 0, outputs[member][block], start, size);
      }
    }

    private int[][] blocksOf(Phase phase, int member, int slice) {
      if (!phase.equals(phases[member])) {
        endPhase(member);
        phases[member] = phase;
      }
      int buffer = slice / phase.exchange().slices();
      return IntStream.of(phase.blocksIn(member, slice, blocks))
          .mapToObj(
              block ->
                  buffer == 0
                      ? held[member][block]
                      : spare
                          .get(member)
                          .computeIfAbsent(buffer * blocks + block, unused -> new int[size]))
          .toArray(int[][]::new);
    }

    private void endPhase(int member) {
      Arrays.setAll(
          held[member],
          block -> spare.get(member).getOrDefault(blocks + block, held[member][block]));
      spare.get(member).clear();
    }
  }
}
