package io.acesim.planner.tag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.acesim.core.CollectiveKind;
import io.acesim.core.compute.Kernel;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.graph.Work;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScreeningTest {
  private static final long GB = 1_000_000_000;
  private static final double SECOND = 1e12;

  private final CostTable prices =
      prices(
          Scenario.parse(
              """
      machine:
        endpoint: {kind: ideal}
        fabric: {efficiency: 1}
        groups: [{name: a, count: 2, bandwidth: 4 GB/s}, {name: b, count: 2, bandwidth: 4 GB/s}]
        group_links: [{bandwidth: 1 GB/s}]
      """));
  private final Screening screening = new Screening(prices);
  private final CostTable.Kernels second =
      prices.kernels(0, List.of(alone(new Kernel.Timed((long) SECOND, 1, 0))));

  @Test
  void aLibraryFinishesOneCollectiveBeforeTheNext() {
    CostTable library = prices(Scenario.parse("machine: {preset: tag-testbed}"));
    CostTable.Route sums = library.collective(CollectiveKind.ALL_REDUCE, List.of(0, 1));
    var queued = new Screening(library);
    int first = queued.compute(2, second);
    int older = queued.transfer(sums.price(40 * GB), 0);
    int later = queued.compute(2, second);
    int urgent = queued.transfer(sums.price(GB), 1);
    queued.order(first, older);
    queued.order(first, later);
    queued.order(later, urgent);
    queued.order(urgent, first);
    queued.periodPs();

    assertThat(queued.endPs(urgent) - queued.endPs(older))
        .isCloseTo(sums.price(GB).soloPs(), withinPercentage(0.1));
  }

  private static Work alone(Kernel kernel) {
    return new Work.Compute(kernel, Work.Compute.DEFAULT_STREAM, Work.Compute.ALL_UNITS);
  }

  @Test
  void sendsShareTheLinkBetweenGroups() {
    int small = screening.transfer(prices.send(0, 2).price(GB), 0);
    int large = screening.transfer(prices.send(1, 3).price(2 * GB), 0);
    int kernel = screening.compute(3, second);
    screening.order(large, kernel);
    screening.order(kernel, small);
    screening.order(kernel, large);

    assertThat(screening.periodPs()).isCloseTo(4 * SECOND, withinPercentage(0.1));
    assertThat(screening.endPs(small) - screening.startPs(small))
        .isCloseTo(2 * SECOND, withinPercentage(0.1));
  }

  @Test
  void theNewestCollectiveOvertakes() {
    // Between two ranks, an all-reduce sends the buffer's size each way.
    CostTable.Route sums = prices.collective(CollectiveKind.ALL_REDUCE, List.of(0, 1));
    int first = screening.compute(0, second);
    int older = screening.transfer(sums.price(12 * GB), 0);
    int later = screening.compute(0, second);
    int newer = screening.transfer(sums.price(4 * GB), 0);
    screening.order(first, older);
    screening.order(first, later);
    screening.order(later, newer);
    screening.order(older, first);

    assertThat(screening.periodPs()).isCloseTo(5 * SECOND, withinPercentage(0.1));
    assertThat(screening.endPs(newer) - screening.startPs(newer))
        .isCloseTo(SECOND, withinPercentage(0.1));
  }

  private static CostTable prices(Scenario scenario) {
    return new Cluster(scenario).prices();
  }
}
