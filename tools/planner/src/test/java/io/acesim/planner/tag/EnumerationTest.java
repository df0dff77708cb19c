package io.acesim.planner.tag;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.planner.PlanResult;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Simulates every strategy of some small cases, kernel by kernel, which takes minutes. */
@EnabledIfSystemProperty(named = "acesim.enumerate", matches = "true")
class EnumerationTest {
  private static final String TINY =
      "transformer, layers: 1, hidden: 512, heads: 8, vocab: 8000, dtype: fp32";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1; 2; 2.81 GB/s; vgg19, dtype: fp32, global_batch: 12",
        "2; 2; 2.81 GB/s; vgg19, dtype: fp32, global_batch: 48",
        "1; 2; 1 GB/s; resnet50, dtype: fp32, global_batch: 32",
        "1; 3; 2.81 GB/s; " + TINY + ", seq: 64, batch: 4, micro_batch: 4",
        "1; 2; 8 GB/s; " + TINY + ", seq: 512, batch: 8, micro_batch: 8",
        "2; 2; 5 GB/s; " + TINY + ", seq: 256, batch: 6, micro_batch: 6"
      })
  void thePlanIsWithinTwoPerCentOfTheOptimum(
      String fastDevices, int groups, String link, String model) {
    Scenario scenario =
        Scenario.parse(Cases.THREE_DEVICES)
            .with("machine.groups.0.count", fastDevices)
            .with("machine.group_links", "[{bandwidth: " + link + ", latency: 12 us}]")
            .with("workload", "{model: " + model + "}")
            .with("plan.groups", Integer.toString(groups))
            .with("plan.budget", "600 s");
    Problem problem = Cases.problem(scenario, groups);
    List<Strategy> all = Cases.everyStrategy(problem);
    double optimum =
        all.stream()
            .mapToDouble(strategy -> Cases.seconds(scenario, problem, strategy))
            .min()
            .orElseThrow();

    for (String playouts : List.of("20", "800")) {
      double planned =
          PlanResult.of(
                  new TagPlanner(), Planners.search(scenario.with("plan.playouts", playouts), 1))
              .planned()
              .seconds();
      System.out.printf(
          "%s: %s strategies, %s playouts, plan / optimum %.4f%n",
          model, all.size(), playouts, planned / optimum);
      assertThat(planned).isLessThan(1.02 * optimum);
    }
  }
}
