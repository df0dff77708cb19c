package io.acesim.workloads.passes;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Division;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.ControlDeps;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Adds to a pipelined program what its replicas exchange, and their update: plain data parallelism,
 * or ZeRO (Rajbhandari et al., SC 2020).
 *
 * @param zero divides the optimiser's state from 1 on, gradients from 2, and weights at 3
 * @param overlaps whether exchanges run beside the passes
 * @param prefetch the layers ahead for which ZeRO 3 gathers weights
 */
public record DataParallel(int zero, boolean overlaps, long bucketBytes, int prefetch) {
  public DataParallel withZero(int stage) {
    return new DataParallel(stage, overlaps, bucketBytes, prefetch);
  }

  public DataParallel overlapping() {
    return new DataParallel(zero, true, bucketBytes, prefetch);
  }

  public DataParallel withBuckets(long bytes) {
    return new DataParallel(zero, overlaps, bytes, prefetch);
  }

  public DataParallel withPrefetch(int layers) {
    return new DataParallel(zero, overlaps, bucketBytes, layers);
  }

  /** In a {@code mirrored} pipeline, stages equally far from its two ends hold the same weights. */
  public TensorProgram apply(TensorProgram program, Precision precision, boolean mirrored) {
    boolean trains = !program.steps(StepPhase.BACKWARD).isEmpty();
    var steps = new ArrayList<Statement>();
    var stages = new ArrayList<Replicas>();
    var gradients = new ArrayList<ControlDeps>();
    program.steps().stream()
        .collect(
            Collectors.groupingBy(step -> step.binding().from(), TreeMap::new, Collectors.toList()))
        .forEach(
            (stage, loops) -> {
              var replicas = new Replicas(this, precision, program, stage, steps);
              loops.forEach(replicas::add);
              stages.add(replicas);
              gradients.add(trains ? replicas.finishExchanges() : ControlDeps.NOTHING);
            });
    if (trains) {
      int last = stages.size() - 1;
      long tied = stages.get(last).weights().tiedElements();
      if (mirrored) {
        for (int stage = 0; stage < last - stage; stage++) {
          long elements = stages.get(stage).weights().share(zero > 0);
          steps.add(
              sum(
                  "mirrored-gradients." + stage,
                  stage,
                  last - stage,
                  elements,
                  precision,
                  gradients));
        }
      } else if (last > 0 && tied > 0) {
        long elements = Division.ceil(tied, zero > 0 ? program.mesh().size(MeshAxis.DATA) : 1);
        steps.add(sum("tied-embedding", 0, last, elements, precision, gradients));
      }
      for (int stage = 0; stage <= last; stage++) {
        stages.get(stage).update(gradients.get(stage));
      }
    }
    return program.with(steps);
  }

  /**
   * Sums the gradients of weights that two stages both hold, and makes both updates wait for it.
   */
  private static Statement sum(
      String name,
      int one,
      int other,
      long elements,
      Precision precision,
      List<ControlDeps> gradients) {
    Statement sum =
        Replicas.collective(
            name,
            CollectiveKind.ALL_REDUCE,
            MeshAxis.STAGE,
            elements,
            precision.gradients(),
            gradients.get(one).and(gradients.get(other)));
    gradients.set(one, ControlDeps.after(name));
    gradients.set(other, gradients.get(one));
    return sum.at("", Binding.between(one, other, StepPhase.UPDATE));
  }
}
