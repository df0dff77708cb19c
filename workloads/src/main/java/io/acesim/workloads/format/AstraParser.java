package io.acesim.workloads.format;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.Names;
import io.acesim.core.Time;
import io.acesim.core.input.Field;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.keys.TimedShares;
import io.acesim.workloads.table.LayerTable;
import io.acesim.workloads.table.LayerTable.Exchange;
import io.acesim.workloads.table.LayerTable.Layer;
import io.acesim.workloads.table.LayerTable.Pass;
import io.acesim.workloads.table.LayerTable.Step;
import io.acesim.workloads.table.Parallelism;
import io.acesim.workloads.table.TrainingLoop;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one table of ASTRA-sim or SimAI, and finds the ranks that each of its collectives spans.
 */
final class AstraParser {
  private static final long CYCLE_PS = 1000;
  private static final long CYCLE_LIMIT = Time.LIMIT_PS / CYCLE_PS;
  private static final int LAYER_LIMIT = 10_000_000;
  private static final int OPS_PER_LAYER = 5;
  private static final String NO_EXPERTS =
      "The header gives no ep, so an expert group is taken to be a data-parallel group.";
  private static final List<Parallelism> PER_LAYER =
      List.of(
          Parallelism.DATA,
          Parallelism.MODEL,
          Parallelism.HYBRID_DATA_MODEL,
          Parallelism.HYBRID_MODEL_DATA);

  private enum Keyword {
    NONE(null),
    ALLREDUCE(CollectiveKind.ALL_REDUCE),
    ALLGATHER(CollectiveKind.ALL_GATHER),
    REDUCESCATTER(CollectiveKind.REDUCE_SCATTER),
    ALLTOALL(CollectiveKind.ALL_TO_ALL),
    BROADCAST(CollectiveKind.BROADCAST);

    private final @Nullable CollectiveKind kind;

    Keyword(@Nullable CollectiveKind kind) {
      this.kind = kind;
    }
  }

  /** A step as written, before its layer's parallelism is known. */
  private record Entry(long durationPs, Keyword keyword, String suffix, long bytes) {}

  private final Tokens tokens;
  private final List<Integer> dimensionSizes;
  private final int ranks;
  private final TimedShares timed;
  private final double computeScale;
  private final double commScale;
  private final List<String> notes = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private int sizesWithoutCollective;

  /** How many neighbouring ranks form the inner groups of a hybrid. */
  private int innerRanks;

  private final boolean fromSimAi;
  private Optional<SimAiLayout> layout = Optional.empty();

  AstraParser(
      Tokens tokens,
      boolean fromSimAi,
      List<Integer> dimensionSizes,
      TimedShares timed,
      double computeScale,
      double commScale) {
    this.tokens = tokens;
    this.fromSimAi = fromSimAi;
    this.dimensionSizes = dimensionSizes;
    this.ranks = dimensionSizes.stream().reduce(1, Math::multiplyExact);
    this.timed = timed;
    this.computeScale = computeScale;
    this.commScale = commScale;
    this.innerRanks = dimensionSizes.isEmpty() ? 1 : dimensionSizes.get(0);
  }

  /** What {@link #table} skipped or assumed. */
  List<String> notes() {
    return notes;
  }

  LayerTable table() {
    Field first = tokens.next("the header");
    Parallelism header = keyword(first, List.of(Parallelism.values()));
    Optional<Field> lastBottom =
        header.dlrm() ? Optional.of(tokens.next("the last bottom layer")) : Optional.empty();
    if (fromSimAi) {
      notes.add(
          "The table is read as SimAI's, where an all-gather's size is its whole output. workload.dialect: astra changes that.");
    }
    if (header.transformer() && fromSimAi) {
      layout = Optional.of(new SimAiLayout(tokens, first.node().origin()));
    } else if (header.transformer()) {
      modelParallelGroup();
    }
    boolean recomputes = header == Parallelism.HYBRID_TRANSFORMER_FWD_IN_BCKWD;
    List<Field> checkpoints =
        layout
            .map(SimAiLayout::checkpoints)
            .orElseGet(() -> recomputes ? indices("checkpoints") : List.of());
    List<Field> initiators =
        layout
            .map(SimAiLayout::initiators)
            .orElseGet(() -> recomputes ? indices("checkpoint_initiates") : List.of());
    int count = tokens.next("the layer count").integer(1, LAYER_LIMIT);
    var layers = new ArrayList<Layer>();
    while (layers.size() < count) {
      layers.add(layer(header, layers.size(), count));
      OperationBudget.require(
          (double) OPS_PER_LAYER * layers.size(), layers.get(layers.size() - 1).origin());
    }
    if (!tokens.peek().isEmpty()) {
      notes.add(
          "%s: the text from here on is ignored, because the layer count is %s."
              .formatted(tokens.next("").node().origin(), count));
    }
    if (sizesWithoutCollective > 0) {
      notes.add("Sizes that follow NONE are ignored: " + sizesWithoutCollective + " in all.");
    }
    return new LayerTable(
        header,
        layers,
        lastBottom.map(index -> lastBottomLayer(index, count)).orElse(0),
        recomputation(checkpoints, initiators, count));
  }

