package io.acesim.planner.tag;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings each tensor from the devices that make it to those that read it. Transfers are issued as
 * soon as it exists, and the pieces are joined only when they are needed.
 */
final class TensorExchange {
  private final Cluster cluster;
  private final Deployment deployment;

  /** By the flow's index: where it is read and, once it is made, each member's pieces there. */
  private final Map<Integer, List<Delivery>> deliveries = new HashMap<>();

  private record Delivery(BatchSplit batchSplit, List<List<Buffer>> pieces) {}

  TensorExchange(Cluster cluster, Deployment deployment) {
    this.cluster = cluster;
    this.deployment = deployment;
  }

  /** To be called for every reader before anything is made. */
  void expect(Layers.Flow flow, BatchSplit batchSplit) {
    List<Delivery> wanted = deliveries.computeIfAbsent(flow.index(), unused -> new ArrayList<>(2));
    if (wanted.stream().noneMatch(delivery -> delivery.batchSplit().equals(batchSplit))) {
      wanted.add(new Delivery(batchSplit, new ArrayList<>()));
    }
  }

  /** {@code made} has a buffer for each member of {@code source}. */
  void publish(Layers.Flow flow, BatchSplit source, List<Buffer> made) {
    for (Delivery delivery : deliveries.getOrDefault(flow.index(), List.of())) {
      BatchSplit target = delivery.batchSplit();
      boolean atHand = source.isWhole() && source.devices().containsAll(target.devices());
      if (target.equals(source)) {
        made.forEach(buffer -> delivery.pieces().add(List.of(buffer)));
      } else if (target.isWhole() && target.members() > 1 && !atHand) {
        delivery.pieces().addAll(gather(flow, source, made, target));
      } else {
        delivery.pieces().addAll(reshard(flow, source, made, target));
      }
    }
  }

  /** One member's samples in one buffer. */
  Buffer take(Layers.Flow flow, BatchSplit batchSplit, int member) {
    for (Delivery delivery : requireNonNull(deliveries.get(flow.index()))) {
      if (delivery.batchSplit().equals(batchSplit)) {
        List<Buffer> pieces = delivery.pieces().get(member);
        if (pieces.size() > 1) {
          List<Buffer> joined =
              List.of(
                  Buffer.of(
                      flow, batchSplit.samples().get(member), batchSplit.devices().get(member)));
          deployment.add(new Task.Concatenate(pieces, joined));
          delivery.pieces().set(member, joined);
        }
        return delivery.pieces().get(member).get(0);
      }
    }
    throw new IllegalStateException(flow.tensor().name() + " was not expected there");
  }

  /** Each sample reaches one of the targets, and they all-gather; unequal shares are padded. */
  private List<List<Buffer>> gather(
      Layers.Flow flow, BatchSplit source, List<Buffer> made, BatchSplit target) {
    BatchSplit shares =
        !source.isWhole() && source.devices().equals(target.devices())
            ? source
            : BatchSplit.split(target.devices(), target.batch(), device -> 1);
    List<Buffer> pieces =
        reshard(flow, source, made, shares).stream().flatMap(List::stream).toList();
    List<Buffer> copies =
        target.devices().stream()
            .map(device -> Buffer.of(flow, target.samples().get(0), device))
            .toList();
    long bytes = flow.bytesPerSample() * shares.mostSamples() * target.members();
    deployment.add(
        new Task.Collective(CollectiveKind.ALL_GATHER, target.devices(), bytes, pieces, copies));
    return copies.stream().map(List::of).toList();
  }

  private List<List<Buffer>> reshard(
      Layers.Flow flow, BatchSplit source, List<Buffer> made, BatchSplit target) {
    var all = new ArrayList<List<Buffer>>(target.members());
    for (int member = 0; member < target.members(); member++) {
      int device = target.devices().get(member);
      Range wanted = target.samples().get(member);
      var pieces = new ArrayList<Buffer>(2);
      for (Buffer holder : source.isWhole() ? List.of(nearest(made, device, member)) : made) {
        int from = Math.max(wanted.from(), holder.samples().from());
        int to = Math.min(wanted.to(), holder.samples().to());
        if (from < to) {
          pieces.add(moved(flow, part(flow, holder, new Range(from, to)), device));
        }
      }
      all.add(pieces);
    }
    return all;
  }

  /** The device's own copy, or else one in its group, or else any; readers take them in turn. */
  private Buffer nearest(List<Buffer> copies, int device, int turn) {
    var near = new ArrayList<Buffer>();
    for (Buffer copy : copies) {
      if (copy.device == device) {
        return copy;
      } else if (cluster.groupOf(copy.device) == cluster.groupOf(device)) {
        near.add(copy);
      }
    }
    List<Buffer> choice = near.isEmpty() ? copies : near;
    return choice.get(turn % choice.size());
  }

  private Buffer part(Layers.Flow flow, Buffer whole, Range samples) {
    if (samples.equals(whole.samples())) {
      return whole;
    }
    var view =
        new Buffer(new Buffer.Rows(flow, samples), flow.bytesPerSample() * samples.size(), whole);
    deployment.add(new Task.Split(List.of(whole), List.of(view)));
    return view;
  }

  private Buffer moved(Layers.Flow flow, Buffer buffer, int device) {
    if (buffer.device == device) {
      return buffer;
    }
    Buffer copy = Buffer.of(flow, buffer.samples(), device);
    deployment.add(new Task.Send(List.of(buffer), List.of(copy)));
    return copy;
  }
}
