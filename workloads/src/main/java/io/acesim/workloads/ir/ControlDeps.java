package io.acesim.workloads.ir;

import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.RunDependency;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a statement waits for besides its operands.
 *
 * @param after statements of its own program, by name
 * @param runs runs of any operation, by its id in the graph
 */
public record ControlDeps(List<Dependency> after, List<RunDependency> runs) {
  public static final ControlDeps NOTHING = new ControlDeps(List.of(), List.of());

  public static ControlDeps after(String name) {
    return after(List.of(name));
  }

  public static ControlDeps after(Collection<String> names) {
    return new ControlDeps(names.stream().map(Dependency::whole).toList(), List.of());
  }

  /** Run i waits until each of {@code ids} has finished i + {@code ahead} runs. */
  public static ControlDeps runs(List<String> ids, long ahead) {
    return new ControlDeps(
        List.of(), ids.stream().map(id -> new RunDependency(id, ahead)).toList());
  }

  public ControlDeps and(ControlDeps other) {
    return new ControlDeps(
        Stream.concat(after.stream(), other.after.stream()).distinct().toList(),
        Stream.concat(runs.stream(), other.runs.stream()).distinct().toList());
  }
}
