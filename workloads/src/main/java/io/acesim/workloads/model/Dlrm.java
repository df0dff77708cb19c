package io.acesim.workloads.model;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.lower.Via;
import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.passes.SteadyState;
import io.acesim.workloads.passes.Training;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** DLRM (Naumov et al., 2019): data-parallel MLPs around embedding tables divided among ranks. */
public final class Dlrm implements Model {
  private enum Loop {
    PLAIN,
    OPTIMISED
  }

  private static final String LARGE = "the Large DLRM of Kalamkar et al., SC 2020, unconfirmed";
  private static final String ACE_LOOP = "the ACE paper's optimised loop, unconfirmed";
  private static final int COUNT_LIMIT = 1 << 12;
  private static final int WIDTH_LIMIT = 1 << 16;

  private static final Key<Integer> BATCH = CommonKeys.batch(512);
  private static final Key<Integer> TABLES =
      Key.count("tables", 64, COUNT_LIMIT, "embedding tables, over all ranks", LARGE);
  private static final Key<Integer> EMBEDDING_WIDTH =
      Key.count("embedding_width", 256, COUNT_LIMIT, "elements in a table's row", LARGE);
  private static final Key<Integer> LOOKUPS =
      Key.count(
          "lookups",
          15,
          COUNT_LIMIT,
          "rows summed for each sample and table",
          "the mean of production model A in Mudigere et al., ISCA 2022, unconfirmed");
  private static final Key<Integer> DENSE_FEATURES =
      Key.count("dense_features", 2048, WIDTH_LIMIT, "inputs to the bottom MLP", LARGE);
  private static final Key<Integer> BOTTOM_LAYERS =
      Key.count("bottom_layers", 8, COUNT_LIMIT, "layers in the bottom MLP", LARGE);
  private static final Key<Integer> BOTTOM_WIDTH =
      Key.count(
          "bottom_width", 2048, WIDTH_LIMIT, "width of the bottom MLP's hidden layers", LARGE);
  private static final Key<Integer> TOP_LAYERS =
      Key.count("top_layers", 16, COUNT_LIMIT, "layers in the top MLP", LARGE);
  private static final Key<Integer> TOP_WIDTH =
      Key.count("top_width", 4096, WIDTH_LIMIT, "width of the top MLP's hidden layers", LARGE);
  private static final Key<Loop> LOOP =
      new Key<>(
          "loop",
          "plain",
          "plain, or optimised: the next lookup and the last embedding update run in the background",
          "ASTRA-sim's HYBRID_DLRM loop",
          Types.choice(Loop.class));
  private static final Key<Integer> BACKGROUND_UNITS =
      Key.count("background_units", 1, 1 << 20, "compute units for that background work", ACE_LOOP);

  /** No time depends on it, since every row is taken to come from HBM. */
  private static final Key<Integer> ROWS =
      Key.count("rows", 6_000_000, 1 << 30, "rows in each table, which must fit in memory", LARGE);

  private static final String EMBEDDING = "embedding";

  @Override
  public String name() {
    return "dlrm";
  }

  @Override
  public String description() {
    return "DLRM recommendation: data-parallel MLPs, sharded embeddings and two all-to-alls";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(
        BATCH,
        CommonKeys.MIXED_PRECISION,
        TABLES,
        ROWS,
        EMBEDDING_WIDTH,
        LOOKUPS,
        DENSE_FEATURES,
        BOTTOM_LAYERS,
        BOTTOM_WIDTH,
        TOP_LAYERS,
        TOP_WIDTH,
        LOOP,
        BACKGROUND_UNITS,
        Via.DP,
        Via.EP);
  }

  @Override
  public Graph build(Field workload, int ranks) {
    var net = new LayerBuilder(ranks, BATCH.in(workload), CommonKeys.MIXED_PRECISION.in(workload));
    int width = EMBEDDING_WIDTH.in(workload);
    Tensor sparse =
        net.layer(EMBEDDING)
            .embedFeatures(TABLES.in(workload), ROWS.in(workload), width, LOOKUPS.in(workload));
    TensorProgram step =
        SteadyState.apply(Backward.PLAIN.train(around(sparse, net, workload), Optimiser.SGD));
    int units = BACKGROUND_UNITS.in(workload);
    return Lowering.toGraph(
        LOOP.in(workload) == Loop.OPTIMISED
            ? SteadyState.inBackground(step, EMBEDDING, units)
            : step,
        workload);
  }

  /** Here each table is a layer of its own, which can be placed as a whole. */
  @Override
  public Optional<Training> training(Field workload, int ranks) {
    var net =
        LayerBuilder.ofSamples(
            1, (long) ranks * BATCH.in(workload), CommonKeys.MIXED_PRECISION.in(workload));
    var sums = new ArrayList<Tensor>();
    for (int table = 1; table <= TABLES.in(workload); table++) {
      sums.add(
          net.layer("table" + table)
              .embedSparsely(
                  ROWS.in(workload), EMBEDDING_WIDTH.in(workload), LOOKUPS.in(workload)));
    }
    return Optional.of(
        new Training(around(net.layer(EMBEDDING).concatenate(sums), net, workload), Optimiser.SGD));
  }

  /** The two MLPs, and the interaction with {@code sparse} between them. */
  private static TensorProgram around(Tensor sparse, LayerBuilder net, Field workload) {
    Tensor x = net.input("features", DENSE_FEATURES.in(workload));
    x =
        mlp(
            net,
            "bottom",
            x,
            BOTTOM_LAYERS.in(workload),
            BOTTOM_WIDTH.in(workload),
            EMBEDDING_WIDTH.in(workload));
    Tensor dense = net.relu(x);
    x = net.layer("interaction").interact(dense, sparse);
    return net.loss(mlp(net, "top", x, TOP_LAYERS.in(workload), TOP_WIDTH.in(workload), 1));
  }

  private static Tensor mlp(
      LayerBuilder net, String name, Tensor input, int layers, int width, int lastWidth) {
    Tensor x = input;
    for (int layer = 1; layer < layers; layer++) {
      x = net.relu(net.layer(name + layer).dense(x, width));
    }
    return net.layer(name + layers).dense(x, lastWidth);
  }
}