  /** How the loop that runs {@code table} differs from ASTRA-sim's. */
  TrainingLoop.Variant variant(LayerTable table) {
    double computePs =
        table.layers().stream()
            .flatMap(layer -> layer.steps().values().stream())
            .mapToDouble(step -> (double) step.kernel().durationPs())
            .sum();
    return layout
        .map(
            simAi ->
                new TrainingLoop.Variant(true, simAi.pipeline(ranks, computePs, commScale, notes)))
        .orElse(TrainingLoop.Variant.ASTRA_SIM);
  }

  private static int lastBottomLayer(Field field, int layers) {
    int index = field.integer(0, LAYER_LIMIT);
    if (index + 1 >= layers) {
      throw field.error("layer " + index + ", counted from 0, must be followed by a top layer.");
    }
    return index;
  }

  private void modelParallelGroup() {
    if (tokens.peek().matches("\\d+|checkpoints.*")) {
      notes.add(
          "The header gives no model_parallel_NPU_group, so the first dimension (%s ranks) is taken."
              .formatted(innerRanks));
      return;
    }
    tokens.next("the label model_parallel_NPU_group:");
    Field size = tokens.next("the model-parallel group size");
    innerRanks = size.integer(1, Integer.MAX_VALUE);
    int left = innerRanks;
    for (int dimension : dimensionSizes) {
      if (dimension % left == 0) {
        return;
      } else if (left % dimension != 0) {
        break;
      }
      left /= dimension;
    }
    throw size.error(
        "groups of %s do not divide the leading dimensions of a %s fabric."
            .formatted(
                innerRanks,
                dimensionSizes.stream().map(String::valueOf).collect(Collectors.joining("x"))));
  }

  private List<Field> indices(String label) {
    tokens.next("the label " + label + ":");
    int count = tokens.next("the count of " + label).integer(0, LAYER_LIMIT);
    return IntStream.range(0, count).mapToObj(i -> tokens.next("an index in " + label)).toList();
  }

  private static Map<Integer, Integer> recomputation(
      List<Field> checkpoints, List<Field> initiators, int layers) {
    var saved = new TreeSet<Integer>();
    checkpoints.forEach(index -> saved.add(index.integer(0, layers - 1)));
    var from = new HashMap<Integer, Integer>();
    for (Field index : initiators) {
      int layer = index.integer(0, layers - 1);
      Integer checkpoint = saved.floor(layer);
      if (checkpoint == null) {
        throw index.error("layer " + layer + " has no checkpoint at or before it.");
      }
      from.put(layer, checkpoint);
    }
    return from;
  }

  private Layer layer(Parallelism header, int index, int count) {
    Field name = tokens.next("layer " + (index + 1) + " of " + count);
    String of = " of layer \"" + name.text() + "\"";
    Field reserved = tokens.next("the reserved field" + of);
    if (!reserved.text().matches("-?\\d+")) {
      throw reserved.error(
          "expected -1, found \"%s\". Does a name hold a space, or a layer have a field too many?"
              .formatted(reserved.text()));
    }
    var entries = new EnumMap<Pass, Entry>(Pass.class);
    for (Pass pass : Pass.values()) {
      entries.put(pass, entry("the " + Names.of(pass), of));
    }
    long updateDelayPs = tokens.next("the update delay" + of).whole(0, CYCLE_LIMIT) * CYCLE_PS;
    Parallelism own =
        header == Parallelism.HYBRID_CUSTOMIZED
            ? keyword(tokens.next("the parallelism" + of), PER_LAYER)
            : header;
    var steps = new EnumMap<Pass, Step>(Pass.class);
    entries.forEach(
        (pass, entry) ->
            steps.put(
                pass,
                new Step(
                    timed.kernel(entry.durationPs()),
                    Optional.ofNullable(entry.keyword().kind)
                        .filter(kind -> entry.bytes() > 0)
                        .map(kind -> exchange(kind, entry, own, pass)))));
    String distinct = name.text();
    while (!names.add(distinct)) {
      distinct += "#" + index;
    }
    return new Layer(distinct, steps, updateDelayPs, name.node().origin());
  }

