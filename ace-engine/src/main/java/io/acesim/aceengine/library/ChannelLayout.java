package io.acesim.aceengine.library;

/** How a library joins its channels. */
public enum ChannelLayout {
  /** One ring through all ranks for each channel; across nodes, the rings take different NICs. */
  RING,
  /** A chain through each node, and two binary trees among the nodes. */
  TREE,
  /** The node's switch adds and multicasts; two binary trees join the nodes. */
  NVLS,
  /** Parallel aggregated trees, for an all-gather or a reduce-scatter with one rank a node. */
  PAT,
  /** As {@link #GIVEN}, dimension by dimension; inside a node, symmetric kernels still serve. */
  HIERARCHICAL,
  /** A schedule that the library did not choose, and all-to-all. */
  GIVEN
}
