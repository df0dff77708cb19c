package io.acesim.planner.tag.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;

class AttentionNetworkTest {
  private static final AttentionNetwork.Shape SHAPE = new AttentionNetwork.Shape(3, 2, 2, 4, 2, 2);
  private static final int NODES = 4;
  private static final int CHOICES = 3;

  @Property(seed = "1", tries = 5)
  void everyGradientMatchesAFiniteDifference(@ForAll long seed) {
    var random = new Random(seed);
    var network = new AttentionNetwork(SHAPE, random);
    Query query = query(random);
    double[] wanted = {0.2, 0.7, 0.1};
    network.learn(query, wanted);

    for (Tape.Variable weight : network.weights()) {
      double[] values = weight.value.data;
      for (int i = 0; i < values.length; i++) {
        double middle = values[i];
        values[i] = middle + 1e-6;
        double above = crossEntropy(network.answer(query), wanted);
        values[i] = middle - 1e-6;
        double below = crossEntropy(network.answer(query), wanted);
        values[i] = middle;
        assertThat(weight.gradient().data[i]).isCloseTo((above - below) / 2e-6, within(1e-8));
      }
      assertThat(CommonOps_DDRM.elementMaxAbs(weight.gradient())).isPositive();
    }
  }

  @Test
  void learnsARuleAndKeepsItThroughAFile() {
    var random = new Random(2);
    var network = new AttentionNetwork(SHAPE, random);
    List<Adam.Lesson> lessons =
        Stream.generate(() -> query(random))
            .limit(260)
            .map(
                query ->
                    new Adam.Lesson(
                        query,
                        IntStream.range(0, CHOICES)
                            .mapToDouble(
                                choice ->
                                    choice == largest(each -> query.choices().get(each, 0)) ? 1 : 0)
                            .toArray()))
            .toList();
    var adam = new Adam(network);
    IntStream.range(0, 15).forEach(epoch -> adam.epoch(lessons.subList(0, 200), 0.02, random));

    AttentionNetwork read =
        AttentionNetwork.read(
            new Field("", YamlReader.parse(network.toYaml("test"), Origin.named("weights"))),
            SHAPE);

    // Guessing would get 20 of the 60 that it has not seen.
    assertThat(lessons.subList(200, 260))
        .filteredOn(
            lesson -> lesson.wanted()[largest(choice -> read.answer(lesson.query())[choice])] == 1)
        .hasSizeGreaterThan(50);
  }

  @Test
  void refusesWeightsOfAnotherShape() {
    String text = new AttentionNetwork(SHAPE, new Random(3)).toYaml("test");

    assertThatThrownBy(
            () ->
                AttentionNetwork.read(
                    new Field("", YamlReader.parse(text, Origin.named("weights"))),
                    new AttentionNetwork.Shape(5, 2, 2, 4, 2, 2)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("weights.embed: has 12 numbers where this release needs 20");
  }

  private static int largest(IntToDoubleFunction value) {
    return IntStream.range(0, CHOICES)
        .boxed()
        .max(Comparator.comparingDouble(value::applyAsDouble))
        .orElseThrow();
  }

  private static double crossEntropy(double[] given, double[] wanted) {
    return IntStream.range(0, CHOICES)
        .mapToDouble(choice -> -wanted[choice] * Math.log(given[choice]))
        .sum();
  }

  private static Query query(Random random) {
    BiFunction<Integer, Integer, DMatrixRMaj> matrix =
        (rows, columns) ->
            new DMatrixRMaj(
                rows, columns, true, random.doubles(rows * (long) columns, -1, 1).toArray());
    return new Query(
        matrix.apply(NODES, 3),
        random.ints(9, 0, NODES).toArray(),
        random.ints(9, 0, NODES).toArray(),
        matrix.apply(9, 2),
        1,
        matrix.apply(CHOICES, 2),
        matrix.apply(CHOICES, NODES));
  }
}
