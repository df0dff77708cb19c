package io.acesim.workloads.format;

import static java.util.Objects.requireNonNull;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.QueueOrder;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.RankList;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.keys.TimedShares;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads the operations of a graph's YAML form. What needs the whole graph is checked later. */
final class OpReader {
  private static final Scope ALL = new Scope.All();
  private static final int CHUNK_LIMIT = 65_536;
  private static final int RANK_LIMIT = 1 << 18;
  private static final int PRIORITY_LIMIT = 1_000_000;
  private static final long RUN_LIMIT = 1_000_000_000_000L;
  private static final String PLACED = "ranks groups pairs chunks launch ";
  private static final String KERNEL = PLACED + "stream units ";

  /** The keys that each kind of operation takes. */
  static final Map<String, List<String>> KEYS = new LinkedHashMap<>();

  static {
    kind("gemm", KERNEL + "m n k batch dtype efficiency");
    kind(
        "conv",
        KERNEL
            + "batch height width in_channels out_channels filter_height filter_width stride"
            + " stride_across padding channel_groups pass dtype");
    kind(
        "attention",
        KERNEL
            + "batch heads kv_heads queries keys head_width value_width causal latent kernel pass dtype");
    kind(
        "compute",
        KERNEL + "flops bytes read_bytes write_bytes pipe random_share time timed recorded");
    for (CollectiveKind kind : CollectiveKind.values()) {
      kind(
          Names.of(kind),
          PLACED
              + "size dtype order via"
              + (kind.rooted() ? " root" : "")
              + (kind == CollectiveKind.ALL_TO_ALL ? " weights routing" : ""));
    }
    kind("send", "size from to count chunks launch via");
    kind("delay", "time cause ranks groups pairs");
    kind("loop", "count ops ranks groups pairs");
  }

  private final TimedShares timed;

  private final Map<List<Node>, List<Op>> readAlready;

  OpReader(TimedShares timed) {
    this(timed, new IdentityHashMap<>());
  }

  /** {@code readAlready} knows lists by their identity; see {@link StreamedOps}. */
  OpReader(TimedShares timed, Map<List<Node>, List<Op>> readAlready) {
    this.timed = timed;
    this.readAlready = readAlready;
  }

  /** The key that lists dependencies of this kind. */
  static String key(Dependency.Kind kind) {
    return switch (kind) {
      case WHOLE -> "after";
      case PREVIOUS_ITERATION -> "after_previous";
      case EACH_CHUNK -> "after_each";
    };
  }

  private static void kind(String name, String ownKeys) {
    String keys = "id op after after_previous after_each after_runs priority lag " + ownKeys;
    KEYS.put(name, List.of(keys.split(" ", -1)));
  }

  List<Op> ops(Field list) {
    List<Op> ops =
        list.node() instanceof Node.Sequence items ? readAlready.get(items.items()) : null;
    if (ops == null) {
      ops = list.items().stream().map(this::op).toList();
    }
    if (ops.isEmpty()) {
      throw list.error("is empty. List at least one operation.");
    }
    return ops;
  }

  Op op(Field op) {
    if (op.find("op").isEmpty()) {
      op.allowOnly(KEYS.values().stream().flatMap(List::stream).distinct().toList());
    }
    String kind = op.get("op").choice(KEYS.keySet());
    op.allowOnly(requireNonNull(KEYS.get(kind)));
    Work work = work(kind, op).via(op.find("via").map(Field::text));
    if (work instanceof Work.Collective) {
      op.find("ranks").ifPresent(OpReader::refuseCount);
    }
    Launch launch = op.find("launch").map(field -> field.choice(Launch.class)).orElse(Launch.EACH);
    if (launch == Launch.RING && !kind.equals("reduce-scatter")) {
      throw op.get("launch").error("only a reduce-scatter can take its input in ring order.");
    }
    return new Op(
        op.get("id").text(),
        work,
        work instanceof Work.Send send ? ends(send, op) : scope(op),
        dependencies(op),
        op.find("priority").map(f -> f.integer(-PRIORITY_LIMIT, PRIORITY_LIMIT)).orElse(0),
        op.find("chunks").map(f -> f.integer(1, CHUNK_LIMIT)).orElse(1),
        op.find("lag").map(Field::picoseconds).orElse(0L),
        op.node().origin(),
        op.find("after_runs").map(OpReader::runDependencies).orElse(List.of()),
        launch);
  }

  /** Read as one rank, {@code ranks: 8} would make a collective that takes no time. */
  private static void refuseCount(Field ranks) {
    if (ranks.node() instanceof Node.Scalar && ranks.text().matches("[1-9]\\d*")) {
      int number = ranks.integer(1, RANK_LIMIT);
      throw ranks.error(
          "names ranks, and is not a count. Write [0..%s] for the first %s, or [%<s] for that one alone."
              .formatted(number - 1, number));
    }
  }

