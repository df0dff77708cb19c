package io.acesim.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.Workloads;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class PlanResultTest {
  private static final Scenario TWO_IN_A_ROW =
      Scenario.parse(
          """
          machine: {endpoint: {kind: ideal}}
          workload:
            ops:
              - {id: first, op: delay, time: 3 ms}
              - {id: "</script>", op: compute, time: 1 ms, after: [first]}
          """);

  private record Fixed(Function<Search, Plan> body) implements Planner {
    @Override
    public String name() {
      return "fixed";
    }

    @Override
    public Plan plan(Search search) {
      return body.apply(search);
    }
  }

  private static PlanResult proposing(Scenario scenario, String ops, UnaryOperator<Plan> more) {
    Graph graph =
        Workloads.read(
            new Field("", YamlReader.parse("ops: " + ops, Origin.named("test"))), List.of(64));
    return PlanResult.of(
        new Fixed(search -> more.apply(new Plan().step("rewrite\nit", search.cost(graph)))),
        Planners.search(scenario, 1));
  }

  @Test
  void aPlanReplaysAndIsDrawnToScale() {
    PlanResult outcome =
        proposing(TWO_IN_A_ROW, "[{id: only, op: compute, time: 1 ms}]", plan -> plan);

    assertThat(outcome.gain()).isCloseTo(4, within(1e-9));
    assertThat(Scenario.parse(outcome.toYaml()).run().seconds())
        .isEqualTo(outcome.planned().seconds());
    assertThat(outcome.report().toText())
        .contains("  " + ".".repeat(54) + "#".repeat(18) + "\n", "  " + "#".repeat(18) + "\n");
    assertThat(outcome.report().toHtml("plan", Path.of(""), List.of()))
        .contains("\"\\u003c/script>\"");
  }

  @Test
  void aSlowerPlanIsDroppedUnlessTheInputCannotRun() {
    String slower = "[{id: only, op: compute, time: 8 ms}]";

    assertThat(proposing(TWO_IN_A_ROW, slower, plan -> plan).gain()).isEqualTo(1);
    assertThat(proposing(TWO_IN_A_ROW, slower, plan -> plan.inputUnusable("too big")).gain())
        .isCloseTo(0.5, within(1e-9));
  }

  @Test
  void aCollectiveAloneIsGivenMoreUnitsUnlessTheBudgetIsSpent() {
    Scenario starved =
        Scenario.parse(
            "{machine: {endpoint: {kind: sm, sms: 1}}, workload: {ops: [{id: sum, op: all-reduce, size: 64 MiB}]}}");
    var idle = new Fixed(search -> new Plan());

    PlanResult tuned = PlanResult.of(idle, Planners.search(starved, 2));
    PlanResult hurried =
        PlanResult.of(idle, Planners.search(starved.with("plan.budget", "0 s"), 2));

    assertThat(tuned.gain()).isGreaterThan(2);
    assertThat(Scenario.parse(tuned.toYaml()).run().seconds()).isEqualTo(tuned.planned().seconds());
    assertThat(hurried.steps()).isEmpty();
    assertThat(hurried.notes()).anyMatch(note -> note.contains("--budget"));
  }

  @Test
  void anUnknownKeyIsRefusedWithTheNearestOne() {
    assertThatThrownBy(() -> Planners.search(TWO_IN_A_ROW.with("plan.budgte", "1 s"), 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("\"budget\"");
  }
}
