package io.acesim.planner.tag;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A grouped model on a cluster: the choices there are, and what each one means. One thread only.
 */
final class Problem {
  /** A group may weigh this many times the mean, as in the paper. */
  private static final double GROUP_ALLOWANCE = 2;

  /** The same for the pieces of a model-parallel group, as in TAG's code. */
  private static final double PIECE_ALLOWANCE = 1.5;

  private record Cut(Range range, int pieces) {}

  private record Sharing(long subset, boolean whole, boolean bySpeed) {}

  private record Factoring(Range range, BatchSplit batchSplit) {}

  private final Layers layers;
  private final Cluster cluster;
  private final double[] speeds;
  private final double[] footprints;
  private final List<Range> groups;
  private final List<Action> actions;
  private final Map<Range, LayerBlock> blocks = new HashMap<>();
  private final Map<Factoring, LayerBlock> factoredBlocks = new HashMap<>();
  private final Map<Cut, List<Range>> cuts = new HashMap<>();
  private final Map<Sharing, BatchSplit> batchSplits = new HashMap<>();

  /** With at most {@code groupCount} groups of operators. */
  Problem(Layers layers, Cluster cluster, int groupCount) {
    this.layers = layers;
    this.cluster = cluster;
    int share = Math.max(1, layers.batch() / cluster.devices());
    List<LayerBlock> single =
        IntStream.range(0, layers.count())
            .mapToObj(layer -> block(new Range(layer, layer + 1)))
            .toList();
    speeds =
        cluster.groups().stream()
            .mapToDouble(
                group ->
                    1
                        / single.stream()
                            .mapToDouble(
                                block -> block.timePs(cluster, group.devices().get(0), share))
                            .sum())
            .toArray();
    footprints =
        single.stream()
            .mapToDouble(block -> (double) block.footprintBytes(layers.batch()))
            .toArray();
    // Time and parameters count alike, so that a heavy layer that is quick gets a choice of its
    // own.
    double totalBytes = Math.max(1, single.stream().mapToLong(LayerBlock::weightBytes).sum());
    double[] weights =
        single.stream()
            .mapToDouble(
                block ->
                    block.timePs(cluster, 0, share) * speeds[cluster.groupOf(0)]
                        + block.weightBytes() / totalBytes)
            .toArray();
    groups =
        Grouping.cut(
            new Range(0, layers.count()), weights, layers.edges(), groupCount, GROUP_ALLOWANCE);
    actions = cluster.actions(speeds);
  }

  Layers layers() {
    return layers;
  }

  Cluster cluster() {
    return cluster;
  }

  /** The layers of each group of operators. */
  List<Range> groups() {
    return groups;
  }

  List<Action> actions() {
    return actions;
  }

  /** How fast one device of a group runs the whole model, in no particular unit. */
  double speed(int deviceGroup) {
    return speeds[deviceGroup];
  }

  Strategy everywhere(Action action) {
    return new Strategy(Collections.nCopies(groups.size(), action));
  }

  /** All-reduce on every device, with batches in proportion to speed. */
  Strategy dataParallel() {
    return everywhere(new Action(cluster.everything(), Mode.ALL_REDUCE));
  }

  LayerBlock block(Range range) {
    return blocks.computeIfAbsent(range, unused -> LayerBlock.of(layers, range, List.of()));
  }

  /** Who gets which samples; for model parallelism, as if every device got all of them. */
  BatchSplit batchSplit(Action action, boolean bySpeed) {
    return batchSplits.computeIfAbsent(
        new Sharing(action.subset(), !action.mode().splitsBatch(), bySpeed),
        sharing -> {
          List<Integer> devices = cluster.devicesOf(action.subset());
          return sharing.whole()
              ? BatchSplit.whole(devices, layers.batch())
              : BatchSplit.split(
                  devices, layers.batch(), device -> bySpeed ? speeds[cluster.groupOf(device)] : 1);
        });
  }

  Deployment compile(Strategy strategy) {
    var placements = new ArrayList<BlockPlacement>();
    var pieces = new ArrayList<BlockPlacement>();
    for (int group = 0; group < groups.size(); group++) {
      Action action = strategy.actions().get(group);
      BatchSplit batchSplit = batchSplit(action, strategy.bySpeed());
      Range range = groups.get(group);
      if (action.mode() == Mode.MODEL_PARALLEL) {
        for (Range piece : cut(range, batchSplit.members())) {
          pieces.add(new BlockPlacement(group, block(piece), batchSplit, BlockPlacement.NO_SERVER));
        }
        continue;
      }
      for (Range part :
          strategy.byLayer() && !batchSplit.isWhole() ? cut(range, range.size()) : List.of(range)) {
        LayerBlock block = block(part);
        boolean exchanges = !batchSplit.isWhole() && block.exchangedBytes() > 0;
        boolean served = exchanges && action.mode() == Mode.PARAMETER_SERVER;
        boolean factored = exchanges && !served && strategy.factored().contains(group);
        int turn = strategy.byLayer() ? part.from() : group;
        placements.add(
            new BlockPlacement(
                group,
                factored ? factored(part, batchSplit) : block,
                batchSplit,
                served ? turn % batchSplit.members() : BlockPlacement.NO_SERVER));
      }
    }
    settle(pieces, placements);
    placements.sort(Comparator.comparingInt(placement -> placement.block().range().from()));
    return Compiler.compile(placements, cluster);
  }

  private List<Range> cut(Range range, int pieces) {
    return cuts.computeIfAbsent(
        new Cut(range, Math.min(pieces, range.size())),
        unused -> Grouping.cut(range, footprints, layers.edges(), pieces, PIECE_ALLOWANCE));
  }

  private LayerBlock factored(Range range, BatchSplit batchSplit) {
    return factoredBlocks.computeIfAbsent(
        new Factoring(range, batchSplit),
        unused ->
            LayerBlock.of(
                layers,
                range,
                FactorBroadcast.repeated(layers, block(range), batchSplit, cluster)));
  }

  /**
   * Adds the model-parallel pieces to {@code placements}, largest first, each on the device that it
   * leaves least full among those its group may use.
   */
  private void settle(List<BlockPlacement> pieces, List<BlockPlacement> placements) {
    if (pieces.isEmpty()) {
      return;
    }
    double[] usedBytes = new double[cluster.devices()];
    for (BlockPlacement placement : placements) {
      for (int member = 0; member < placement.batchSplit().members(); member++) {
        usedBytes[placement.batchSplit().devices().get(member)] +=
            (double)
                placement
                    .block()
                    .footprintBytes(placement.batchSplit().samples().get(member).size());
      }
    }
    pieces.sort(Comparator.comparingLong(piece -> -piece.block().footprintBytes(layers.batch())));
    for (BlockPlacement piece : pieces) {
      double bytes = (double) piece.block().footprintBytes(layers.batch());
      int device =
          Collections.min(
              piece.batchSplit().devices(),
              Comparator.comparingDouble(
                  each -> (usedBytes[each] + bytes) / cluster.memoryBytes(each)));
      usedBytes[device] += bytes;
      placements.add(
          new BlockPlacement(
              piece.group(),
              piece.block(),
              BatchSplit.whole(List.of(device), layers.batch()),
              BlockPlacement.NO_SERVER));
    }
  }
}
