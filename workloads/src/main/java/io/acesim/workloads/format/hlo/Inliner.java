package io.acesim.workloads.format.hlo;

import io.acesim.core.compute.Kernel;
import io.acesim.workloads.format.OpListBuilder;
import io.acesim.workloads.format.OperationBudget;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes a graph of a module: calls are inlined, loops stay loops, and free instructions fall away.
 */
final class Inliner {
  private static final Scope ALL = new Scope.All();

  /** Only an innermost loop's iterations are reused, so a short one in a long one is unrolled. */
  private static final long LONG_LOOP = 1000;

  private static final int MOST_UNROLLED_OPS = 10_000;

  private static final Set<String> CONTROL = Set.of("while", "call", "conditional");

  /**
   * What the user chose.
   *
   * @param assumedIterations the count of a loop that depends on data; if empty, one is refused
   * @param measured kernels to use instead of the cost rules, by instruction name
   */
  record Options(
      long maxIterations, Optional<Long> assumedIterations, Map<String, Kernel> measured) {}

  /** The operations that make a value and, for a tuple built here, those that make each part. */
  private record Value(List<String> after, List<Value> parts) {
    Value(List<String> after) {
      this(after, List.of());
    }
  }

  /** One list of operations: the entry's, or a loop's. */
  private static final class Body {
    final OpListBuilder list = new OpListBuilder();
    final long iterations;
    final Map<String, String> sendsByChannel = new HashMap<>();

    /** Collectives that one fusion has started and another will end. */
    final Map<List<Object>, String> underWay = new HashMap<>();

    /** In a scheduled module, what the next instruction waits for. */
    List<String> previous = List.of();

    Body(long iterations) {
      this.iterations = iterations;
    }
  }

  private final HloModule module;
  private final Options options;
  private final ReaderNotes readerNotes;
  private final CostAnalysis costs;
  private final TripCounts trips;
  private final HloCollectives exchanges;
  private final FusedCollectives fused;
  private long visits;
  private int depth;

  Inliner(HloModule module, Options options, HloCollectives exchanges, ReaderNotes readerNotes) {
    this.module = module;
    this.options = options;
    this.readerNotes = readerNotes;
    this.exchanges = exchanges;
    costs = new CostAnalysis(module, readerNotes);
    fused = new FusedCollectives(module);
    trips = new TripCounts(module, readerNotes);
  }

  List<Op> ops() {
    var body = new Body(1);
    inline(module.entry(), List.of(), List.of(), List.of(), body);
    return body.list.ops();
  }

  /** Adds a computation that may begin after {@code start}, and returns its result. */
  private Value inline(
      HloComputation computation,
      List<Value> arguments,
      List<StaticValue> knownArguments,
      List<String> start,
      Body body) {
    boolean branches =
        computation.instructions().stream().anyMatch(op -> CONTROL.contains(op.opcode()));
    List<StaticValue> known = branches ? trips.evaluate(computation, knownArguments) : List.of();
    var values = new ArrayList<Value>(computation.instructions().size());
    for (HloInstruction op : computation.instructions()) {
      OperationBudget.require((double) ++visits, op.origin());
      List<Value> operands = op.operands().stream().map(each -> values.get(each.place())).toList();
      if (op.opcode().equals("parameter") && op.indexIn(op.literal()) < arguments.size()) {
        operands = List.of(arguments.get(op.indexIn(op.literal())));
      }
      var order = new ArrayList<String>(operands.isEmpty() ? start : List.of());
      op.controls().forEach(each -> order.addAll(values.get(each.place()).after()));
      List<StaticValue> knownOperands =
          branches
              ? op.operands().stream().map(each -> known.get(each.place())).toList()
              : List.of();
      boolean asynchronous = op.opcode().endsWith("-start") || op.opcode().equals("send");
      List<String> previous = body.previous;
      Value value =
          instruction(
              op.opcode().endsWith("-start") ? op.started() : op,
              operands,
              knownOperands,
              order,
              body);
      // XLA marks a start that it runs on the compute stream.
      if (asynchronous && op.setting("is_sync", "true").isEmpty()) {
        body.previous = previous;
      } else if (op.opcode().endsWith("-done") && module.scheduled()) {
        body.previous = join(op, concat(previous, value.after()), body);
      }
      values.add(asynchronous ? new Value(value.after()) : value);
    }
    return values.get(computation.root().place());
  }

