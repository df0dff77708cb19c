package io.acesim.planner.tag;

import io.acesim.core.CollectiveKind;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sufficient factor broadcasting: replicas may gather the tensors that a gradient is made of, and
 * each make it whole, instead of all-reducing it. Choosing the steps to repeat is a minimum cut.
 */
final class FactorBroadcast {
  /** Stands for the producer of a tensor that no candidate makes. */
  static final int OUTSIDE = -1;

  /** A tensor that must be gathered if a reader of it is repeated and its producer is not. */
  record Factor(int producer, List<Integer> readers, double gatherPs) {}

  private FactorBroadcast() {}

  /**
   * The steps whose repetition costs least, gathers included.
   *
   * @param netPs what repeating each step adds, less the all-reduce that it saves
   */
  static BitSet cheapest(double[] netPs, List<Factor> factors) {
    var graph = new MinimumCut();
    Arrays.stream(netPs).forEach(unused -> graph.addNode());
    int repeated = graph.addNode();
    int left = graph.addNode();
    for (int step = 0; step < netPs.length; step++) {
      graph.addEdge(
          netPs[step] < 0 ? repeated : step, netPs[step] < 0 ? step : left, Math.abs(netPs[step]));
    }
    for (Factor factor : factors) {
      // However many readers are repeated, the one edge out of this node is cut once.
      int needed = graph.addNode();
      factor.readers().forEach(reader -> graph.addEdge(reader, needed, Double.POSITIVE_INFINITY));
      graph.addEdge(
          needed, factor.producer() == OUTSIDE ? left : factor.producer(), factor.gatherPs());
    }
    return graph.sourceSide(repeated, left).get(0, netPs.length);
  }

  /** The steps to repeat in a block whose batch is split, at the simulator's prices. */
  static List<Statement> repeated(
      Layers layers, LayerBlock block, BatchSplit batchSplit, Cluster cluster) {
    var gradients = new HashSet<>(block.exchanged());
    List<Statement> steps = candidates(layers, block);
    double sumPsPerByte =
        cluster
            .prices()
            .collective(CollectiveKind.ALL_REDUCE, batchSplit.devices())
            .price(block.exchangedBytes())
            .psPerByte();
    double[] netPs = new double[steps.size()];
    var producers = new HashMap<Tensor, Integer>();
    var readers = new LinkedHashMap<Tensor, List<Integer>>();
    for (int at = 0; at < steps.size(); at++) {
      Statement step = steps.get(at);
      Tensor output = step.outputs().get(0);
      netPs[at] =
          slowestPs(
              layers, step, BatchSplit.whole(batchSplit.devices(), batchSplit.batch()), cluster);
      if (gradients.contains(output)) {
        // Nothing else reads a gradient, so the run on the replica's own samples is saved too.
        netPs[at] -=
            slowestPs(layers, step, batchSplit, cluster)
                + sumPsPerByte * layers.kept(output).localBytes();
      }
      producers.put(output, at);
      for (Tensor input : step.inputs()) {
        if (layers.flow(input) != null) {
          readers.computeIfAbsent(input, unused -> new ArrayList<>()).add(at);
        }
      }
    }
    CostTable.Route gather =
        cluster.prices().collective(CollectiveKind.ALL_GATHER, batchSplit.devices());
    int padded = batchSplit.mostSamples() * batchSplit.members();
    var factors = new ArrayList<Factor>();
    readers.forEach(
        (tensor, ofTensor) ->
            factors.add(
                new Factor(
                    producers.getOrDefault(tensor, OUTSIDE),
                    ofTensor,
                    gather.price(layers.size(tensor).bytes(padded)).soloPs())));
    return cheapest(netPs, factors).stream().mapToObj(steps::get).toList();
  }

  /** The steps that give the same result when they are run again on the whole batch. */
  static List<Statement> candidates(Layers layers, LayerBlock block) {
    var gradients = new HashSet<>(block.exchanged());
    block.backward().steps().forEach(step -> step.inputs().forEach(gradients::remove));
    return Stream.concat(block.forward().steps().stream(), block.backward().steps().stream())
        .filter(
            step ->
                repeatable(step, gradients)
                    && layers.work(step, layers.batch()) instanceof Work.Compute)
        .toList();
  }

  /**
   * A replica's own batch statistics, and a recurrence's inner state, exist for its samples alone.
   */
  private static boolean repeatable(Statement step, Set<Tensor> gradients) {
    Tensor output = step.outputs().get(0);
    return (Layers.perSample(output) || gradients.contains(output))
        && step.inputs().stream().noneMatch(input -> input.layout() instanceof Layout.Local);
  }

  private static double slowestPs(
      Layers layers, Statement step, BatchSplit batchSplit, Cluster cluster) {
    return IntStream.range(0, batchSplit.members())
        .mapToDouble(
            member ->
                cluster
                    .prices()
                    .kernels(
                        batchSplit.devices().get(member),
                        List.of(layers.work(step, batchSplit.samples().get(member).size())))
                    .soloPs())
        .max()
        .orElseThrow();
  }
}
