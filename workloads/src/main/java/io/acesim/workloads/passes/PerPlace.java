package io.acesim.workloads.passes;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dataflow;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A step whose size differs with a rank's place in its expert-parallel group.
 *
 * @param first as the first place runs it
 * @param works each place's kernel; for a collective, only the largest of them
 */
public record PerPlace(Statement first, List<Work> works) implements Operator {
  /** One program for all places, from the same steps as each place runs them. */
  static TensorProgram merge(List<TensorProgram> byPlace) {
    var steps = new ArrayList<Statement>();
    for (Statement first : byPlace.get(0).steps()) {
      List<Work> works = byPlace.stream().map(place -> place.get(first.name()).work()).toList();
      if (works.stream().allMatch(works.get(0)::equals)) {
        steps.add(first);
      } else if (first.communicates()) {
        Work largest =
            Collections.max(
                works, Comparator.comparingLong(work -> ((Work.Collective) work).bytes()));
        steps.add(first.with(new PerPlace(first, List.of(largest))));
      } else {
        steps.add(first.with(new PerPlace(first, works)));
      }
    }
    return byPlace.get(0).with(steps);
  }

  /** The operations that stand for a step called {@code name}; each rank runs one of them. */
  public static List<String> names(Statement step, String name) {
    return step.operator() instanceof PerPlace uneven && uneven.works.size() > 1
        ? IntStream.range(0, uneven.works.size()).mapToObj(place -> name + "@" + place).toList()
        : List.of(name);
  }

  @Override
  public Work work(Statement step, Origin origin) {
    return works.get(0);
  }

  @Override
  public boolean communicates() {
    return first.communicates();
  }

  @Override
  public MeshAxis axis() {
    return first.operator().axis();
  }

  @Override
  public Optional<Dataflow.Cut> tokenCut(Statement step) {
    return first.operator().tokenCut(first);
  }
}