  private Value instruction(
      HloInstruction op,
      List<Value> operands,
      List<StaticValue> known,
      List<String> order,
      Body body) {
    if (order.isEmpty() && operands.size() == 1) {
      List<Value> parts = operands.get(0).parts();
      if (op.opcode().equals("parameter")) {
        return operands.get(0);
      } else if (op.opcode().equals("get-tuple-element")
          && op.indexIn(op.required("index")) < parts.size()) {
        return parts.get(op.indexIn(op.required("index")));
      }
    }
    var after = new ArrayList<>(order);
    operands.forEach(each -> after.addAll(each.after()));
    boolean withHost = op.attribute("is_host_transfer").equals("true");
    if (ReplicaGroups.COMMUNICATES.contains(op.opcode())
        || (op.opcode().equals("send") && !withHost)) {
      String id = exchanges.add(op, concat(after, body.previous), body.list);
      if (op.opcode().equals("send")) {
        body.sendsByChannel.put(op.attribute("channel_id"), id);
      }
      return added(id, body);
    } else if (op.opcode().startsWith("recv") && !withHost) {
      return receive(op, after, body);
    }
    return switch (op.opcode()) {
      case "tuple" -> new Value(join(op, after, body), order.isEmpty() ? operands : List.of());
      case "call" ->
          order.isEmpty()
              ? call(op, module.callee(op), operands, known, List.of(), body)
              : behind(op, module.callee(op), operands.size(), known, after, body);
      case "conditional" -> {
        int branch = costs.dearestBranch(op);
        readerNotes.count("Conditionals take their dearest branch", op.name());
        StaticValue argument = new StaticValue.Tuple(known).part(branch + 1);
        yield behind(op, module.branches(op).get(branch), 1, List.of(argument), after, body);
      }
      case "while" -> loop(op, new StaticValue.Tuple(known).part(0), after, body);
      case "fusion" -> fusion(op, after, body);
      default -> kernel(op, after, body);
    };
  }

  /** Its collectives run first, and then whatever it computes besides. */
  private Value fusion(HloInstruction op, List<String> after, Body body) {
    FusedCollectives.Contents contents = fused.in(op);
    if (contents.collectives().isEmpty()) {
      return kernel(op, after, body);
    }
    List<String> ready = concat(after, body.previous);
    var awaited = new ArrayList<>(ready);
    double sentBytes = 0;
    double receivedBytes = 0;
    double elements = 0;
    for (HloInstruction collective : contents.collectives()) {
      OperationBudget.require((double) ++visits, op.origin());
      List<Object> identity = FusedCollectives.identity(collective);
      if (contents.ends()) {
        Optional.ofNullable(body.underWay.remove(identity)).ifPresent(awaited::add);
      } else if (contents.starts()) {
        body.underWay.put(identity, exchanges.add(collective, ready, body.list));
      } else if (!body.underWay.containsKey(identity)) {
        awaited.add(exchanges.add(collective, ready, body.list));
      }
      sentBytes += collective.operandBytes();
      receivedBytes += collective.shape().bytes();
      elements += collective.operand(0).shape().elements();
    }
    HloCost cost = costs.of(op);
    // Less arithmetic than this only finds offsets.
    if (cost.matrixFlops() > 0 || cost.vectorOps() >= elements) {
      HloCost rest =
          cost.moving(
              Math.max(0, cost.readBytes() - sentBytes),
              Math.max(0, cost.writeBytes() - receivedBytes));
      return compute(op, rest.kernel(), awaited, body);
    }
    var value = new Value(join(op, awaited, body));
    if (module.scheduled()) {
      body.previous = value.after();
    }
    return value;
  }

  private Value kernel(HloInstruction op, List<String> after, Body body) {
    return Optional.ofNullable(options.measured().get(op.name()))
        .or(() -> costs.kernel(op))
        .map(kernel -> compute(op, kernel, after, body))
        .orElseGet(() -> new Value(join(op, after, body)));
  }

  private Value compute(HloInstruction op, Kernel kernel, List<String> after, Body body) {
    var work = new Work.Compute(kernel, Work.Compute.DEFAULT_STREAM, Work.Compute.ALL_UNITS);
    return added(
        body.list.add(op.name(), work, ALL, concat(after, body.previous), op.origin()), body);
  }

