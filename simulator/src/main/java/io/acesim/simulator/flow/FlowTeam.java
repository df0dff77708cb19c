package io.acesim.simulator.flow;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.rate.Demands;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Hardware;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A team's queue of collectives. One flows at a time; a more urgent one takes over at the end of
 * the chunks already admitted. Members stay in step through slices of the buffer: a member starts
 * slice k when all have finished slice k − 2.
 */
final class FlowTeam {
  private static final int MOST_SLICES = 16;
  private static final double ROUNDING_PS = 2;
  private static final Demands NO_DEMANDS = new Demands();

  /**
   * A collective with each member's demands on its chip and links.
   *
   * @param demands by the solver's resources
   * @param metered by the chip's slots and then its ports
   */
  record Priced(CollectiveCost cost, List<Demands> demands, List<Demands> metered) {}

  private static final class Run {
    final CollectiveLaunch launch;
    final Priced priced;
    final long slices;
    double flowedBytes;

    Run(CollectiveLaunch launch, Priced priced) {
      this.launch = launch;
      this.priced = priced;
      slices = Math.min(MOST_SLICES, priced.cost().chunks().count());
    }
  }

  private final class Member {
    final FlowChip chip;
    final Activities.Activity activity;
    ChipMeters.@Nullable Use transfer;

    /** The last target reached, which is exact where the activity's own count is rounded. */
    double reachedBytes;

    double cap;
    double queuedRate;
    double hbmLoad;
    double cacheLoad;

    Member(FlowChip chip, Activities activities) {
      this.chip = chip;
      activity = activities.add(this::reached, this::rateChanged);
    }

    private void rateChanged() {
      chip.changed();
      unaimedTeams.set(team.index());
    }

    private void reached() {
      boolean wasSlowest = reachedBytes == slowestBytes && activity.target() > reachedBytes;
      reachedBytes = Math.max(reachedBytes, activity.target());
      slowestMembers -= wasSlowest ? 1 : 0;
      if (slowestMembers > 0) {
        ahead.add(this);
        changedTeams.set(team.index());
      } else {
        changed();
      }
    }

    void load(double share, double cacheBytes) {
      chip.changeCacheLoad(cacheLoad, cacheBytes);
      cacheLoad = cacheBytes;
      chip.changeHbmLoad(hbmLoad, share);
      hbmLoad = share;
    }

    void pause() {
      if (transfer != null) {
        load(0, 0);
        activity.stop();
        chip.remove(transfer);
        transfer = null;
      }
    }
  }

  /** A reusable place for a collective to drain in, at the pace of its slowest member. */
  private final class Drain {
    final Activities.Activity activity = activities.add(this::drained, () -> {});
    @Nullable Run run;
    double rate;

    void begin(Run begun) {
      run = begun;
      rate = 0;
      pace(0);
    }

    void pace(double donePs) {
      CollectiveCost cost = requireNonNull(run).priced.cost();
      double slowest = 1;
      for (int i = 0; i < members.size(); i++) {
        slowest = Math.min(slowest, cost.drainRate(i, members.get(i).chip.burst()));
      }
      if (slowest != rate) {
        rate = slowest;
        activity.start(donePs, NO_DEMANDS, 1, rate);
        activity.aim((double) cost.drainPs());
      }
    }

    private void drained() {
      activity.stop();
      draining.remove(this);
      spareDrains.add(this);
      bench.loop().schedule(bench.loop().nowPs(), ended, requireNonNull(run).launch.step().index());
    }
  }

  private final Team team;
  private final Hardware.Bench bench;
  private final BitSet changedTeams;
  private final BitSet unaimedTeams;
  private final List<Member> members = new ArrayList<>();
  private final Activities activities;
  private final PriorityQueue<Run> waiting =
      new PriorityQueue<>(Comparator.comparing(run -> run.launch, CollectiveLaunch.PRECEDENCE));
  private final List<Drain> draining = new ArrayList<>();
  private final ArrayDeque<Drain> spareDrains = new ArrayDeque<>();

  /**
   * By step, so that those which end at one instant are reported in an order that folding keeps.
   */
  private final Map<Integer, Run> ending = new HashMap<>();

  private final int ended;
  private @Nullable Run current;

  /** Where the current collective's turn ends. */
  private double stopBytes;

  private boolean overtaken;

  /** Whether anything has happened since it settled, besides what is in {@link #ahead}. */
  private boolean disturbed;

  /** Members that have ended a slice while the slowest has not, which affects no other. */
  private final List<Member> ahead = new ArrayList<>();

  private double slowestBytes;

  /** How many have come no further than that; none if they may pass a slice without being woken. */
  private int slowestMembers;

