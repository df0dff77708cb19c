package io.acesim.planner.partition;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.DataType;
import io.acesim.core.input.Origin;
import io.acesim.core.topology.Topology;
import io.acesim.planner.coconet.RandomPrograms;
import io.acesim.planner.coconet.Rewrite;
import io.acesim.planner.coconet.Schedule;
import io.acesim.planner.interpreter.PartitionInterpreter;
import io.acesim.planner.interpreter.ProgramInterpreter;
import io.acesim.planner.registry.Planners;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class PartitionsKeepValuesTest {
  private static final double ROUNDING = 1e-12;
  private static final Topology SIX = nodes(2, 3);
  private static final Topology TWELVE = nodes(3, 4);

  @Property(tries = 120, seed = "1")
  void anyChoicesForAnyProgram(@ForAll long seed) {
    var random = new Random(seed);
    TensorProgram program = program(random);
    var space =
        new PartitionSpace(
            Lowering.toGraph(program, Origin.named("test")), program.stages() == 1 ? SIX : TWELVE);
    var choices = new HashMap<TransferClass.Signature, Choice>();
    for (TransferClass transfers : space.classes()) {
      List<Decomposition> decompositions = space.decompositions(transfers, true, true);
      choices.put(
          transfers.signature(),
          new Choice(
              decompositions.get(random.nextInt(decompositions.size())),
              1 << random.nextInt(3),
              random.nextInt(2),
              random.nextInt(4),
              random.nextInt(4),
              Launch.EACH));
    }
    Graph graph = space.graph(choices);

    Statistics.label("kernels cut")
        .collect(
            graph.ops().stream()
                .anyMatch(
                    op ->
                        op.chunks() > 1
                            && op.work() instanceof Work.Compute
                            && !op.id().contains("/")))
        .coverage(seen -> seen.check(true).percentage(share -> share > 25));
    Statistics.label("shards copied")
        .collect(
            graph.ops().stream()
                .anyMatch(op -> op.work() instanceof Work.Compute && op.id().contains("/")))
        .coverage(seen -> seen.check(true).percentage(share -> share > 10));
    assertThat(distance(program, graph, space.axesCut(choices), random))
        .as("%s", choices.values())
        .isLessThan(ROUNDING);
  }

  @Test
  void theInterpreterCatchesShardsThatAreLeftOutOfOrder() {
    TensorProgram program =
        TensorProgram.on(6)
            .input("x", "sliced(0)", DataType.FP32, 12)
            .step("all", "all_gather(x)")
            .output("all")
            .build();
    Graph whole = Lowering.toGraph(program, Origin.named("test"));
    Function<Boolean, Double> error =
        anyOrder -> {
          var partitioner = new Partitioner(new OpList(whole.ops()), whole.dataflow(), 6);
          partitioner.choose(
              whole.ops().get(0),
              new Choice(
                  new Decomposition(Decomposition.Substitution.NONE, 2), 1, 0, 0, 0, Launch.EACH),
              anyOrder);
          return distance(
              program,
              new Graph(partitioner.ops(Op::work), false, List.of()),
              Map.of(),
              new Random(1));
        };

    assertThat(error.apply(false)).isZero();
    assertThat(error.apply(true)).isGreaterThan(1e-3);
  }

  private static double distance(
      TensorProgram program, Graph graph, Map<String, Integer> axes, Random random) {
    return new PartitionInterpreter(program, 1, graph, axes)
        .run(random)
        .distance(new ProgramInterpreter(program, 1).runAsWritten());
  }

  /** Splitting and reordering bring scatters, gathers and sliced kernels into it. */
  private static TensorProgram program(Random random) {
    Schedule schedule =
        Schedule.of(
            RandomPrograms.of(
                random,
                6,
                random.nextBoolean() ? 24 : 6 + random.nextInt(9),
                2 + random.nextInt(5)));
    if (random.nextBoolean()) {
      schedule = schedule.then(new Rewrite.Split("t0", 0));
      schedule =
          schedule
              .trying(new Rewrite.Reorder("t0", List.of(random.nextBoolean() ? "t1" : "t0")))
              .orElse(schedule);
    }
    return schedule.program();
  }

  private static Topology nodes(int inner, int outer) {
    String dimension = "{topology: switch, size: %s, bandwidth: 1 GB/s, latency: 1 us}";
    return Planners.search(
            Scenario.parse(
                "{machine: {fabric: {dimensions: [%s, %s]}}, workload: {model: resnet50}}"
                    .formatted(dimension.formatted(inner), dimension.formatted(outer))),
            1)
        .machine()
        .fabric()
        .topology();
  }
}
