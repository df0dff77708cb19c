package io.acesim.aceengine.algorithm;

import static io.acesim.core.CollectiveKind.ALL_GATHER;
import static io.acesim.core.CollectiveKind.ALL_REDUCE;
import static io.acesim.core.CollectiveKind.ALL_TO_ALL;
import static io.acesim.core.CollectiveKind.BROADCAST;
import static io.acesim.core.CollectiveKind.REDUCE_SCATTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Skew;
import io.acesim.core.topology.Dimension.Wiring;
import io.acesim.core.topology.GroupShape;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.data.Offset;

/**
 * Holds schedules to the counts of Chan, Heimlich, Purkayastha and van de Geijn, "Collective
 * communication: theory, practice, and experience" (2007). Sizes are shares of the buffer.
 */
class ScheduleAlgebraTest {
  private static final Offset<Double> ROUNDING = within(1e-9);

  @Provide
  Arbitrary<GroupShape> groups() {
    return Arbitraries.integers()
        .between(2, 4)
        .list()
        .ofMinSize(1)
        .ofMaxSize(3)
        .filter(axes -> axes.stream().reduce(1, Math::multiplyExact) <= 24)
        .flatMap(
            axes ->
                Arbitraries.of(Wiring.RING, Wiring.MESH, Wiring.FULL, Wiring.SWITCH)
                    .map(wiring -> group(wiring, axes)));
  }

  private static GroupShape group(Wiring wiring, List<Integer> axes) {
    return new GroupShape(
        axes,
        IntStream.range(0, axes.size()).mapToObj(d -> new GroupShape.Course(d, wiring)).toList(),
        wiring != Wiring.MESH);
  }

  private static Algorithm named(String name) {
    return Algorithms.byName().get(name);
  }

  private static double received(Schedule schedule, int member, Predicate<Transfer> counts) {
    double share = 0;
    for (Phase phase : schedule.phases()) {
      for (Transfer transfer : phase.exchange().receives(phase.placeOf(member))) {
        share += counts.test(transfer) ? phase.sliceShare() * transfer.size() : 0;
      }
    }
    return share;
  }

  private static double total(Schedule schedule, Predicate<Transfer> counts) {
    return IntStream.range(0, schedule.members())
        .mapToDouble(member -> received(schedule, member, counts))
        .sum();
  }

  private static int steps(Schedule schedule) {
    return schedule.phases().stream().mapToInt(phase -> phase.exchange().steps()).sum();
  }

  /** Summing n buffers takes n-1 additions, and n-1 copies then give every member the sum. */
  @Property(seed = "1", tries = 40)
  void noAlgorithmAddsOrCopiesMoreThanItMust(
      @ForAll("groups") GroupShape group, @ForAll CollectiveKind kind) {
    int others = group.members() - 1;
    for (Algorithm algorithm : Algorithms.byName().values()) {
      Schedule schedule = algorithm.with(Hierarchy.FIVE_PHASE).schedule(kind, group, 0);
      double added = total(schedule, Transfer::reduces);
      double copied = total(schedule, transfer -> !transfer.reduces());

      boolean copiesOnly = kind == ALL_GATHER || kind == BROADCAST || kind == ALL_TO_ALL;
      assertThat(added).as("%s", schedule).isCloseTo(copiesOnly ? 0 : others, ROUNDING);
      if (kind != ALL_TO_ALL) {
        assertThat(copied)
            .as("%s", schedule)
            .isCloseTo(copiesOnly || kind == ALL_REDUCE ? others : 0, ROUNDING);
      }
    }
  }

  @Property(seed = "2", tries = 30)
  void ringsAndDirectExchangesSpreadTheLoadEvenly(@ForAll("groups") GroupShape group) {
    int n = group.members();
    for (String name : List.of("ring", "direct", "torus-2d")) {
      for (CollectiveKind kind : List.of(REDUCE_SCATTER, ALL_GATHER, ALL_TO_ALL)) {
        Schedule schedule = named(name).schedule(kind, group, 0);
        for (int member = 0; member < n; member++) {
          assertThat(received(schedule, member, any -> true)).isCloseTo(1 - 1.0 / n, ROUNDING);
        }
      }
    }
  }

  @Property(seed = "3", tries = 30)
  void stepsAreThoseOfEachAxisInTurn(@ForAll("groups") GroupShape group) {
    assertThat(steps(named("ring").schedule(ALL_GATHER, group, 0)))
        .isEqualTo(group.axes().stream().mapToInt(size -> size - 1).sum());
    assertThat(steps(named("direct").schedule(ALL_GATHER, group, 0)))
        .isEqualTo(group.axes().size());
    assertThat(steps(named("ring").with(Hierarchy.FLAT).schedule(ALL_REDUCE, group, 0)))
        .isEqualTo(2 * (group.members() - 1));
  }

