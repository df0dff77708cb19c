package io.acesim.aceengine.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.aceengine.endpoint.PhaseWork;
import io.acesim.core.CollectiveKind;
import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.Dimension.Wiring;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LibrarySchedulesTest {
  private static LibrarySchedules on(int nodes, int width, Wiring wiring) {
    return new LibrarySchedules(new NodeLayout(Collections.nCopies(nodes, width), wiring));
  }

  private static List<Transfer> firstStep(Schedule schedule) {
    Exchange exchange = schedule.phases().get(0).exchange();
    return IntStream.range(0, exchange.places())
        .boxed()
        .flatMap(place -> exchange.sends(place).stream())
        .filter(send -> send.step() == 0)
        .toList();
  }

  @Property(tries = 60, seed = "16")
  void ringsAndTreesAreRightOnAnyNodes(
      @ForAll @Size(min = 1, max = 4) List<@IntRange(min = 1, max = 4) Integer> sizes,
      @ForAll Wiring wiring,
      @ForAll CollectiveKind kind,
      @ForAll @IntRange(max = 15) int pick) {
    var layout = new NodeLayout(sizes, wiring);
    Assume.that(layout.members() > 1 && kind != CollectiveKind.ALL_TO_ALL);
    var schedules = new LibrarySchedules(layout);
    int count = 1 + pick % layout.mostRings();

    int root = kind.rooted() ? pick % layout.members() : 0;
    assertThat(ScheduleChecker.findFault(schedules.rings(kind, root, count))).isEmpty();
    assertThat(ScheduleChecker.findFault(schedules.trees(count))).isEmpty();
  }

  @Property(tries = 40, seed = "20")
  void membersOfTreesThatAreCalledAlikeDoTheSameWork(
      @ForAll @Size(min = 2, max = 24) List<@IntRange(min = 2, max = 3) Integer> sizes,
      @ForAll Wiring wiring) {
    Phase phase = new LibrarySchedules(new NodeLayout(sizes, wiring)).trees(2).phases().get(0);
    var wire = new PhaseWork.Wire(1, 0, 0, 0, 1, 0, 0);

    for (int place = 0; place < phase.exchange().places(); place++) {
      assertThat(PhaseWork.of(phase, phase.exchange().firstAlike(place), wire))
          .isEqualTo(PhaseWork.of(phase, place, wire));
    }
  }

  @Property(tries = 12, seed = "16")
  void theOtherLayoutsAreRight(
      @ForAll @IntRange(min = 1, max = 3) int nodes,
      @ForAll @IntRange(min = 3, max = 5) int width) {
    LibrarySchedules schedules = on(nodes, width, Wiring.SWITCH);

    assertThat(
            List.of(
                schedules.inSwitch(0.8, width),
                schedules.inSwitch(0.8, 1).reversed(),
                schedules.oneShot(),
                schedules.direct(CollectiveKind.ALL_REDUCE),
                schedules.pat(CollectiveKind.ALL_GATHER),
                schedules.pat(CollectiveKind.REDUCE_SCATTER)))
        .allSatisfy(schedule -> assertThat(ScheduleChecker.findFault(schedule)).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 8})
  void eachRingLeavesANodeByItsOwnNicAndStaysOnThatRail(int rings) {
    List<Transfer> crossing =
        firstStep(on(4, 8, Wiring.SWITCH).rings(CollectiveKind.ALL_GATHER, 0, rings)).stream()
            .filter(send -> send.from() / 8 != send.to() / 8)
            .toList();

    assertThat(crossing).hasSize(4 * rings).allMatch(send -> send.from() % 8 == send.to() % 8);
    assertThat(crossing).extracting(Transfer::from).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 6, 7, 8})
  void ringsOnAFullMeshUseEveryLinkTwice(int width) {
    LibrarySchedules schedules = on(1, width, Wiring.FULL);
    Map<List<Integer>, Integer> uses = new HashMap<>();

    firstStep(schedules.rings(CollectiveKind.ALL_REDUCE, 0, schedules.layout().mostRings()))
        .forEach(send -> uses.merge(List.of(send.from(), send.to()), 1, Integer::sum));

    assertThat(uses).hasSize(width * (width - 1));
    assertThat(uses.values()).containsOnly(2);
  }

  @Test
  void aTreeTakesAChainEachWayAndTwiceTheLogarithmOfTheNodes() {
    assertThat(on(16, 8, Wiring.SWITCH).trees(8).phases().get(0).exchange().steps())
        .isEqualTo(2 * 7 + 2 * 4);
  }

  @Test
  void ranksFallIntoTheNodesThatHoldThem() {
    var node = new Dimension(Wiring.SWITCH, 8, 1, 0);

    assertThat(NodeLayout.of(List.of(5, 6, 7, 8, 24, 31), node).sizes()).containsExactly(3, 1, 2);
  }
}
