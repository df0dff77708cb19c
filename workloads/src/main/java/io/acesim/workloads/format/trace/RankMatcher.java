package io.acesim.workloads.format.trace;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.Skew;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Joins the programs of ranks that differ. A rank's k-th collective in a group is every other
 * member's k-th; so are its messages of one tag, and its loops of one name.
 */
final class RankMatcher {
  private static final Work NOTHING = new Work.Delay(0);

  private record Message(int from, int to, long tag) {}

  private record Turn(int rank, Object meetingPlace) {}

  /** Steps of several ranks that become one operation. */
  private static final class Meeting {
    final Dependency end;
    final int place;
    final SortedMap<Integer, RankStep> steps = new TreeMap<>();
    final Set<Dependency> after = new LinkedHashSet<>();

    Meeting(String id, int place) {
      this.end = Dependency.whole(id);
      this.place = place;
    }

    RankStep first() {
      return requireNonNull(steps.get(steps.firstKey()));
    }
  }

  private final int ranks;
  private final List<Dependency> start;
  private final List<Op> ops = new ArrayList<>();
  private final Map<Object, List<Meeting>> meetings = new LinkedHashMap<>();
  private final Map<Turn, Integer> turns = new HashMap<>();

  private RankMatcher(int ranks, List<Dependency> start) {
    this.ranks = ranks;
    this.start = start;
  }

  static List<Op> of(List<List<RankStep>> programs) {
    var pairing = new RankMatcher(programs.size(), List.of());
    for (int rank = 0; rank < programs.size(); rank++) {
      pairing.add(rank, programs.get(rank));
    }
    return pairing.finish();
  }

  private void add(int rank, List<RankStep> program) {
    Scope own = new Scope.Listed(List.of(rank));
    var ends = new ArrayList<Dependency>(program.size());
    var shared = new BitSet();
    for (RankStep step : program) {
      String id = step.id() + "@" + rank;
      List<Dependency> after = step.waits(start, ends);
      if (step.action() instanceof RankStep.Local local) {
        ends.add(local(id, local.work(), own, after, step));
      } else if (step.action() instanceof RankStep.Receive receive && !receive.posted()) {
        Meeting meeting =
            meet(new Message(peer(step, receive.peer(), rank), rank, receive.tag()), rank, step);
        ends.add(
            local(
                id + " arrived",
                NOTHING,
                own,
                Stream.concat(after.stream(), Stream.of(meeting.end)).toList(),
                step));
      } else {
        // Another member must not inherit this rank's wait for something that they both run.
        if (step.after().stream().anyMatch(shared::get)) {
          after = List.of(local(id + " ready", NOTHING, own, after, step));
        }
        Meeting meeting = meet(meetingPlace(step, rank), rank, step);
        meeting.after.addAll(after);
        shared.set(ends.size());
        ends.add(meeting.end);
      }
    }
  }

  private Dependency local(String id, Work work, Scope own, List<Dependency> after, RankStep step) {
    ops.add(RankPrograms.op(id, work, own, after, step));
    return Dependency.whole(id);
  }

  private Object meetingPlace(RankStep step, int rank) {
    if (step.action() instanceof RankStep.Send send) {
      return new Message(rank, peer(step, send.peer(), rank), send.tag());
    } else if (step.action() instanceof RankStep.Receive receive) {
      return new Message(peer(step, receive.peer(), rank), rank, receive.tag());
    } else if (step.action() instanceof RankStep.Loop loop) {
      return List.of(loop.name(), loop.count());
    }
    return ((RankStep.Collective) step.action()).scopes().get(0);
  }

  private int peer(RankStep step, int peer, int rank) {
    if (peer < 0 || peer >= ranks || peer == rank) {
      throw step.error(
          peer == rank
              ? "has its own rank as its peer."
              : "names rank %s, but there are files for ranks 0 to %s only."
                  .formatted(peer, ranks - 1));
    }
    return peer;
  }

  private Meeting meet(Object where, int rank, RankStep step) {
    List<Meeting> known = meetings.computeIfAbsent(where, unused -> new ArrayList<>(1));
    int turn = turns.merge(new Turn(rank, where), 1, Integer::sum) - 1;
    if (turn == known.size()) {
      known.add(new Meeting(step.id() + "@" + rank, ops.size()));
      // Holds its place in the list until every member is known.
      ops.add(RankPrograms.op("", NOTHING, new Scope.All(), List.of(), step));
    }
    known.get(turn).steps.put(rank, step);
    return known.get(turn);
  }

