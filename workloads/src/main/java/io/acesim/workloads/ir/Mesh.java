package io.acesim.workloads.ir;

import io.acesim.workloads.graph.Scope;
import java.util.stream.IntStream;

/**
 * Ranks as Megatron-LM orders them: tensor-parallel neighbours first, then the ranks that share a
 * sequence, then replicas, then stages. Each {@code ep} neighbouring runs of {@code expertTp} ranks
 * share one set of experts.
 *
 * @param shards the neighbouring replicas among which ZeRO divides; all of them without ZeRO
 * @param expertTp the ranks that share one expert: {@code tp}, or 1
 */
public record Mesh(int tp, int cp, int dp, int pp, int ep, int shards, int expertTp) {
  /** With each expert shared by a tensor-parallel group. */
  public Mesh(int tp, int cp, int dp, int pp, int ep, int shards) {
    this(tp, cp, dp, pp, ep, shards, tp);
  }

  /** Stages of so many ranks, which are not divided further. */
  public static Mesh of(int stageRanks, int stages) {
    return new Mesh(1, 1, stageRanks, stages, 1, stageRanks);
  }

  public Mesh withStages(int stages) {
    return new Mesh(tp, cp, dp, stages, ep, shards, expertTp);
  }

  public int stageRanks() {
    return tp * cp * dp;
  }

  public int firstRank(int stage) {
    return stage * stageRanks();
  }

  /** The ranks in each group of an axis. */
  public int size(MeshAxis axis) {
    return withinStage(axis).size();
  }

  public Scope groups(int stage, MeshAxis axis) {
    if (pp > 1) {
      return new Scope.Span(firstRank(stage), stageRanks(), withinStage(axis));
    }
    return axis == MeshAxis.STAGE ? new Scope.All() : withinStage(axis);
  }

  /** Each rank of one stage, with the one at its place in another. */
  public Scope pairs(int stage, int other) {
    return Scope.Pairs.between(firstRank(stage), firstRank(other), stageRanks());
  }

  /** The ranks of a stage that are at one place in their groups of an axis. */
  public Scope at(int stage, MeshAxis axis, int place) {
    Scope.Strided groups = withinStage(axis);
    return new Scope.Listed(
        IntStream.range(0, stageRanks())
            .filter(rank -> rank / groups.stride() % groups.size() == place)
            .mapToObj(rank -> firstRank(stage) + rank)
            .toList());
  }

  private Scope.Strided withinStage(MeshAxis axis) {
    return switch (axis) {
      case STAGE -> new Scope.Strided(stageRanks(), 1);
      case TENSOR -> new Scope.Strided(tp, 1);
      case CONTEXT -> new Scope.Strided(cp, tp);
      case EXPERT -> new Scope.Strided(ep, expertTp);
      case DATA -> new Scope.Strided(cp * shards, tp);
      case EXPERT_DATA -> new Scope.Strided(tp / expertTp * cp * shards / ep, expertTp * ep);
      case SHARD_COPIES -> new Scope.Strided(dp / shards, tp * cp * shards);
    };
  }
}
