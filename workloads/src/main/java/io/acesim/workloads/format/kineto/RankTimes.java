package io.acesim.workloads.format.kineto;

import static java.util.Objects.requireNonNull;

import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.graph.TracedRun;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** What one rank's recording took, kept to compare with other ranks' and with the replay. */
final class RankTimes {
  /** A rank's part in a collective or a transfer, which is one step of its program. */
  record Turn(int step, long startNs, long endNs) {
    long durationNs() {
      return endNs - startNs;
    }
  }

  long hostNs;

  /** While it computed or communicated, waits included. */
  long occupiedNs;

  /** NCCL's kernels that were launched before profiling began, and so are in no channel. */
  int launchedEarlier;

  private final long durationNs;
  private final LongStream.Builder startsNs = LongStream.builder();
  private final LongStream.Builder endsNs = LongStream.builder();
  private final Map<Object, List<Turn>> turnsByChannel = new HashMap<>();

  RankTimes(long durationNs) {
    this.durationNs = durationNs;
  }

  void addBusy(long startNs, long endNs) {
    startsNs.add(startNs);
    endsNs.add(endNs);
  }

  void addTurn(Object channel, Turn turn) {
    turnsByChannel.computeIfAbsent(channel, unused -> new ArrayList<>()).add(turn);
  }

  /**
   * Where profiling began between two members' launches of a collective, only the later one has its
   * arguments. That one keeps its recorded length too, so that the rest pair up.
   */
  static void dropUnpairedFirstTurns(List<RankTimes> ranks, List<List<RankStep>> programs) {
    var fewest = new HashMap<Object, RankTimes>();
    for (RankTimes rank : ranks) {
      rank.turnsByChannel.forEach(
          (channel, turns) ->
              fewest.merge(
                  channel,
                  rank,
                  (one, other) -> one.turns(channel).size() <= turns.size() ? one : other));
    }
    for (int rank = 0; rank < ranks.size(); rank++) {
      List<RankStep> program = programs.get(rank);
      ranks
          .get(rank)
          .turnsByChannel
          .forEach(
              (channel, turns) -> {
                RankTimes least = requireNonNull(fewest.get(channel));
                List<Turn> surplus = turns.subList(0, turns.size() - least.turns(channel).size());
                if (surplus.size() <= least.launchedEarlier) {
                  for (Turn turn : surplus) {
                    RankStep step = program.get(turn.step());
                    program.set(
                        turn.step(),
                        new RankStep(
                            step.id(),
                            Communication.lasting(turn.durationNs()),
                            step.after(),
                            0,
                            step.origin()));
                  }
                  surplus.clear();
                }
              });
    }
  }

  /**
   * Call once.
   *
   * @param replayed the ranks whose programs run
   * @param read those, and any others whose files show who waited for whom
   */
  static TracedRun.Times summary(List<RankTimes> replayed, List<RankTimes> read) {
    // Members that disagree on the number of turns cannot be matched, so the count is in the key.
    var shortestNs = new HashMap<List<Object>, long[]>();
    for (RankTimes rank : read) {
      rank.turnsByChannel.forEach(
          (channel, turns) ->
              shortestNs.merge(
                  List.of(channel, turns.size()),
                  turns.stream().mapToLong(Turn::durationNs).toArray(),
                  (one, other) -> {
                    Arrays.setAll(one, turn -> Math.min(one[turn], other[turn]));
                    return one;
                  }));
    }
    double collectivesNs = 0;
    double deviceNs = 0;
    for (RankTimes rank : replayed) {
      for (Map.Entry<Object, List<Turn>> channel : rank.turnsByChannel.entrySet()) {
        List<Turn> turns = channel.getValue();
        long[] ownNs = requireNonNull(shortestNs.get(List.of(channel.getKey(), turns.size())));
        for (int turn = 0; turn < turns.size(); turn++) {
          collectivesNs += (double) ownNs[turn];
          rank.addBusy(turns.get(turn).endNs() - ownNs[turn], turns.get(turn).endNs());
        }
      }
      deviceNs += (double) coveredNs(rank.startsNs.build(), rank.endsNs.build());
    }
    double toMeanPs = 1000.0 / replayed.size();
    return new TracedRun.Times(
        1000 * replayed.stream().mapToLong(rank -> rank.durationNs).max().orElseThrow(),
        toMeanPs * deviceNs,
        toMeanPs * collectivesNs,
        1000.0 * replayed.stream().mapToLong(rank -> rank.hostNs).max().orElseThrow(),
        read.size(),
        replayed.size() > 1);
  }

  /** The time that at least one of some intervals covers. */
  static long coveredNs(LongStream startsNs, LongStream endsNs) {
    long[] starts = startsNs.sorted().toArray();
    long[] ends = endsNs.sorted().toArray();
    long coveredNs = 0;
    for (int i = 0; i < starts.length; i++) {
      coveredNs += ends[i] - (i == 0 ? starts[0] : Math.max(starts[i], ends[i - 1]));
    }
    return coveredNs;
  }

  private List<Turn> turns(Object channel) {
    return turnsByChannel.getOrDefault(channel, List.of());
  }
}
