package io.acesim.aceengine.algorithm;

import static java.util.Objects.requireNonNull;

import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The algorithms that {@code collectives.algorithm} can name. */
public final class Algorithms {
  static final Algorithm TORUS =
      new Planar(
          "torus-2d",
          "rings along both outer dimensions at once, half the buffer taking each first",
          AxisRule.RING);
  static final Algorithm MESH =
      new Planar("mesh-2d", "as torus-2d, but on lines that never wrap round", AxisRule.LINE);

  /** For names that the machine gives their meaning, what that is built on. */
  private static final Map<String, String> STAND_INS =
      Map.of(
          "tree", "double-tree", "nvls", "auto", "pat", "halving-doubling", "hierarchical", "auto");

  public static final Section KEYS = new Section("collectives");
  public static final Key<String> ALGORITHM =
      KEYS.key(
          "algorithm",
          Types.openChoice(descriptions(new Context()).keySet()),
          "how collectives are carried out; acesim list describes the algorithms",
          "auto",
          "default");

  private Algorithms() {}

  /** Each name, a plugin's too, with a line about it. */
  public static Map<String, String> descriptions(Context context) {
    var descriptions = new LinkedHashMap<String, String>();
    byName().forEach((name, algorithm) -> descriptions.put(name, algorithm.description()));
    descriptions.put(
        "tree",
        "a library's own: a chain in each node and two binary trees among them; without a library, double-tree");
    descriptions.put(
        "nvls",
        "all-reduces in the node's switch, on a machine whose switch can; otherwise as auto");
    descriptions.put(
        "pat",
        "a library's own: gathers and scatters in log n steps, with one rank a node; without a library, halving-doubling");
    descriptions.put(
        "hierarchical",
        "as auto without a library, dimension by dimension, even where a library would run its own flat rings");
    context
        .additions()
        .algorithms()
        .forEach(each -> descriptions.put(each.name(), each.description()));
    return descriptions;
  }

  /** The one that the keys under {@code collectives} name. */
  public static Algorithm read(Field keys, Context context) {
    if (ALGORITHM.field(keys).text().toLowerCase(Locale.ROOT).endsWith(".xml")) {
      throw ALGORITHM.field(keys).error("an MSCCL file goes in the list collectives.msccl.");
    }
    String name = ALGORITHM.field(keys).choice(descriptions(context).keySet());
    return context.additions().algorithms().stream()
        .filter(each -> each.name().equals(name))
        .findFirst()
        .<Algorithm>map(each -> new DesignedAlgorithm(each, keys))
        .orElseGet(() -> requireNonNull(byName().get(STAND_INS.getOrDefault(name, name))));
  }

  /** Those built in. */
  public static Map<String, Algorithm> byName() {
    var algorithms = new LinkedHashMap<String, Algorithm>();
    algorithms.put("auto", new Automatic(Hierarchy.FOUR_PHASE));
    algorithms.put(
        "ring",
        Hierarchical.of(
            "rings in both directions, dimension by dimension; four phases on a 3-D torus",
            course -> AxisRule.RING));
    algorithms.put(
        "relayed-ring",
        Hierarchical.of(
                "as ring, but an all-to-all is passed from neighbour to neighbour too",
                course -> AxisRule.RING)
            .transposingByAxis());
    algorithms.put(
        "direct",
        Hierarchical.of(
            "every rank sends to all its peers at once, dimension by dimension",
            course -> AxisRule.DIRECT));
    algorithms.put(
        "halving-doubling",
        Hierarchical.of(
            "half as much to a peer twice as far in each step, dimension by dimension",
            course -> AxisRule.HALVING_DOUBLING));
    algorithms.put(
        "double-tree",
        Hierarchical.of(
            "two binary trees; rings scatter and gather around them on several dimensions",
            course -> AxisRule.DOUBLE_TREE));
    algorithms.put("torus-2d", TORUS);
    algorithms.put("mesh-2d", MESH);
    return algorithms;
  }
}
