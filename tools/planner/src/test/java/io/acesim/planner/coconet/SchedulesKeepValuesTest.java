package io.acesim.planner.coconet;

import static org.assertj.core.api.Assertions.assertThat;

import io.acesim.core.DataType;
import io.acesim.planner.interpreter.ProgramInterpreter;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

class SchedulesKeepValuesTest {
  private static final double ROUNDING = 1e-12;

  @Property(tries = 150, seed = "1")
  void anyValidSequenceOfRewrites(@ForAll long seed) {
    var random = new Random(seed);
    Schedule schedule = Schedule.of(program(random));
    ProgramInterpreter expected = new ProgramInterpreter(schedule.program(), seed).runAsWritten();
    for (int i = 0; i < 60; i++) {
      schedule = schedule.trying(anyRewrite(schedule.program(), random)).orElse(schedule);
    }
    Statistics.collect(schedule.rewrites().stream().anyMatch(Rewrite.Reorder.class::isInstance));
    Statistics.coverage(seen -> seen.check(true).percentage(share -> share > 20));

    assertThat(
            new ProgramInterpreter(schedule.program(), seed)
                .runAsLowered(random)
                .distance(expected))
        .as("%s", schedule.rewrites())
        .isLessThan(ROUNDING);
  }

  @Property(tries = 25, seed = "2")
  void everyScheduleThatTheAutotunerTries(@ForAll long seed) {
    var random = new Random(seed);
    TensorProgram program = program(random);
    ProgramInterpreter expected = new ProgramInterpreter(program, seed).runAsWritten();

    List<Moves.Move> moves = Moves.around(Moves.fusePointwise(Schedule.of(program)), "t0", true);

    assertThat(moves).isNotEmpty();
    Statistics.collect(moves.stream().anyMatch(move -> move.kind().contains("ring order")));
    Statistics.coverage(seen -> seen.check(true).percentage(share -> share > 50));
    for (Moves.Move move : moves) {
      assertThat(
              new ProgramInterpreter(move.schedule().program(), seed)
                  .runAsLowered(random)
                  .distance(expected))
          .as("%s", move.schedule().rewrites())
          .isLessThan(ROUNDING);
    }
  }

  @Test
  void theInterpreterCatchesAnOverlapAlongAnIndivisibleDimension() {
    TensorProgram program =
        TensorProgram.on(2)
            .input("x", "local", DataType.FP32, 4, 4)
            .step("sum", "all_reduce(x)")
            .step("out", "softmax(sum)")
            .output("out")
            .build();
    TensorProgram wrong =
        program.with(new TensorProgram.Overlap(Set.of("sum", "out"), 0, 4, false));

    assertThat(
            new ProgramInterpreter(wrong, 1)
                .runAsLowered(new Random(1))
                .distance(new ProgramInterpreter(program, 1).runAsWritten()))
        .isNaN();
  }

  private static TensorProgram program(Random random) {
    return RandomPrograms.of(
        random, 2 + random.nextInt(2), 2 + random.nextInt(7), 3 + random.nextInt(4));
  }

  private static Rewrite anyRewrite(TensorProgram program, Random random) {
    List<String> names =
        program.statements().values().stream()
            .filter(statement -> !(statement.operator() instanceof Input))
            .map(Statement::name)
            .toList();
    int from = random.nextInt(names.size());
    List<String> run = names.subList(from, Math.min(names.size(), from + 2 + random.nextInt(4)));
    return switch (random.nextInt(16)) {
      case 0, 1, 2, 3, 4 -> new Rewrite.Split(run.get(0), random.nextInt(2));
      case 5, 6, 7, 8, 9, 10 -> new Rewrite.Reorder(run.get(0), run.subList(1, run.size()));
      case 11, 12 -> new Rewrite.AsSlice("m");
      case 13, 14 -> new Rewrite.Fuse(run);
      default -> new Rewrite.Overlap(run, 2 + random.nextInt(2), random.nextBoolean());
    };
  }
}