  FlowTeam(
      Team team,
      Hardware.Bench bench,
      List<FlowChip> chips,
      Activities activities,
      BitSet changedTeams,
      BitSet unaimedTeams) {
    this.unaimedTeams = unaimedTeams;
    this.team = team;
    this.bench = bench;
    this.activities = activities;
    this.changedTeams = changedTeams;
    for (Team.Member member : team.members()) {
      members.add(new Member(chips.get(member.rank()), activities));
    }
    ended = bench.loop().register(this::finish);
  }

  void changed() {
    disturbed = true;
    changedTeams.set(team.index());
  }

  void start(CollectiveLaunch launch, Priced priced) {
    waiting.add(new Run(launch, priced));
    for (int i = 0; i < members.size(); i++) {
      members.get(i).chip.claimUnits(priced.cost().endpointCost(i).units());
    }
    changed();
  }

  void settle() {
    if (disturbed || current == null) {
      settleAll();
    } else {
      for (Member member : ahead) {
        if (member.reachedBytes >= limitBytes(current)) {
          member.pause();
        } else {
          member.activity.aim(nextBytes(current, member));
        }
      }
    }
    ahead.clear();
    disturbed = false;
  }

  private void settleAll() {
    for (Drain drain : draining) {
      drain.pace(drain.activity.done());
    }
    while (current != null || !waiting.isEmpty()) {
      Run run = current != null ? current : beginTurn();
      if (!overtaken
          && !waiting.isEmpty()
          && CollectiveLaunch.PRECEDENCE.compare(waiting.element().launch, run.launch) < 0) {
        overtaken = true;
        stopBytes = Math.min(stopBytes, admittedBytes(run));
      }
      findSlowest(run);
      if (slowestBytes < stopBytes && run.priced.cost().flows()) {
        advance(run);
        return;
      }
      endTurn(run);
    }
  }

  /** What flows or drains on a member's chip. The first member sets the speed of the drains. */
  Stream<Pacer.CollectivePace> paces(FlowChip chip) {
    Stream.Builder<Pacer.CollectivePace> paces = Stream.builder();
    for (Member member : members) {
      if (member.chip == chip && member.transfer != null && current != null) {
        double rate = member.activity.rate() / current.priced.cost().bytesPerPs();
        paces.add(new Pacer.CollectivePace(current.launch, rate, member.activity::setSpeed));
      }
    }
    for (Drain drain : draining) {
      paces.add(
          new Pacer.CollectivePace(
              requireNonNull(drain.run).launch,
              drain.rate,
              members.get(0).chip == chip ? drain.activity::setSpeed : unused -> {}));
    }
    return paces.build();
  }

  void changeChips() {
    members.forEach(member -> member.chip.changed());
  }

  private Run beginTurn() {
    Run run = waiting.remove();
    current = run;
    stopBytes = (double) run.launch.bytes();
    overtaken = false;
    members.forEach(member -> member.reachedBytes = run.flowedBytes);
    return run;
  }

  private void endTurn(Run run) {
    members.forEach(Member::pause);
    current = null;
    run.flowedBytes = stopBytes;
    if (stopBytes < run.launch.bytes()) {
      waiting.add(run);
    } else {
      ending.put(run.launch.step().index(), run);
      Drain drain = spareDrains.isEmpty() ? new Drain() : spareDrains.remove();
      draining.add(drain);
      drain.begin(run);
    }
  }

  /** The end of the last chunk that any member has let in. */
  private double admittedBytes(Run run) {
    double furthest = run.flowedBytes;
    for (Member member : members) {
      furthest =
          Math.max(
              furthest, member.transfer != null ? member.activity.done() : member.reachedBytes);
    }
    if (furthest == run.flowedBytes) {
      return furthest;
    }
    Chunks chunks = run.priced.cost().chunks();
    return boundary(
        run,
        Math.ceil((furthest + run.priced.cost().backlogBytes()) / chunks.bytes()),
        chunks.count());
  }

