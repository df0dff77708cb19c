package io.acesim.planner.tag;

import io.acesim.core.CollectiveKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Turns placed blocks into tasks. As in the baseline's loop, a block is updated just before its
 * next forward pass, so that only it waits for its gradients.
 */
final class Compiler {
  /**
   * One member's buffers for one placement. The weights' and gradients' own memory is counted with
   * the placement, so they lie in {@code resident}.
   */
  private record Replica(Buffer stash, Buffer partial, Buffer summed, Buffer weights) {
    static Replica of(BlockPlacement placement, int member) {
      LayerBlock block = placement.block();
      int device = placement.batchSplit().devices().get(member);
      var gradients = new Buffer.Gradients(block);
      var resident = new Buffer(gradients, device, 0);
      return new Replica(
          new Buffer(
              new Buffer.Stash(block),
              device,
              block.stash().bytes(placement.batchSplit().samples().get(member).size())),
          new Buffer(gradients, block.exchangedBytes(), resident),
          new Buffer(gradients, block.exchangedBytes(), resident),
          new Buffer(new Buffer.Weights(block), block.exchangedBytes(), resident));
    }
  }

  private final Deployment deployment;
  private final TensorExchange exchange;

  private Compiler(List<BlockPlacement> placements, Cluster cluster) {
    deployment = new Deployment(placements, cluster.devices());
    exchange = new TensorExchange(cluster, deployment);
  }

  /** {@code placements} cover the model's layers, in order. */
  static Deployment compile(List<BlockPlacement> placements, Cluster cluster) {
    var compiler = new Compiler(placements, cluster);
    placements.forEach(compiler::expectInputs);
    var replicas = new ArrayList<List<Replica>>();
    placements.forEach(placement -> replicas.add(compiler.forward(placement)));
    for (int at = placements.size() - 1; at >= 0; at--) {
      compiler.backward(placements.get(at), replicas.get(at));
    }
    return compiler.deployment;
  }

  private void expectInputs(BlockPlacement placement) {
    LayerBlock block = placement.block();
    block.forward().inputs().forEach(flow -> exchange.expect(flow, placement.batchSplit()));
    block.backward().inputs().forEach(flow -> exchange.expect(flow, placement.batchSplit()));
    block.repeat().inputs().forEach(flow -> exchange.expect(flow, everywhere(placement)));
  }

  private List<Replica> forward(BlockPlacement placement) {
    var replicas = new ArrayList<Replica>(placement.batchSplit().members());
    for (int member = 0; member < placement.batchSplit().members(); member++) {
      replicas.add(Replica.of(placement, member));
    }
    boolean served = placement.server() != BlockPlacement.NO_SERVER;
    if (!served) {
      run(
          placement,
          placement.block().update(),
          placement.batchSplit(),
          member -> exchanges(placement) ? List.of(replicas.get(member).summed()) : List.of(),
          member -> List.of());
    }
    run(
        placement,
        placement.block().forward(),
        placement.batchSplit(),
        member -> served ? List.of(replicas.get(member).weights()) : List.of(),
        member -> List.of(replicas.get(member).stash()));
    return replicas;
  }

  private void backward(BlockPlacement placement, List<Replica> replicas) {
    LayerBlock block = placement.block();
    run(
        placement,
        block.backward(),
        placement.batchSplit(),
        member -> List.of(replicas.get(member).stash()),
        member -> List.of(replicas.get(member).partial()));
    if (placement.server() != BlockPlacement.NO_SERVER) {
      serve(placement, replicas);
    } else if (exchanges(placement)) {
      deployment.add(
          new Task.Collective(
              CollectiveKind.ALL_REDUCE,
              placement.batchSplit().devices(),
              block.exchangedBytes(),
              replicas.stream().map(Replica::partial).toList(),
              replicas.stream().map(Replica::summed).toList()));
    }
    if (!block.repeat().steps().isEmpty()) {
      run(
          placement,
          block.repeat(),
          everywhere(placement),
          member -> List.of(),
          member -> List.of());
    }
  }

  private void serve(BlockPlacement placement, List<Replica> replicas) {
    Replica server = replicas.get(placement.server());
    int device = server.partial().device;
    List<Replica> workers =
        replicas.stream().filter(replica -> replica.partial().device != device).toList();
    var terms = new ArrayList<>(List.of(server.partial()));
    for (Replica worker : workers) {
      var pushed = new Buffer(worker.partial().content, device, worker.partial().bytes);
      deployment.add(new Task.Send(List.of(worker.partial()), List.of(pushed)));
      terms.add(pushed);
    }
    deployment.add(new Task.Sum(placement, terms, List.of(server.summed())));
    deployment.add(
        new Task.Run(
            placement,
            placement.block().update(),
            device,
            placement.batchSplit().samples().get(placement.server()),
            true,
            List.of(server.summed()),
            List.of(server.weights())));
    workers.forEach(
        worker ->
            deployment.add(new Task.Send(List.of(server.weights()), List.of(worker.weights()))));
  }

  /** Runs a pass on every member, with these buffers besides its inputs and outputs. */
  private void run(
      BlockPlacement placement,
      KernelSequence pass,
      BatchSplit batchSplit,
      IntFunction<List<Buffer>> alsoReads,
      IntFunction<List<Buffer>> alsoWrites) {
    if (pass.steps().isEmpty()) {
      return;
    }
    var runs = new ArrayList<Task.Run>(batchSplit.members());
    for (int member = 0; member < batchSplit.members(); member++) {
      int device = batchSplit.devices().get(member);
      Range samples = batchSplit.samples().get(member);
      var reads = new ArrayList<Buffer>(pass.inputs().size() + 1);
      for (Layers.Flow input : pass.inputs()) {
        reads.add(exchange.take(input, batchSplit, member));
      }
      reads.addAll(alsoReads.apply(member));
      var writes = new ArrayList<Buffer>(pass.outputs().size() + 1);
      pass.outputs().forEach(output -> writes.add(Buffer.of(output, samples, device)));
      writes.addAll(alsoWrites.apply(member));
      runs.add(new Task.Run(placement, pass, device, samples, false, reads, writes));
    }
    runs.forEach(deployment::add);
    for (int output = 0; output < pass.outputs().size(); output++) {
      int place = output;
      exchange.publish(
          pass.outputs().get(output),
          batchSplit,
          runs.stream().map(run -> run.writes().get(place)).toList());
    }
  }

  private static boolean exchanges(BlockPlacement placement) {
    return !placement.batchSplit().isWhole() && placement.block().exchangedBytes() > 0;
  }

  private static BatchSplit everywhere(BlockPlacement placement) {
    return BatchSplit.whole(placement.batchSplit().devices(), placement.batchSplit().batch());
  }
}
