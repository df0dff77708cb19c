package io.acesim.planner.tag;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.DataType;
import io.acesim.simulator.Scenario;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.model.LayerBuilder;
import io.acesim.workloads.passes.Training;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FactorBroadcastTest {
  @Property(seed = "1", tries = 200)
  void noOtherSetOfStepsIsCheaper(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 9) int steps) {
    var random = new Random(seed);
    double[] netPs = random.doubles(steps, -10, 6).toArray();
    List<FactorBroadcast.Factor> factors =
        IntStream.range(-3, steps)
            .mapToObj(
                made ->
                    new FactorBroadcast.Factor(
                        Math.max(FactorBroadcast.OUTSIDE, made),
                        IntStream.range(Math.max(0, made + 1), steps)
                            .filter(reader -> random.nextInt(3) == 0)
                            .boxed()
                            .toList(),
                        random.nextDouble(12)))
            .toList();
    ToDoubleFunction<BitSet> cost =
        repeated ->
            repeated.stream().mapToDouble(step -> netPs[step]).sum()
                + factors.stream()
                    .filter(
                        factor ->
                            factor.readers().stream().anyMatch(repeated::get)
                                && (factor.producer() < 0 || !repeated.get(factor.producer())))
                    .mapToDouble(FactorBroadcast.Factor::gatherPs)
                    .sum();

    assertThat(cost.applyAsDouble(FactorBroadcast.cheapest(netPs, factors)))
        .isCloseTo(
            LongStream.range(0, 1 << steps)
                .mapToObj(bits -> BitSet.valueOf(new long[] {bits}))
                .mapToDouble(cost)
                .min()
                .orElseThrow(),
            within(1e-9));
  }

  /** Gathering B rows of each factor beats all-reducing an m × n gradient if B (m + n) < 2 m n. */
  @ParameterizedTest
  @CsvSource({"700, true", "1400, false"})
  void aDenseLayerBroadcastsItsFactorsBelowTheBatchThatAlgebraGives(int batch, boolean pays) {
    // With links this slow, repeating a product costs next to nothing.
    var cluster =
        new Cluster(
            Scenario.parse(Cases.THREE_DEVICES)
                .with("machine.groups.1.bandwidth", "100 MB/s")
                .with("machine.groups.1.compute.units", "80"));
    var net = LayerBuilder.ofSamples(1, batch, DataType.FP32);
    Tensor x = net.layer("before").project(net.input("features", 8), 1024);
    x = net.layer("dense").project(x, 1024);
    var problem =
        new Problem(
            new Layers(new Training(net.loss(net.layer("after").project(x, 8)), Optimiser.SGD)),
            cluster,
            3);

    List<Statement> repeated =
        FactorBroadcast.repeated(
            problem.layers(),
            problem.block(new Range(1, 2)),
            problem.batchSplit(new Action(0b10, Mode.ALL_REDUCE), true),
            cluster);

    assertThat(repeated.stream().map(Statement::action))
        .isEqualTo(pays ? List.of("weight-gradient") : List.of());
  }
}
