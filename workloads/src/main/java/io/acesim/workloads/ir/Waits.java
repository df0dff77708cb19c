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
public record Waits(List<Dependency> after, List<RunDependency> runs) {
  public static final Waits NOTHING = new Waits(List.of(), List.of());

  public static Waits after(String name) {
    return after(List.of(name));
  }

  public static Waits after(Collection<String> names) {
    return new Waits(names.stream().map(Dependency::whole).toList(), List.of());
  }

  /** Run i waits until each of {@code ids} has finished i + {@code ahead} runs. */
  public static Waits runs(List<String> ids, long ahead) {
    return new Waits(List.of(), ids.stream().map(id -> new RunDependency(id, ahead)).toList());
  }

  public Waits and(Waits other) {
    return new Waits(
        Stream.concat(after.stream(), other.after.stream()).distinct().toList(),
        Stream.concat(runs.stream(), other.runs.stream()).distinct().toList());
  }
}
