package io.acesim.workloads.format;

import io.acesim.core.InputException;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.YamlReader;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.keys.TimedShares;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes each operation of a YAML file as soon as it is parsed, so that its text need not be held.
 */
final class StreamedOps implements YamlReader.Lists {
  private final IdentityHashMap<List<Node>, List<Op>> lists = new IdentityHashMap<>();
  private final OpReader reader;
  private final OperationBudget budget;
  private @Nullable InputException fault;

  StreamedOps(TimedShares timed, OperationBudget budget) {
    this.reader = new OpReader(timed, lists);
    this.budget = budget;
  }

  @Override
  public String key() {
    return "ops";
  }

  @Override
  public Consumer<Field> open(List<Node> standIn) {
    var ops = new ArrayList<Op>();
    lists.put(standIn, ops);
    return item -> {
      budget.take(1, item.node().origin());
      if (fault == null) {
        try {
          ops.add(reader.op(item));
        } catch (InputException e) {
          // The rest of the file may show a better cause, such as a newer version.
          fault = e;
        }
      }
    };
  }

  /** The operations that stood in {@code list}, once the whole file has been parsed. */
  List<Op> of(Field list) {
    if (fault != null) {
      throw fault;
    }
    return reader.ops(list);
  }
}
