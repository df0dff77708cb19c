package io.acesim.workloads.format.chakra;

import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.trace.StartOrder;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A file's nodes in the order in which they start: by id among those that are ready.
 *
 * @param places of the nodes in the file
 * @param after for each node of the file, the places of those it waits for
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and there may be millions of edges.
record NodeOrder(List<Integer> places, int[][] after) {
  static NodeOrder of(TraceFile trace, ReaderNotes readerNotes) {
    List<TraceNode> nodes = trace.nodes;
    var placeOf = new HashMap<Long, Integer>(2 * nodes.size());
    for (TraceNode node : nodes) {
      if (placeOf.putIfAbsent(node.id, placeOf.size()) != null) {
        throw trace.error(node, "has the same id as an earlier node.");
      }
    }
    int[][] data = new int[nodes.size()][];
    int[][] both = new int[nodes.size()][];
    boolean controlled = false;
    for (int place = 0; place < nodes.size(); place++) {
      TraceNode node = nodes.get(place);
      data[place] = dataPlaces(trace, node, placeOf);
      both[place] = data[place];
      if (node.controlDeps.length > 0) {
        controlled = true;
        both[place] =
            IntStream.concat(Arrays.stream(data[place]), controlPlaces(node, placeOf, readerNotes))
                .toArray();
      }
    }
    // A receive may wait long, so what could go either side of it is taken to go first.
    Comparator<Integer> first =
        Comparator.comparing((Integer place) -> nodes.get(place).type == TraceNode.RECEIVE)
            .thenComparing(
                (one, other) -> Long.compareUnsigned(nodes.get(one).id, nodes.get(other).id));
    // In PyTorch's traces a control dependency names the caller, which ends after its callee.
    if (controlled && nodes.stream().noneMatch(node -> node.thread >= 0)) {
      StartOrder.Sorted sorted = StartOrder.of(both, first);
      if (sorted.inCycle().isEmpty()) {
        return new NodeOrder(sorted.places(), both);
      }
      readerNotes.count(
          "Control dependencies form a cycle, so all are dropped; it passes through",
          nodes.get(sorted.inCycle().getAsInt()).label());
    }
    StartOrder.Sorted sorted = StartOrder.of(data, first);
    if (sorted.inCycle().isPresent()) {
      throw trace.error(
          nodes.get(sorted.inCycle().getAsInt()), "is in a cycle of data dependencies.");
    }
    return new NodeOrder(sorted.places(), data);
  }

  private static int[] dataPlaces(TraceFile trace, TraceNode node, Map<Long, Integer> placeOf) {
    int[] places = new int[node.dataDeps.length];
    for (int i = 0; i < places.length; i++) {
      Integer place = placeOf.get(node.dataDeps[i]);
      if (place == null) {
        throw trace.error(
            node,
            "depends on node %s, which the file does not hold. Is it cut short?"
                .formatted(Long.toUnsignedString(node.dataDeps[i])));
      }
      places[i] = place;
    }
    return places;
  }

  private static IntStream controlPlaces(
      TraceNode node, Map<Long, Integer> placeOf, ReaderNotes readerNotes) {
    IntStream.Builder places = IntStream.builder();
    for (long id : node.controlDeps) {
      Integer place = placeOf.get(id);
      if (place == null || id == node.id) {
        readerNotes.count(
            "Dangling control dependencies are dropped",
            place == null ? "on an absent node" : "on the node itself");
      } else {
        places.add(place);
      }
    }
    return places.build();
  }
}
