package io.acesim.workloads.ir;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which statements make and read each tensor. A view stands for the tensor that it shows. */
public final class Uses {
  private final Map<String, String> viewed = new HashMap<>();
  private final Map<String, Statement> makers = new HashMap<>();
  private final Map<String, List<Statement>> readers = new HashMap<>();

  public Uses(Collection<Statement> statements) {
    for (Statement statement : statements) {
      if (!statement.runs() && !statement.inputs().isEmpty()) {
        viewed.put(statement.result().name(), source(statement.input(0)));
        continue;
      }
      for (Tensor input : statement.inputs()) {
        readers.computeIfAbsent(source(input), unseen -> new ArrayList<>(2)).add(statement);
      }
      statement.outputs().forEach(output -> makers.put(output.name(), statement));
    }
  }

  /** The name of the tensor that holds this one's elements. */
  public String source(Tensor tensor) {
    return viewed.getOrDefault(tensor.name(), tensor.name());
  }

  /** Empty for what comes from outside, such as a parameter. */
  public Optional<Statement> maker(Tensor tensor) {
    return Optional.ofNullable(makers.get(source(tensor)));
  }

  public List<Statement> readers(Tensor tensor) {
    return readers.getOrDefault(source(tensor), List.of());
  }
}
