package io.acesim.workloads.format.hlo;

import io.acesim.workloads.format.ReaderNotes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Finds how often a {@code while} runs, by following its counter through the program's text. */
final class TripCounts {
  private static final Map<String, String> MIRRORED =
      Map.of("LT", "GT", "LE", "GE", "GT", "LT", "GE", "LE", "NE", "NE");

  /** A counter may be stepped in a fusion in a call, but is not sought deeper. */
  private static final int CALL_DEPTH = 2;

  private final HloModule module;
  private final ReaderNotes readerNotes;

  TripCounts(HloModule module, ReaderNotes readerNotes) {
    this.module = module;
    this.readerNotes = readerNotes;
  }

  /** What is known of each instruction of a computation, by its place. */
  List<StaticValue> evaluate(HloComputation computation, List<StaticValue> arguments) {
    return evaluate(computation, arguments, 0);
  }

  /**
   * What is known of a loop's state in every iteration: the elements that its body leaves alone.
   */
  StaticValue unchanged(HloInstruction loop, StaticValue initial) {
    StaticValue next = result(loop, "body");
    return new StaticValue.Tuple(
        IntStream.range(0, loop.shape().parts().size())
            .mapToObj(
                i ->
                    next.part(i).equals(new StaticValue.Element(i, 0))
                        ? initial.part(i)
                        : StaticValue.Unknown.NOTHING)
            .toList());
  }

  /** Empty if the count depends on data. */
  OptionalLong count(HloInstruction loop, StaticValue initial) {
    Optional<String> stated = loop.setting("known_trip_count", "\\{[^}]*");
    if (stated.isPresent()) {
      return OptionalLong.of(loop.numbersIn(stated.get()).stream().findFirst().orElse(0L));
    }
    if (result(loop, "condition") instanceof StaticValue.Comparison test
        && MIRRORED.containsKey(test.direction())) {
      OptionalLong count = count(loop, initial, test);
      String mirrored = MIRRORED.getOrDefault(test.direction(), "");
      return count.isPresent()
          ? count
          : count(
              loop,
              initial,
              new StaticValue.Comparison(
                  mirrored, /* left= */ test.right(), /* right= */ test.left()));
    }
    return OptionalLong.empty();
  }

  private OptionalLong count(
      HloInstruction loop, StaticValue initial, StaticValue.Comparison test) {
    StaticValue limit =
        test.right() instanceof StaticValue.Element element
            ? sum(unchanged(loop, initial).part(element.index()), element.plus())
            : test.right();
    if (!(test.left() instanceof StaticValue.Element counter
        && limit instanceof StaticValue.Constant bound
        && stepped(loop, initial).part(counter.index()) instanceof StaticValue.Element stepped
        && stepped.index() == counter.index()
        && stepped.plus() != 0)) {
      return OptionalLong.empty();
    }
    boolean rising = stepped.plus() > 0;
    if (test.direction().startsWith(rising ? "G" : "L")) {
      return OptionalLong.empty();
    }
    long start = 0;
    if (initial.part(counter.index()) instanceof StaticValue.Constant given) {
      start = given.value();
    } else if (rising) {
      readerNotes.count(
          "Loops whose counters start at values found in data are taken to count from 0",
          loop.name() + " to " + bound.value());
    } else {
      return OptionalLong.empty();
    }
    double distance = ((double) bound.value() - start - counter.plus()) / stepped.plus();
    boolean inclusive = test.direction().equals("LE") || test.direction().equals("GE");
    return OptionalLong.of(
        (long) Math.max(0, inclusive ? Math.floor(distance) + 1 : Math.ceil(distance)));
  }

  /** The state after an iteration. A counter's step may be a constant that the state carries. */
  private StaticValue stepped(HloInstruction loop, StaticValue initial) {
    StaticValue fixed = unchanged(loop, initial);
    List<StaticValue> state =
        IntStream.range(0, loop.shape().parts().size())
            .mapToObj(
                i ->
                    fixed.part(i) instanceof StaticValue.Constant
                        ? fixed.part(i)
                        : new StaticValue.Element(i, 0))
            .toList();
    HloComputation body = module.called(loop, "body");
    return evaluate(body, List.of(new StaticValue.Tuple(state))).get(body.root().place());
  }

  private StaticValue result(HloInstruction loop, String key) {
    HloComputation computation = module.called(loop, key);
    return evaluate(computation, List.of(new StaticValue.State())).get(computation.root().place());
  }

  private List<StaticValue> evaluate(
      HloComputation computation, List<StaticValue> arguments, int depth) {
    var known = new ArrayList<StaticValue>(computation.instructions().size());
    for (HloInstruction op : computation.instructions()) {
      List<StaticValue> operands =
          op.operands().stream().map(each -> known.get(each.place())).toList();
      known.add(
          op.opcode().equals("parameter")
              ? new StaticValue.Tuple(arguments).part(op.indexIn(op.literal()))
              : apply(op, operands, depth));
    }
    return known;
  }

  private StaticValue apply(HloInstruction op, List<StaticValue> operands, int depth) {
    StaticValue first = operands.isEmpty() ? StaticValue.Unknown.NOTHING : operands.get(0);
    StaticValue second = operands.size() < 2 ? StaticValue.Unknown.NOTHING : operands.get(1);
    return switch (op.opcode()) {
      case "constant" ->
          op.shape().elements() == 1 && op.literal().matches("\\{*-?\\d{1,15}}*")
              ? new StaticValue.Constant(op.numbersIn(op.literal()).get(0))
              : StaticValue.Unknown.NOTHING;
      case "copy", "copy-start", "copy-done", "bitcast", "reshape", "convert", "opt-barrier" ->
          first;
      case "tuple" -> new StaticValue.Tuple(operands);
      case "get-tuple-element" -> first.part(op.indexIn(op.required("index")));
      case "compare" -> new StaticValue.Comparison(op.attribute("direction"), first, second);
      case "add" ->
          second instanceof StaticValue.Constant right
              ? sum(first, right.value())
              : first instanceof StaticValue.Constant left
                  ? sum(second, left.value())
                  : StaticValue.Unknown.NOTHING;
      case "subtract" ->
          second instanceof StaticValue.Constant right
              ? sum(first, -right.value())
              : StaticValue.Unknown.NOTHING;
      case "fusion", "call" -> {
        if (depth == CALL_DEPTH || (op.shape().elements() > 1 && op.shape().parts().isEmpty())) {
          yield StaticValue.Unknown.NOTHING;
        }
        HloComputation callee = module.callee(op);
        yield evaluate(callee, operands, depth + 1).get(callee.root().place());
      }
      default -> StaticValue.Unknown.NOTHING;
    };
  }

  private static StaticValue sum(StaticValue value, long plus) {
    if (value instanceof StaticValue.Constant constant) {
      return new StaticValue.Constant(constant.value() + plus);
    }
    return value instanceof StaticValue.Element element
        ? new StaticValue.Element(element.index(), element.plus() + plus)
        : StaticValue.Unknown.NOTHING;
  }
}