  private List<Op> finish() {
    meetings.forEach(
        (where, known) ->
            known.forEach(
                meeting ->
                    ops.set(
                        meeting.place,
                        where instanceof Message message
                            ? send(message, meeting)
                            : where instanceof Scope group
                                ? collective(group, meeting)
                                : loop(meeting))));
    return ops;
  }

  private static Op op(Meeting meeting, Work work, Scope scope) {
    return RankPrograms.op(
        meeting.end.id(), work, scope, List.copyOf(meeting.after), meeting.first());
  }

  private static Op send(Message message, Meeting meeting) {
    RankStep sender = meeting.steps.get(message.from());
    RankStep receiver = meeting.steps.get(message.to());
    if (sender == null || receiver == null) {
      throw meeting
          .first()
          .error(
              "goes from rank %s to rank %s with tag %s, but there is no %s to match it."
                  .formatted(
                      message.from(),
                      message.to(),
                      message.tag(),
                      sender == null ? "send" : "receive"));
    }
    long sent = ((RankStep.Send) sender.action()).bytes();
    long awaited = ((RankStep.Receive) receiver.action()).bytes();
    if (sent != awaited) {
      throw sender.error(
          "sends %s bytes, but \"%s\" on rank %s receives %s."
              .formatted(sent, receiver.id(), message.to(), awaited));
    }
    return op(
        meeting,
        new Work.Send(Math.max(1, sent), message.from(), message.to()),
        Scope.Pairs.between(message.from(), message.to(), 1));
  }

  private Op collective(Scope group, Meeting meeting) {
    RankStep first = meeting.first();
    Work.Collective work = work(first);
    for (int member : group.groups(ranks).get(0)) {
      RankStep step = meeting.steps.get(member);
      if (step == null) {
        throw first.error(
            "does not pair up: rank %s starts fewer collectives in this group than rank %s. Are the files of one recording? workload.alone runs the named one on every rank."
                .formatted(member, meeting.steps.firstKey()));
      } else if (work(step).kind() != work.kind()
          || (work(step).bytes() != work.bytes() && work.kind() != CollectiveKind.ALL_TO_ALL)) {
        throw step.error(
            "does not pair up: it is %s, but at that turn rank %s starts \"%s\", %s."
                .formatted(
                    described(work(step)), meeting.steps.firstKey(), first.id(), described(work)));
      }
    }
    List<Work.Collective> members = meeting.steps.values().stream().map(RankMatcher::work).toList();
    boolean alike =
        members.stream()
            .allMatch(each -> each.bytes() == work.bytes() && each.skew().equals(work.skew()));
    return op(
        meeting, alike || work.kind() != CollectiveKind.ALL_TO_ALL ? work : uneven(members), group);
  }

  /** The all-to-all in which each member sends what its own trace says. */
  private static Work.Collective uneven(List<Work.Collective> members) {
    boolean split = members.stream().anyMatch(each -> each.skew().isPresent());
    var weights = new ArrayList<Double>();
    for (int from = 0; from < members.size(); from++) {
      Work.Collective own = members.get(from);
      for (int to = 0; to < (split ? members.size() : 1); to++) {
        weights.add(own.bytes() * (own.skew().isPresent() ? own.skew().get().factor(from, to) : 1));
      }
    }
    Work.Collective first = members.get(0);
    double meanBytes = members.stream().mapToLong(Work.Collective::bytes).average().orElseThrow();
    return new Work.Collective(
        first.kind(),
        (long) Math.ceil(meanBytes),
        first.type(),
        0,
        first.order(),
        meanBytes == 0 || weights.stream().allMatch(weight -> weight == 0)
            ? Optional.empty()
            : Optional.of(new Skew(split ? Skew.Form.MATRIX : Skew.Form.FROM, weights)));
  }

  private static Work.Collective work(RankStep step) {
    return ((RankStep.Collective) step.action()).work();
  }

  private static String described(Work.Collective work) {
    return Names.of(work.kind()) + " of " + work.bytes() + " bytes";
  }

  private Op loop(Meeting meeting) {
    var body = new RankMatcher(ranks, List.of(LoopBarriers.START));
    meeting.steps.forEach((rank, step) -> body.add(rank, ((RankStep.Loop) step.action()).body()));
    Scope scope =
        meeting.steps.size() == ranks
            ? new Scope.All()
            : new Scope.Listed(List.copyOf(meeting.steps.keySet()));
    RankStep first = meeting.first();
    return op(
        meeting,
        LoopBarriers.apart(
            ((RankStep.Loop) first.action()).count(), body.finish(), scope, first.origin()),
        scope);
  }
}
