package io.acesim.planner.tag;

/**
 * A block with its devices.
 *
 * @param group the group of operators that it is, or is a part of
 * @param server the member of {@code batchSplit} that sums the gradients, or {@link #NO_SERVER}
 */
record BlockPlacement(int group, LayerBlock block, BatchSplit batchSplit, int server) {
  static final int NO_SERVER = -1;
}