  private Entry entry(String pass, String ofLayer) {
    Field time = tokens.next(pass + " time" + ofLayer);
    long durationPs = scaled(time.whole(0, CYCLE_LIMIT) * CYCLE_PS, computeScale);
    if (durationPs > Time.LIMIT_PS) {
      throw time.error("once scaled, it is over the limit of 26 days.");
    }
    Field collective = tokens.next(pass + " collective" + ofLayer);
    if (collective.text().equals("ALLREDUCEALLTOALL")) {
      throw collective.error("ALLREDUCEALLTOALL has no meaning: ASTRA-sim never implemented it.");
    }
    String name = collective.text().toUpperCase(Locale.ROOT);
    String suffix = layout.isEmpty() ? "" : name.replaceFirst("^.*?((_DP)?_EP)?$", "$1");
    if (!suffix.isEmpty() && !layout.orElseThrow().hasExperts() && !notes.contains(NO_EXPERTS)) {
      notes.add(NO_EXPERTS);
    }
    Keyword keyword =
        keyword(
            collective.part(name.substring(0, name.length() - suffix.length())),
            List.of(Keyword.values()));
    long bytes = tokens.next(pass + " size" + ofLayer).whole(0, 1L << 60);
    if (keyword == Keyword.NONE && bytes > 0) {
      sizesWithoutCollective++;
    }
    return new Entry(durationPs, keyword, suffix, scaled(bytes, commScale));
  }

  private Exchange exchange(CollectiveKind kind, Entry entry, Parallelism own, Pass pass) {
    boolean weights = pass == Pass.WEIGHT_GRADIENT;
    var all = new Scope.Strided(ranks, 1);
    var alone = new Scope.Strided(1, 1);
    var inner = new Scope.Strided(innerRanks, 1);
    var outer = new Scope.Strided(ranks / innerRanks, innerRanks);
    Scope.Strided groups =
        switch (own) {
          case DATA, MICRO, HYBRID_DLRM, HYBRID_DLRM_ENHANCED ->
              weights || own.dlrm() ? all : alone;
          case MODEL, DISTRIBUTED_INFERENCE -> weights ? alone : all;
          case HYBRID_MODEL_DATA -> weights ? inner : outer;
          default ->
              layout
                  .map(simAi -> simAi.groups(entry.suffix(), weights, ranks))
                  .orElse(weights ? outer : inner);
        };
    // ASTRA-sim skips a collective that spans nothing, delay and all. MICRO would be left empty.
    boolean runs = groups.size() > 1 || own == Parallelism.MICRO;
    Scope scope = groups.size() == ranks ? new Scope.All() : groups;
    return new Exchange(
        kind,
        scaled(entry.bytes(), kind == CollectiveKind.ALL_GATHER && !fromSimAi ? groups.size() : 1),
        DataType.FP16,
        runs ? Optional.of(scope) : Optional.empty());
  }

  /** Saturates instead of overflowing, so that the limits catch it. */
  private static long scaled(long value, double factor) {
    return factor == 1 ? value : Math.round(value * factor);
  }

  /** Like {@link Field#choice}, but suggests the capitals that these files use. */
  private static <E extends Enum<E>> E keyword(Field word, List<E> known) {
    List<String> spelt = known.stream().map(Enum::name).toList();
    int index = spelt.indexOf(word.text().toUpperCase(Locale.ROOT));
    if (index < 0) {
      throw word.error(
          "\"" + word.text() + "\" is not known. Write one of " + String.join(", ", spelt) + ".");
    }
    return known.get(index);
  }
}
