package io.acesim.workloads.format;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.YamlReader;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.keys.TimedShares;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The native form of a graph: YAML or JSON, in a file or inside a scenario. */
public final class GraphYaml implements WorkloadFormat, WorkloadWriter {
  private static final int SCHEMA = 1;
  private static final int OPS_PER_PART = 1000;

  /** A file's content, with the ranks that it was written for if it says. */
  private record Saved(Graph graph, OptionalInt ranks) {}

  private static final Pattern OWN_KEY =
      Pattern.compile("(?m)(^\\h*+[\"']?|[{,]\\s*+[\"']?)(ops|schema|steady_state)[\"']?\\h*:");
  private static final Key<Boolean> STEADY_STATE =
      new Key<>(
          "steady_state",
          "false",
          "whether the operations are one iteration of an endless loop",
          "a list of operations runs once",
          Types.BOOLEAN);

  /** Stored graphs may say that they are one step of a long job, as every graph now is. */
  private static final String FORMER_KEY = "continuous";

  /** The keys that may stand beside {@code ops} in a scenario. */
  public static final List<Key<?>> INLINE_KEYS = TimedShares.keysWith(STEADY_STATE);

  /** The keys of an operation, by its kind. */
  public static Map<String, List<String>> opKeys() {
    return Collections.unmodifiableMap(OpReader.KEYS);
  }

  /** Reads a workload that lists its {@code ops}. */
  public static Graph inline(Field workload) {
    return graph(workload, new OpReader(TimedShares.in(workload)).ops(workload.get("ops")));
  }

  /** The keys of a workload that {@link #inline} reads back as {@code graph}, less its notes. */
  public static Map<String, Object> inlineKeys(Graph graph) {
    return Documents.map(
        STEADY_STATE.name(), graph.steadyState(), "ops", OpWriter.plain(graph.ops()));
  }

  /** The text of a file that reads back as {@code graph}. */
  public static String write(Graph graph) {
    return parts(graph, OptionalInt.empty()).collect(Collectors.joining());
  }

  /** The text in parts that are made as they are asked for. */
  private static Stream<String> parts(Graph graph, OptionalInt ranks) {
    Map<String, Object> head = Documents.map("schema", SCHEMA);
    ranks.ifPresent(count -> head.put("ranks", count));
    if (graph.steadyState()) {
      head.put(STEADY_STATE.name(), true);
    }
    if (!graph.notes().isEmpty()) {
      head.put("notes", graph.notes());
    }
    List<Op> ops = graph.ops();
    return Stream.concat(
        Stream.of(Documents.blockYaml(head) + "ops:\n"),
        IntStream.iterate(0, from -> from < ops.size(), from -> from + OPS_PER_PART)
            .mapToObj(
                from ->
                    Documents.yaml(
                        OpWriter.plain(
                            ops.subList(from, Math.min(ops.size(), from + OPS_PER_PART))))));
  }

  @Override
  public String name() {
    return "yaml";
  }

  @Override
  public List<String> extensions() {
    return List.of(".yaml", ".yml");
  }

  @Override
  public Output plan(Graph graph, int ranks, Path path) {
    return new Output(
        Map.of(
            path,
            out -> {
              for (Iterator<String> parts = parts(graph, OptionalInt.of(ranks)).iterator();
                  parts.hasNext(); ) {
                out.write(parts.next().getBytes(StandardCharsets.UTF_8));
              }
            }),
        List.of());
  }

  @Override
  public String description() {
    return "a graph in YAML or JSON (with a list of \"ops\")";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    return file.isText() && OWN_KEY.matcher(file.headText()).find();
  }

  @Override
  public List<Key<?>> keys() {
    return TimedShares.keysWith();
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Saved saved = saved(file, workload);
    Graph graph = saved.graph();
    int ranks = dimensionSizes.stream().reduce(1, Math::multiplyExact);
    if (saved.ranks().orElse(ranks) == ranks) {
      return graph;
    }
    String note =
        "This graph was written for %s ranks, not %s. Operations that name no ranks run on them all, at the same sizes."
            .formatted(saved.ranks().getAsInt(), ranks);
    return graph.noting(note);
  }

  @Override
  public OptionalInt ranks(WorkloadFile file, Field workload) {
    return saved(file, workload).ranks();
  }

  private static Saved saved(WorkloadFile file, Field workload) {
    return file.once(Saved.class, () -> parse(file, TimedShares.in(workload)));
  }

  private static Saved parse(WorkloadFile file, TimedShares timed) {
    var ops = new StreamedOps(timed, file.budget());
    return checked(YamlReader.stream(file::readText, file.origin(), ops), ops);
  }

  private static Saved checked(Node root, StreamedOps ops) {
    var document = new Field("", root);
    document.find("schema").ifPresent(GraphYaml::requireKnownSchema);
    if (document.find("workload").isPresent()) {
      throw document.error("this is a scenario, not a graph. Run it directly.");
    }
    document.allowOnly("schema", "ranks", STEADY_STATE.name(), FORMER_KEY, "notes", "ops");
    return new Saved(
        graph(document, ops.of(document.get("ops"))),
        document.find("ranks").stream().mapToInt(count -> count.integer(1, 1 << 20)).findFirst());
  }

  private static void requireKnownSchema(Field schema) {
    if (schema.integer(1, Integer.MAX_VALUE) > SCHEMA) {
      throw schema.error(
          "version " + schema.text() + " needs a newer acesim; this one reads " + SCHEMA + ".");
    }
  }

  private static Graph graph(Field owner, List<Op> ops) {
    return new Graph(
        ops,
        STEADY_STATE.in(owner),
        owner.find("notes").map(Field::items).orElse(List.of()).stream().map(Field::text).toList());
  }
}