  private Work work(String kind, Field op) {
    return switch (kind) {
      case "gemm" -> compute(KernelReader.gemm(op), op);
      case "conv" -> compute(KernelReader.conv(op), op);
      case "attention" -> compute(KernelReader.attention(op), op);
      case "compute" -> compute(KernelReader.compute(op, timed), op);
      case "send" ->
          new Work.Send(op.get("size").bytes(), rank(op.get("from")), rank(op.get("to")));
      case "delay" ->
          new Work.Delay(
              op.get("time").picoseconds(),
              op.find("cause")
                  .map(field -> field.choice(Work.Delay.Cause.class))
                  .orElse(Work.Delay.Cause.OTHER));
      case "loop" -> new Work.Loop(op.get("count").whole(1, Long.MAX_VALUE), ops(op.get("ops")));
      default -> collective(op);
    };
  }

  /**
   * A root and weights go by the order in which ranks are listed, and a group is kept in ascending
   * order.
   */
  private static Work collective(Field op) {
    List<Integer> listed =
        op.find("ranks").map(ranks -> RankList.read(ranks, RANK_LIMIT)).orElse(List.of());
    List<Integer> places =
        IntStream.range(0, listed.size())
            .boxed()
            .sorted(Comparator.comparing(listed::get))
            .toList();
    CollectiveKind kind = op.get("op").choice(CollectiveKind.class);
    int root = op.find("root").map(OpReader::rank).orElse(0);
    return new Work.Collective(
            kind,
            op.get("size").bytes(),
            KernelReader.type(op),
            kind.rooted() && root < places.size() ? places.indexOf(root) : root,
            op.find("order").map(order -> order.choice(QueueOrder.class)),
            op.find("weights")
                .map(SkewYaml::read)
                .map(skew -> skew.members() == places.size() ? skew.inOrder(places) : skew))
        .routed(op.find("routing").map(RoutingYaml::read));
  }

  private static Work compute(Kernel kernel, Field op) {
    return new Work.Compute(
        kernel,
        op.find("stream").map(Field::text).orElse(Work.Compute.DEFAULT_STREAM),
        op.find("units").map(KernelReader::positive).orElse(Work.Compute.ALL_UNITS));
  }

  private static Scope ends(Work.Send send, Field op) {
    return op.find("count")
        .<Scope>map(
            count -> Scope.Pairs.between(send.from(), send.to(), KernelReader.positive(count)))
        .orElseGet(() -> new Scope.Listed(List.of(send.from(), send.to())));
  }

  private static Scope scope(Field op) {
    Optional<Field> ranks = op.find("ranks");
    Optional<Field> groups = op.find("groups");
    Optional<Field> pairs = op.find("pairs");
    if (ranks.isPresent() && groups.isPresent()) {
      throw groups.get().error("cannot stand beside \"ranks\": groups cover every rank.");
    } else if (pairs.isPresent()) {
      if (ranks.isPresent() || groups.isPresent()) {
        throw pairs.get().error("cannot stand beside \"ranks\" or \"groups\".");
      }
      Field ends = pairs.get().allowOnly("from", "to", "count");
      return Scope.Pairs.between(
          rank(ends.get("from")), rank(ends.get("to")), KernelReader.positive(ends.get("count")));
    } else if (ranks.isPresent()) {
      return new Scope.Listed(RankList.read(ranks.get(), RANK_LIMIT));
    } else if (groups.isPresent()) {
      Field shape = groups.get().allowOnly("size", "stride", "first", "count");
      var within =
          new Scope.Strided(
              KernelReader.positive(shape.get("size")),
              shape.find("stride").map(KernelReader::positive).orElse(1));
      return shape.find("first").isEmpty() && shape.find("count").isEmpty()
          ? within
          : new Scope.Span(
              shape.find("first").map(OpReader::rank).orElse(0),
              KernelReader.positive(shape.get("count")),
              within);
    }
    return ALL;
  }

  private static List<RunDependency> runDependencies(Field list) {
    var dependencies = new ArrayList<RunDependency>();
    for (Field on : list.items()) {
      on.allowOnly("id", "ahead", "every", "first", "skip");
      long every = on.find("every").map(f -> f.whole(1, RUN_LIMIT)).orElse(1L);
      long first = on.find("first").map(f -> f.whole(1, every)).orElse(1L);
      dependencies.add(
          new RunDependency(
              on.get("id").text(),
              on.find("ahead").map(f -> f.whole(-RUN_LIMIT, RUN_LIMIT)).orElse(1L),
              every,
              first,
              on.find("skip").map(f -> f.whole(0, first - 1)).orElse(0L)));
    }
    return dependencies;
  }

  private static List<Dependency> dependencies(Field op) {
    var dependencies = new ArrayList<Dependency>();
    for (Dependency.Kind kind : Dependency.Kind.values()) {
      for (Field id : op.find(key(kind)).map(OpReader::oneOrMany).orElse(List.of())) {
        dependencies.add(new Dependency(id.text(), kind));
      }
    }
    return dependencies;
  }

  private static List<Field> oneOrMany(Field field) {
    return field.node() instanceof Node.Scalar ? List.of(field) : field.items();
  }

  private static int rank(Field field) {
    return field.integer(0, Integer.MAX_VALUE);
  }
}
