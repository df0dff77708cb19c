package io.acesim.workloads.format.hlo;

import java.util.List;

/** What can be told of a value without running the program: enough to count a loop's trips. */
sealed interface StaticValue {

  enum Unknown implements StaticValue {
    NOTHING
  }

  record Constant(long value) implements StaticValue {}

  /** The state of the loop under study, as an iteration starts. */
  record State() implements StaticValue {}

  /** One element of that state, plus a constant. */
  record Element(int index, long plus) implements StaticValue {}

  record Tuple(List<StaticValue> parts) implements StaticValue {}

  record Comparison(String direction, StaticValue left, StaticValue right) implements StaticValue {}

  default StaticValue part(int index) {
    if (this instanceof Tuple tuple && index < tuple.parts().size()) {
      return tuple.parts().get(index);
    }
    return this instanceof State ? new Element(index, 0) : Unknown.NOTHING;
  }
}
