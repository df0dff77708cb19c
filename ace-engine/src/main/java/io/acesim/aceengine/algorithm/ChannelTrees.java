package io.acesim.aceengine.algorithm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * NCCL's trees for an all-reduce. Each sums its part of the buffer along a chain in every node, up
 * and down two binary trees among the chains' heads, and copies it back along the chain. Each has
 * its heads on one NIC.
 */
final class ChannelTrees implements Exchange {
  private final int[][] orders;
  private final int[][] positions;

  /** The first member of each node, and then the number of members. */
  private final int[] firsts;

  private final int chainSteps;

  private final int treeSteps;

  /** By twin and node, the hops among nodes that begin or end there. None for one node. */
  private final List<List<List<Transfer>>> twins;

  /** By node, the first of its size that has the same hops, to and from whichever peers. */
  private final int[] firstAlikeNodes;

  ChannelTrees(NodeLayout layout, int trees) {
    orders = IntStream.range(0, trees).mapToObj(t -> layout.order(t, false)).toArray(int[][]::new);
    positions = Arrays.stream(orders).map(NodeLayout::inverse).toArray(int[][]::new);
    firsts = new int[layout.nodes() + 1];
    for (int node = 0; node < layout.nodes(); node++) {
      firsts[node + 1] = firsts[node] + layout.sizes().get(node);
    }
    chainSteps = Collections.max(layout.sizes()) - 1;
    Exchange among = TreeExchange.allReduce(layout.nodes());
    treeSteps = among.steps();
    twins =
        layout.nodes() == 1 ? List.of() : List.of(hopsByNode(among), hopsByNode(among.reversed()));
    firstAlikeNodes = new int[layout.nodes()];
    var nodesByRole = new HashMap<List<Integer>, Integer>();
    for (int node = 0; node < layout.nodes(); node++) {
      var role = new ArrayList<>(List.of(layout.sizes().get(node)));
      for (List<List<Transfer>> twin : twins) {
        role.add(twin.get(node).size());
        for (Transfer hop : twin.get(node)) {
          role.add(2 * hop.step() + (hop.from() == node ? 1 : 0));
        }
      }
      nodesByRole.putIfAbsent(role, node);
      firstAlikeNodes[node] = nodesByRole.getOrDefault(role, node);
    }
  }

  private static List<List<Transfer>> hopsByNode(Exchange tree) {
    return IntStream.range(0, tree.places())
        .mapToObj(
            node -> Stream.concat(tree.sends(node).stream(), tree.receives(node).stream()).toList())
        .toList();
  }

  @Override
  public int places() {
    return orders[0].length;
  }

  @Override
  public int slices() {
    return orders.length * Math.max(1, twins.size());
  }

  @Override
  public int steps() {
    return 2 * chainSteps + treeSteps;
  }

  @Override
  public boolean symmetric() {
    return false;
  }

  @Override
  public int firstAlike(int place) {
    int node = nodeOf(place);
    return firsts[firstAlikeNodes[node]] + place - firsts[node];
  }

  @Override
  public List<Transfer> sends(int place) {
    return around(place, true);
  }

  @Override
  public List<Transfer> receives(int place) {
    return around(place, false);
  }

  @Override
  public Exchange reversed() {
    return this;
  }

  private int nodeOf(int place) {
    int found = Arrays.binarySearch(firsts, place);
    return found >= 0 ? found : -found - 2;
  }

  private List<Transfer> around(int place, boolean sent) {
    int node = nodeOf(place);
    var transfers = new ArrayList<Transfer>();
    for (int slice = 0; slice < slices(); slice++) {
      int[] order = orders[slice % orders.length];
      int position = positions[slice % orders.length][place];
      int last = Math.min(position + 1, firsts[node + 1] - 1);
      for (int child = Math.max(position, firsts[node] + 1); child <= last; child++) {
        int up = chainSteps - (child - firsts[node]);
        transfers.add(
            sent == (child == position)
                ? new Transfer(up, order[child], order[child - 1], slice, slice, true)
                : new Transfer(
                    steps() - 1 - up, order[child - 1], order[child], slice, slice, false));
      }
      if (position == firsts[node] && !twins.isEmpty()) {
        for (Transfer hop : twins.get(slice / orders.length).get(node)) {
          if ((sent ? hop.from() : hop.to()) != node) {
            continue;
          }
          transfers.add(
              new Transfer(
                  chainSteps + hop.step(),
                  order[firsts[hop.from()]],
                  order[firsts[hop.to()]],
                  slice,
                  slice,
                  hop.reduces()));
        }
      }
    }
    transfers.sort(Transfer.BY_STEP);
    return transfers;
  }
}
