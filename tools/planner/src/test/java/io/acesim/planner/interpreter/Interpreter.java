package io.acesim.planner.interpreter;

import io.acesim.core.CollectiveKind;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Ranks that each hold tensors by name. A rank can read only what it has been given, has computed
 * or has been sent, so a missing transfer is an error rather than a right answer by luck.
 */
public final class Interpreter {
  private final List<Map<String, DenseTensor>> memories = new ArrayList<>();

  public Interpreter(int ranks) {
    for (int rank = 0; rank < ranks; rank++) {
      memories.add(new HashMap<>());
    }
  }

  public List<Integer> allRanks() {
    return IntStream.range(0, memories.size()).boxed().toList();
  }

  public void put(int rank, String name, DenseTensor values) {
    memories.get(rank).put(name, values);
  }

  public DenseTensor get(int rank, String name) {
    DenseTensor values = memories.get(rank).get(name);
    if (values == null) {
      throw new IllegalStateException("rank " + rank + " does not hold \"" + name + "\"");
    }
    return values;
  }

  /** Gives each member of {@code group} a copy of {@code whole}, or its slice of it. */
  public void distribute(List<Integer> group, Tensor tensor, DenseTensor whole) {
    for (int place = 0; place < group.size(); place++) {
      put(group.get(place), tensor.name(), whole.heldAt(tensor.layout(), place));
    }
  }

  /** What the group holds between them: slices joined, local terms summed, or copies that agree. */
  DenseTensor whole(List<Integer> group, Tensor tensor) {
    List<DenseTensor> held = ofEach(group, tensor.name());
    if (tensor.layout() instanceof Layout.Sliced sliced) {
      return DenseTensor.concatenate(sliced.dimension(), held);
    } else if (tensor.layout() instanceof Layout.Local) {
      return DenseTensor.sum(held);
    } else if (held.stream().anyMatch(copy -> copy.distance(held.get(0)) != 0)) {
      throw new IllegalStateException("the copies of \"" + tensor.name() + "\" differ");
    }
    return held.get(0);
  }

  /** Applies an operator on one rank; {@code shape} is its result's there. */
  public void compute(
      int rank, Operator operator, List<String> inputs, String result, int[] shape) {
    put(
        rank,
        result,
        Arithmetic.apply(operator, inputs.stream().map(name -> get(rank, name)).toList(), shape));
  }

  public void send(int from, int to, String input, String result) {
    put(to, result, get(from, input));
  }

  /**
   * One collective, whose members are in the order of their slices.
   *
   * @param place the dimension that is scattered or gathered; for a rooted kind, the root's place
   */
  void collective(
      CollectiveKind kind, List<Integer> group, String input, String result, int place) {
    List<DenseTensor> held =
        kind == CollectiveKind.BROADCAST
            ? List.of(get(group.get(place), input))
            : ofEach(group, input);
    int members = group.size();
    for (int i = 0; i < members; i++) {
      int member = i;
      if (kind != CollectiveKind.REDUCE || member == place) {
        put(
            group.get(member),
            result,
            switch (kind) {
              case ALL_REDUCE, REDUCE, BROADCAST -> DenseTensor.sum(held);
              case REDUCE_SCATTER -> DenseTensor.sum(held).part(place, member, members);
              case ALL_GATHER -> DenseTensor.concatenate(place, held);
              case ALL_TO_ALL ->
                  DenseTensor.concatenate(
                      place, held.stream().map(each -> each.part(place, member, members)).toList());
            });
      }
    }
  }

  /** Runs steps on every member of {@code group}. Updates in place are left out. */
  public void run(List<Integer> group, List<Statement> steps) {
    for (Statement step : steps) {
      if (step.operator() instanceof Redistribution redistribution) {
        for (int i = 0; i < step.inputs().size(); i++) {
          redistribute(redistribution.kind(), group, step.inputs().get(i), step.outputs().get(i));
        }
      } else if (!step.outputs().isEmpty()) {
        Tensor result = step.outputs().get(0);
        int[] shape =
            IntStream.range(0, result.shape().size())
                .map(dimension -> Math.toIntExact(result.localSize(dimension)))
                .toArray();
        List<String> inputs = step.inputs().stream().map(Tensor::name).toList();
        group.forEach(rank -> compute(rank, step.operator(), inputs, result.name(), shape));
      }
    }
  }

  private void redistribute(CollectiveKind kind, List<Integer> group, Tensor input, Tensor result) {
    if (kind == CollectiveKind.ALL_TO_ALL) {
      // It joins along one dimension and cuts along another.
      distribute(group, result, whole(group, input));
    } else {
      Layout cut = kind == CollectiveKind.ALL_GATHER ? input.layout() : result.layout();
      collective(
          kind,
          group,
          input.name(),
          result.name(),
          cut instanceof Layout.Sliced sliced ? sliced.dimension() : 0);
    }
  }

  private List<DenseTensor> ofEach(List<Integer> group, String name) {
    return group.stream().map(rank -> get(rank, name)).toList();
  }
}