  /** The members that hold the data can at most double in a step, if each sends to one. */
  @Property(seed = "4", tries = 30)
  void aBroadcastIsAChainAStarOrABinomialTree(
      @ForAll @IntRange(min = 2, max = 70) int n, @ForAll @IntRange(max = 69) int any) {
    int root = any % n;
    int log2 = Integer.SIZE - Integer.numberOfLeadingZeros(n - 1);
    var counts = new ArrayList<Integer>();
    for (String name : List.of("ring", "direct", "halving-doubling")) {
      Schedule schedule = named(name).schedule(BROADCAST, GroupShape.row(n), root);
      counts.add(steps(schedule));
      for (int member = 0; member < n; member++) {
        assertThat(received(schedule, member, all -> true))
            .isCloseTo(member == root ? 0 : 1, ROUNDING);
      }
    }
    assertThat(counts).containsExactly(n - 1, 1, log2);
  }

  /** Going one way round, the slices for the n-1 peers take 1, 2, ... n-1 hops. */
  @Property(seed = "5", tries = 15)
  void aRelayedAllToAllPaysForEveryHop(@ForAll @IntRange(min = 2, max = 16) int n) {
    Schedule schedule =
        named("relayed-ring").schedule(ALL_TO_ALL, group(Wiring.RING, List.of(n)), 0);

    assertThat(received(schedule, 0, any -> true)).isCloseTo((n - 1) / 2.0, ROUNDING);
  }

  /** A member gives the switch its buffer and then its shard of the sum: 1 + 1/n. */
  @Property(seed = "6", tries = 20)
  void aSwitchThatAddsNearlyHalvesALinksLoad(
      @ForAll @IntRange(min = 3, max = 16) int n, @ForAll @IntRange(min = 1, max = 10) int tenths) {
    Schedule schedule =
        new InSwitch(named("auto"), tenths / 10.0, true)
            .schedule(ALL_REDUCE, group(Wiring.SWITCH, List.of(n)), 0);

    assertThat(ScheduleChecker.findFault(schedule)).isEmpty();
    assertThat(received(schedule, 0, any -> true) * schedule.phases().get(0).exchange().linkLoad())
        .isCloseTo((1 + 1.0 / n) / (tenths / 10.0), ROUNDING);
  }

  @Property(seed = "7", tries = 20)
  void anUnevenAllToAllBringsEachMemberItsWeight(@ForAll long seed) {
    var random = new SplittableRandom(seed);
    int n = random.nextInt(2, 10);
    List<Double> weights = random.doubles(n, 0.1, 5).boxed().toList();
    double sum = weights.stream().mapToDouble(weight -> weight).sum();

    Schedule schedule = Schedule.uneven(new Skew(Skew.Form.TO, weights));

    for (int member = 0; member < n; member++) {
      double share = weights.get(member) / sum;
      assertThat(received(schedule, member, any -> true)).isCloseTo((n - 1) * share, ROUNDING);
      assertThat(schedule.outputShare(member)).isCloseTo((n - 1) * share, ROUNDING);
      assertThat(schedule.inputShare(member)).isCloseTo(1 - share, ROUNDING);
    }
  }

  @Property(seed = "8", tries = 40)
  void everyCandidateIsProvedWhicheverWayItGoes(
      @ForAll("groups") GroupShape group,
      @ForAll CollectiveKind kind,
      @ForAll Directions directions) {
    int root = kind.rooted() ? group.members() - 1 : 0;

    assertThat(new InSwitch(named("auto"), 1, false).candidates(kind, group, root, 1 << 20))
        .isNotEmpty()
        .allSatisfy(
            each -> assertThat(ScheduleChecker.findFault(directions.applyTo(each))).isEmpty());
  }

  /** No transfer of a ring is spare, so a checker that passes any such edit proves nothing. */
  @Property(seed = "9", tries = 60)
  void theCheckerNoticesAnyOneTransferLostOrMisapplied(
      @ForAll @IntRange(min = 2, max = 6) int n,
      @ForAll @IntRange(max = 59) int which,
      @ForAll boolean lost) {
    Schedule ring = named("ring").schedule(ALL_REDUCE, GroupShape.row(n), 0);
    Exchange exchange = ring.phases().get(0).exchange();
    var transfers = new ArrayList<Transfer>();
    IntStream.range(0, n).forEach(place -> transfers.addAll(exchange.sends(place)));
    assertThat(ScheduleChecker.findFault(listed(ring, transfers))).isEmpty();

    Transfer old = transfers.remove(which % transfers.size());
    if (!lost) {
      transfers.add(
          new Transfer(
              old.step(), old.from(), old.to(), old.slice(), old.intoSlice(), !old.reduces()));
    }

    assertThat(ScheduleChecker.findFault(listed(ring, transfers))).isPresent();
  }

  private static Schedule listed(Schedule like, List<Transfer> transfers) {
    return like.with(
        List.of(new Phase(new ListedExchange(like.members(), like.members(), transfers), 1, 1)));
  }
}
