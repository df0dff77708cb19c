package io.acesim.aceengine.cycle;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Sums;
import io.acesim.aceengine.algorithm.Transfer;
import io.acesim.core.plugin.Control;
import io.acesim.core.port.FabricPort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What one member sends and receives in one phase, each in order of step. */
record TransferList(Phase phase, List<Move> sends, List<Move> receives) {
  /**
   * A transfer between two simulated members.
   *
   * @param index its place among the sender's
   * @param linkLoad the time that the links give it, as a multiple of what its size asks
   * @param delayPs from its arriving until the receiver acts on it
   */
  record Move(
      Transfer transfer,
      int from,
      int to,
      int index,
      int route,
      MessageAction sending,
      MessageAction receiving,
      double linkLoad,
      long delayPs) {}

  /**
   * Writes each simulated member's transfers. A lone one stands for all: what it sends to a peer
   * reaches it from the peer opposite.
   */
  static List<TransferList> forMembers(
      Phase phase, boolean downward, CollectivePlan.Group group, FabricPort fabric) {
    List<Integer> ranks = group.ranks();
    int simulated = group.members().size();
    var lists = new ArrayList<TransferList>();
    var receives = new ArrayList<List<Transfer>>();
    var sends = new ArrayList<List<Transfer>>();
    var sums = new ArrayList<Sums>();
    for (int member = 0; member < simulated; member++) {
      int self = member;
      // Members' numbers wrap differently from the fabric's rings, so only displacement orders
      // every member's transfers alike.
      Comparator<Transfer> order =
          Comparator.comparingInt(Transfer::step)
              .thenComparingInt(
                  each ->
                      fabric.displacement(
                          ranks.get(phase.memberAt(self, each.from())),
                          ranks.get(phase.memberAt(self, each.to()))));
      int place = phase.placeOf(member);
      sends.add(phase.exchange().sends(place).stream().sorted(order).toList());
      receives.add(phase.exchange().receives(place).stream().sorted(order).toList());
      sums.add(Sums.of(sends.get(member), receives.get(member), phase.exchange()));
      lists.add(new TransferList(phase, new ArrayList<>(), new ArrayList<>()));
    }
    var receiveNumbers = new ArrayList<Map<Transfer, Integer>>();
    for (List<Transfer> own : receives) {
      receiveNumbers.add(
          IntStream.range(0, own.size())
              .boxed()
              .collect(Collectors.toMap(own::get, number -> number, Math::min)));
    }
    for (int member = 0; member < simulated; member++) {
      Control control = group.members().get(member).design().control();
      int self = member;
      IntPredicate far =
          place -> fabric.leavesNode(ranks.get(self), ranks.get(phase.memberAt(self, place)));
      Map<Integer, Set<Integer>> peersByStep =
          sends.get(member).stream()
              .collect(
                  Collectors.groupingBy(
                      Transfer::step, Collectors.mapping(Transfer::to, Collectors.toSet())));
      var farPeersByStep = new HashMap<Integer, Long>();
      peersByStep.forEach(
          (step, peers) -> farPeersByStep.put(step, peers.stream().filter(far::test).count()));
      for (int index = 0; index < sends.get(member).size(); index++) {
        Transfer send = sends.get(member).get(index);
        int peer = phase.memberAt(member, send.to());
        int to = simulated == 1 ? 0 : peer;
        int receive = simulated == 1 ? index : requireNonNull(receiveNumbers.get(to).get(send));
        int route = fabric.route(ranks.get(member), ranks.get(peer), downward);
        boolean leaves = far.test(send.to());
        double delayPs =
            control.delayPs(
                1,
                requireNonNull(peersByStep.get(send.step())).size(),
                leaves ? requireNonNull(farPeersByStep.get(send.step())) : 0,
                (double) fabric.latencyPs(route));
        var move =
            new Move(
                send,
                member,
                to,
                index,
                route,
                sending(sums.get(member), index),
                receiving(send, sums.get(to), receive),
                phase.exchange().linkLoad()
                    / control.wire().payloadShare()
                    / (leaves ? 1 : control.wire().nodeLinkShare()),
                Math.round(delayPs / group.stretches()));
        lists.get(member).sends().add(move);
        lists.get(to).receives().add(move);
      }
    }
    return lists;
  }

  private static MessageAction sending(Sums sums, int send) {
    if (sums.replicated().get(send)) {
      return MessageAction.REPLICATE;
    }
    return sums.forwarded().get(send) ? MessageAction.SEND_SUM : MessageAction.SEND;
  }

  private static MessageAction receiving(Transfer transfer, Sums sums, int receive) {
    if (!transfer.reduces()) {
      return MessageAction.RECEIVE;
    } else if (sums.merged().get(receive)) {
      return MessageAction.MERGE;
    }
    return sums.kept().get(receive) ? MessageAction.ADD_AND_KEEP : MessageAction.ADD;
  }
}
