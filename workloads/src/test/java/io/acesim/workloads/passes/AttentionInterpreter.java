package io.acesim.workloads.passes;

import static java.util.Objects.requireNonNull;

import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.AttentionPart;
import io.acesim.workloads.ir.ContextExchange;
import io.acesim.workloads.ir.RingAttention;
import io.acesim.workloads.ir.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs attention's statements on heads one value wide. A rank reads only what it holds. */
final class AttentionInterpreter {
  enum Role {
    QUERY,
    KEY,
    VALUE,
    RESULT,
    LOG_SUM
  }

  record Cell(Role role, int head, int token) {
    Cell as(Role other) {
      return new Cell(other, head, token);
    }
  }

  private static final Set<Role> OF_KEYS = Set.of(Role.KEY, Role.VALUE);

  private final Kernel.Attention whole;
  private final int ranks;
  private final Map<String, List<Map<Cell, Double>>> tensors = new HashMap<>();
  private long scores;

  AttentionInterpreter(Kernel.Attention whole, int ranks) {
    this.whole = whole;
    this.ranks = ranks;
  }

  /** Gives each rank the cells of its own tokens. */
  void distribute(String name, Map<Cell, Double> cells) {
    tensors.put(
        name,
        IntStream.range(0, ranks)
            .mapToObj(rank -> only(cells, cell -> owner(cell) == rank))
            .toList());
  }

  /** The cells that the ranks hold of their own tokens. */
  Map<Cell, Double> collect(String name) {
    var all = new HashMap<Cell, Double>();
    IntStream.range(0, ranks)
        .forEach(rank -> all.putAll(only(held(name).get(rank), cell -> owner(cell) == rank)));
    return all;
  }

  void run(Statement step) {
    tensors.put(
        step.result().name(),
        IntStream.range(0, ranks).mapToObj(rank -> result(step, rank)).toList());
  }

  private Map<Cell, Double> result(Statement step, int rank) {
    if (step.operator() instanceof ContextExchange exchange) {
      List<Map<Cell, Double>> sent = held(step.input(0).name());
      return switch (exchange.form()) {
        case TO_NEXT -> sent.get(Math.floorMod(rank - 1, ranks));
        case TO_HEADS -> only(sum(sent), cell -> cell.head() * ranks / whole.heads() == rank);
        case TO_TOKENS -> only(sum(sent), cell -> owner(cell) == rank);
      };
    }
    List<Map<Cell, Double>> in =
        step.operands().stream().map(name -> held(name).get(rank)).toList();
    if (!(step.operator() instanceof RingAttention ring)) {
      return step.operator() instanceof AttentionPart
          ? attend(step, in.get(0), in.get(0))
          : gradient(step, in.get(0), in.get(1), in.get(1), in.get(2));
    }
    return switch (ring.part()) {
      case KEYS, KEY_GRADIENT -> only(sum(in), cell -> OF_KEYS.contains(cell.role()));
      case QUERY_GRADIENT -> only(sum(in), cell -> cell.role() == Role.QUERY);
      case ATTEND -> attend(step, in.get(0), in.get(1));
      case MERGE, RESULT -> merged(in.get(0), in.get(1));
      case GRADIENT -> gradient(step, in.get(0), in.get(1), in.get(2), in.get(3));
      case PACK -> sum(in);
    };
  }

  private Map<Cell, Double> attend(
      Statement step, Map<Cell, Double> packed, Map<Cell, Double> keys) {
    Map<Cell, Double> result = Map.of();
    for (Cell query : only(packed, cell -> cell.role() == Role.QUERY).keySet()) {
      for (Cell key : seen(query, keys)) {
        result =
            merged(
                result,
                Map.of(
                    query.as(Role.RESULT),
                    at(keys, key.as(Role.VALUE)),
                    query.as(Role.LOG_SUM),
                    at(packed, query) * at(keys, key)));
      }
    }
    requireCharged(step, 2 * 2);
    return result;
  }

  private Map<Cell, Double> gradient(
      Statement step,
      Map<Cell, Double> incoming,
      Map<Cell, Double> packed,
      Map<Cell, Double> keys,
      Map<Cell, Double> result) {
    var terms = new HashMap<Cell, Double>();
    for (Cell query : only(packed, cell -> cell.role() == Role.QUERY).keySet()) {
      for (Cell key : seen(query, keys)) {
        double ofValue =
            at(incoming, query.as(Role.RESULT))
                * Math.exp(at(packed, query) * at(keys, key) - at(result, query.as(Role.LOG_SUM)));
        double ofScore =
            ofValue * (at(keys, key.as(Role.VALUE)) - at(result, query.as(Role.RESULT)));
        terms.merge(key.as(Role.VALUE), ofValue, Double::sum);
        terms.merge(key, ofScore * at(packed, query), Double::sum);
        terms.merge(query, ofScore * at(keys, key), Double::sum);
      }
    }
    requireCharged(step, 2 * 5);
    return terms;
  }

  /** The kernel that is timed must have as many scores as were just computed. */
  private void requireCharged(Statement step, int flopsPerScore) {
    if (((Work.Compute) step.work()).kernel().flops() != (double) scores * flopsPerScore) {
      throw new IllegalStateException(
          step.name() + " is not charged for its " + scores + " scores");
    }
    scores = 0;
  }

  private List<Cell> seen(Cell query, Map<Cell, Double> keys) {
    var seen = new ArrayList<>(keys.keySet());
    seen.removeIf(
        key ->
            key.role() != Role.KEY
                || key.head() != query.head()
                || (whole.causal() && key.token() > query.token()));
    scores += seen.size();
    return seen;
  }

  private static Map<Cell, Double> merged(Map<Cell, Double> one, Map<Cell, Double> other) {
    var both = new HashMap<>(one);
    for (Cell sum : only(other, cell -> cell.role() == Role.LOG_SUM).keySet()) {
      Cell result = sum.as(Role.RESULT);
      double first = Math.exp(one.getOrDefault(sum, Double.NEGATIVE_INFINITY));
      double second = Math.exp(at(other, sum));
      both.put(
          result,
          (first * one.getOrDefault(result, 0.0) + second * at(other, result)) / (first + second));
      both.put(sum, Math.log(first + second));
    }
    return both;
  }

  private int owner(Cell cell) {
    int piece = (int) (cell.token() * 2L * ranks / whole.queries());
    return Math.min(piece, 2 * ranks - 1 - piece);
  }

  private List<Map<Cell, Double>> held(String name) {
    return requireNonNull(tensors.get(name), name);
  }

  private static double at(Map<Cell, Double> cells, Cell cell) {
    return requireNonNull(cells.get(cell), cell::toString);
  }

  private static Map<Cell, Double> sum(List<Map<Cell, Double>> terms) {
    return terms.stream()
        .flatMap(term -> term.entrySet().stream())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, Double::sum));
  }

  private static Map<Cell, Double> only(Map<Cell, Double> cells, Predicate<Cell> kept) {
    var some = new HashMap<>(cells);
    some.keySet().removeIf(kept.negate());
    return some;
  }
}
