package io.acesim.workloads.ir;

/** A way to group the ranks of one pipeline stage. {@link Mesh} says which ranks each group has. */
public enum MeshAxis {
  /** All of them. */
  STAGE,
  /** Those that share one layer's products. */
  TENSOR,
  /** Those that share one sequence. */
  CONTEXT,
  /** Those that hold one set of experts between them. */
  EXPERT,
  /** Those that use the same weights, within one set of ZeRO's shards. */
  DATA,
  /** The same for an expert's weights. */
  EXPERT_DATA,
  /** Those that hold the same shard, where there are several sets of shards. */
  SHARD_COPIES;

  /** The axis along which an expert's weights, or any others, are replicated. */
  public static MeshAxis data(boolean expert) {
    return expert ? EXPERT_DATA : DATA;
  }
}
