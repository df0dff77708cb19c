package io.acesim.planner.tag.network;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/**
 * Residual graph attention layers (Brody et al., ICLR 2022) with features on the edges, and then a
 * two-layer network that scores each choice from its features, its focus and its pool of nodes. Any
 * number of threads may ask it at once, while none trains it.
 */
public final class AttentionNetwork {
  private static final int SCHEMA = 1;
  private static final int DECIMALS = 4;
  private static final double WEIGHT_LIMIT = 1e3;

  /** The numbers of features, and the network's own size; {@code heads} divides {@code width}. */
  public record Shape(
      int nodeFeatures, int edgeFeatures, int choiceFeatures, int width, int heads, int layers) {}

  private final Shape shape;
  private final Map<String, Tape.Variable> weights = new LinkedHashMap<>();

  /** With random weights, each of variance one over its inputs. */
  public AttentionNetwork(Shape shape, Random random) {
    this.shape = shape;
    int width = shape.width();
    add("embed", shape.nodeFeatures(), width, random);
    for (int layer = 0; layer < shape.layers(); layer++) {
      add("source" + layer, width, width, random);
      add("target" + layer, width, width, random);
      add("edge" + layer, shape.edgeFeatures(), width, random);
      add("score" + layer, width, shape.heads(), random);
    }
    add("choice", shape.choiceFeatures(), width, random);
    add("focus", width, width, random);
    add("pool", width, width, random);
    add("hidden", width, width, random);
    add("bias", 1, width, random).zero();
    // Untrained, it is then close to the uniform prior.
    CommonOps_DDRM.scale(0.1, add("output", width, 1, random));
  }

  /** Reads what {@link #toYaml} wrote. */
  public static AttentionNetwork read(Field document, Shape shape) {
    document.allowOnly("schema", "description", "weights").get("schema").integer(SCHEMA, SCHEMA);
    var network = new AttentionNetwork(shape, new Random(0));
    Field listed = document.get("weights").allowOnly(network.weights.keySet());
    network.weights.forEach(
        (name, matrix) -> {
          List<Field> numbers = listed.get(name).items();
          if (numbers.size() != matrix.value.getNumElements()) {
            throw listed
                .get(name)
                .error(
                    "has %s numbers where this release needs %s. Train the prior again."
                        .formatted(numbers.size(), matrix.value.getNumElements()));
          }
          Arrays.setAll(matrix.value.data, i -> numbers.get(i).number(-WEIGHT_LIMIT, WEIGHT_LIMIT));
        });
    return network;
  }

  public String toYaml(String description) {
    var numbers = new LinkedHashMap<String, Object>();
    weights.forEach(
        (name, matrix) ->
            numbers.put(
                name,
                Arrays.stream(matrix.value.data)
                    .mapToObj(
                        number ->
                            BigDecimal.valueOf(number).setScale(DECIMALS, RoundingMode.HALF_EVEN))
                    .toList()));
    return Documents.yaml(
        Documents.map("schema", SCHEMA, "description", description, "weights", numbers));
  }

  /** A probability for each choice. */
  public double[] answer(Query query) {
    return probabilities(scores(query, new Tape()));
  }

  /**
   * Adds to the weights' gradients that of the cross-entropy with {@code wanted}, and returns it.
   */
  double learn(Query query, double[] wanted) {
    var tape = new Tape();
    Tape.Variable scores = scores(query, tape);
    double[] given = probabilities(scores);
    double loss = 0;
    for (int choice = 0; choice < given.length; choice++) {
      scores.gradient().data[choice] = given[choice] - wanted[choice];
      loss -= wanted[choice] * Math.log(Math.max(given[choice], Double.MIN_NORMAL));
    }
    tape.backward();
    return loss;
  }

  List<Tape.Variable> weights() {
    return List.copyOf(weights.values());
  }

  private Tape.Variable scores(Query query, Tape tape) {
    Tape.Variable nodes = tape.leakyRelu(tape.times(query.nodes(), weight("embed")));
    for (int layer = 0; layer < shape.layers(); layer++) {
      Tape.Variable own = tape.times(nodes, weight("target" + layer));
      Tape.Variable messages =
          tape.plus(
              tape.rows(tape.times(nodes, weight("source" + layer)), query.sources()),
              tape.times(query.edges(), weight("edge" + layer)));
      Tape.Variable attention =
          tape.times(
              tape.leakyRelu(tape.plus(messages, tape.rows(own, query.targets()))),
              weight("score" + layer));
      Tape.Variable heard =
          tape.attend(messages, attention, query.targets(), query.nodes().numRows);
      nodes = tape.plus(nodes, tape.leakyRelu(tape.plus(own, heard)));
    }
    Tape.Variable choices =
        tape.plus(
            tape.times(query.choices(), weight("choice")),
            tape.times(query.pools(), tape.times(nodes, weight("pool"))));
    choices =
        tape.leakyRelu(
            tape.plus(choices, tape.times(tape.rows(nodes, query.focus()), weight("focus"))));
    choices = tape.leakyRelu(tape.plus(tape.times(choices, weight("hidden")), weight("bias")));
    return tape.times(choices, weight("output"));
  }

  private static double[] probabilities(Tape.Variable scores) {
    return Tape.softmaxByTarget(scores.value, new int[scores.value.numRows], 1);
  }

  private Tape.Variable weight(String name) {
    return requireNonNull(weights.get(name));
  }

  private DMatrixRMaj add(String name, int rows, int columns, Random random) {
    var matrix = new DMatrixRMaj(rows, columns);
    Arrays.setAll(matrix.data, unused -> random.nextGaussian() / Math.sqrt(rows));
    weights.put(name, new Tape.Variable(matrix));
    return matrix;
  }
}