  /** Sends each member on, or holds it if it is too far ahead. */
  private void advance(Run run) {
    double limitBytes = limitBytes(run);
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      CollectiveCost.Share share = run.priced.cost().share(i);
      if (member.reachedBytes >= limitBytes || member.chip.heldUnits() < share.endpoint().units()) {
        member.pause();
        continue;
      }
      double cap =
          Math.min(
              run.priced.cost().cap(i, member.chip.burst()),
              run.priced.cost().channelCap(i, member.chip.clockShare()));
      double queuedRate = share.queuedRate(member.chip.burst());
      if (member.transfer == null || cap != member.cap || queuedRate != member.queuedRate) {
        member.cap = cap;
        member.queuedRate = queuedRate;
        double rate = Math.min(queuedRate, Math.min(cap, run.priced.cost().bytesPerPs()));
        member.load(share.demands().on(ChipModel.HBM) * rate, share.footprintBytes() * rate);
        member.activity.start(
            member.transfer == null ? member.reachedBytes : member.activity.done(),
            run.priced.demands().get(i),
            share.weight(),
            cap);
      }
      if (member.transfer == null) {
        member.transfer =
            new ChipMeters.Use(
                Traffic.COMMUNICATION,
                member.activity,
                member.reachedBytes,
                run.priced.metered().get(i));
        member.chip.add(member.transfer);
      }
    }
    unaimedTeams.set(team.index());
  }

  /** Once rates are solved, has each member woken at the first end of a slice that may matter. */
  void aim(boolean ratesHold) {
    Run run = current;
    if (run == null) {
      return;
    }
    long slices = slices(run);
    findSlowest(run);
    double clearPs =
        ratesHold && slices > 1 ? unhinderedPs((double) run.launch.bytes() / slices) : 0;
    slowestMembers = 0;
    for (Member member : members) {
      slowestMembers += clearPs == 0 && member.reachedBytes == slowestBytes ? 1 : 0;
      if (member.transfer != null) {
        double bytes = nextBytes(run, member);
        if (clearPs > 0) {
          double clearBytes = member.activity.done() + member.activity.rate() * clearPs;
          bytes = Math.max(bytes, boundary(run, sliceAt(run, clearBytes, slices), slices));
        }
        member.activity.aim(Math.min(stopBytes, bytes));
      }
    }
  }

  /**
   * How long, at the present rates, no member gets over a slice ahead of another and so is held.
   */
  private double unhinderedPs(double sliceBytes) {
    double least = Double.MAX_VALUE;
    double most = 0;
    double slowest = Double.MAX_VALUE;
    double fastest = 0;
    for (Member member : members) {
      if (member.transfer == null) {
        return 0;
      }
      least = Math.min(least, member.activity.done());
      most = Math.max(most, member.activity.done());
      slowest = Math.min(slowest, member.activity.rate());
      fastest = Math.max(fastest, member.activity.rate());
    }
    // A member that has been held is exactly a slice ahead, but for events' rounding.
    double spareBytes = sliceBytes + ROUNDING_PS * fastest - (most - least);
    return spareBytes <= 0 ? 0 : Math.min(Time.LIMIT_PS, spareBytes / (fastest - slowest));
  }

  /** Notes the slices that members have passed without being woken, and the least. */
  private void findSlowest(Run run) {
    long slices = slices(run);
    slowestBytes = stopBytes;
    for (Member member : members) {
      if (member.transfer != null && slices > 1) {
        double passed = sliceAt(run, member.activity.done(), slices);
        // Only its event says that a member has reached its target.
        passed -= boundary(run, passed, slices) < member.activity.target() ? 0 : 1;
        member.reachedBytes = Math.max(member.reachedBytes, boundary(run, passed, slices));
      }
      slowestBytes = Math.min(slowestBytes, member.reachedBytes);
    }
  }

  private double nextBytes(Run run, Member member) {
    long slices = slices(run);
    return Math.min(
        stopBytes, boundary(run, sliceAt(run, member.reachedBytes, slices) + 1, slices));
  }

  private double limitBytes(Run run) {
    long slices = slices(run);
    return Math.min(stopBytes, boundary(run, sliceAt(run, slowestBytes, slices) + 2, slices));
  }

  private long slices(Run run) {
    return members.size() == 1 ? 1 : run.slices;
  }

  private static double sliceAt(Run run, double bytes, long slices) {
    return Math.floor(bytes * slices / run.launch.bytes() + 1e-12);
  }

  /** The end of the first {@code count} of {@code parts} equal parts, exact at the buffer's end. */
  private static double boundary(Run run, double count, long parts) {
    return count >= parts ? run.launch.bytes() : run.launch.bytes() * (count / parts);
  }

  private void finish(long nowPs, long step) {
    Run run = requireNonNull(ending.remove((int) step));
    CollectiveCost cost = run.priced.cost();
    double bytes = (double) run.launch.bytes();

    for (int i = 0; i < members.size(); i++) {
      EndpointCost endpoint = cost.endpointCost(i);
      int weight = bench.placement().weight(team.members().get(i).rank());
      members.get(i).chip.releaseUnits(endpoint.units());
      run.launch
          .tally()
          .addTraffic(
              weight,
              bytes * endpoint.memory().hbmReads(),
              bytes * endpoint.memory().writes(),
              bytes * cost.share(i).sent());
    }
    bench.listener().finished(run.launch, cost.soloPs(), cost.limit());
  }
}