  /** The transfer is counted at its send. */
  private Value receive(HloInstruction op, List<String> after, Body body) {
    String send = body.sendsByChannel.get(op.attribute("channel_id"));
    if (op.opcode().equals("recv-done") && send == null) {
      readerNotes.count(
          "Receives with no earlier send on their channel in the same loop do not wait", op.name());
    } else if (op.opcode().equals("recv-done")) {
      after.add(send);
    }
    return new Value(join(op, after, body));
  }

  private Value loop(HloInstruction op, StaticValue initial, List<String> after, Body outer) {
    long count = iterations(op, initial);
    if (count <= 0) {
      return new Value(join(op, after, outer));
    }
    var body = new Body(count);
    String start = body.list.reserve("start of iteration");
    List<StaticValue> state = List.of(trips.unchanged(op, initial));
    behind(op, module.called(op, "condition"), 1, state, List.of(start), body);
    behind(op, module.called(op, "body"), 1, state, List.of(start), body);
    if (outer.iterations >= LONG_LOOP
        && outer.iterations > count
        && (double) count * (body.list.ops().size() + 1) <= MOST_UNROLLED_OPS) {
      return unrolled(op, count, state, concat(after, outer.previous), outer);
    }
    body.list.separateIterations(
        start,
        ALL,
        concat(List.of(start), body.list.ops().stream().map(Op::id).toList()),
        op.origin());
    var work = new Work.Loop(count, body.list.ops());
    return added(
        outer.list.add(op.name(), work, ALL, concat(after, outer.previous), op.origin()), outer);
  }

  private Value unrolled(
      HloInstruction loop, long count, List<StaticValue> state, List<String> after, Body body) {
    List<String> done = after;
    for (long i = 0; i < count; i++) {
      int first = body.list.ops().size();
      behind(loop, module.called(loop, "condition"), 1, state, done, body);
      behind(loop, module.called(loop, "body"), 1, state, done, body);
      List<Op> ops = body.list.ops();
      List<String> added = ops.subList(first, ops.size()).stream().map(Op::id).toList();
      done = List.of(body.list.gate(loop.name(), ALL, concat(done, added), loop.origin()));
    }
    return added(done.get(0), body);
  }

  private long iterations(HloInstruction loop, StaticValue initial) {
    OptionalLong found = trips.count(loop, initial);
    if (found.isEmpty() && options.assumedIterations().isEmpty()) {
      throw loop.error(
          "runs a number of times that depends on data, so the dump cannot give it. Set workload.assumed_iterations.");
    }
    long count = found.orElseGet(options.assumedIterations()::orElseThrow);
    if (found.isEmpty()) {
      readerNotes.count(
          "Loops whose counts depend on data run " + count + " times (assumed_iterations)",
          loop.name());
    }
    if (count > options.maxIterations()) {
      readerNotes.count(
          "Loops are cut to " + options.maxIterations() + " iterations (max_iterations)",
          loop.name() + " from " + count);
    }
    return Math.min(count, options.maxIterations());
  }

  /** A call of which nothing begins until all of {@code after} has finished. */
  private Value behind(
      HloInstruction op,
      HloComputation callee,
      int arguments,
      List<StaticValue> known,
      List<String> after,
      Body body) {
    List<String> start = join(op, after, body);
    return call(op, callee, Collections.nCopies(arguments, new Value(start)), known, start, body);
  }

  private Value call(
      HloInstruction op,
      HloComputation callee,
      List<Value> arguments,
      List<StaticValue> known,
      List<String> start,
      Body body) {
    HloModule.requireDepth(op, ++depth);
    Value result = inline(callee, arguments, known, start, body);
    depth--;
    return result;
  }

  private Value added(String id, Body body) {
    var value = new Value(List.of(id));
    if (module.scheduled()) {
      body.previous = value.after();
    }
    return value;
  }

  private static List<String> join(HloInstruction op, List<String> after, Body body) {
    return body.list.join(op.name(), ALL, after, op.origin());
  }

  private static List<String> concat(List<String> some, List<String> more) {
    return more.isEmpty() ? some : Stream.concat(some.stream(), more.stream()).toList();
  }
}
