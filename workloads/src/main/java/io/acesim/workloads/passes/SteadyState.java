package io.acesim.workloads.passes;

import io.acesim.core.CollectiveKind;
import io.acesim.workloads.graph.StepPhase;
import io.acesim.workloads.ir.Binding;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Turns a training step into the endless loop of the ACE paper (Rashidi et al., ISCA 2021). A
 * layer's update moves to just before its next forward step, so only that layer waits for its
 * gradients. Pointwise chains are then fused.
 */
public final class SteadyState {
  /** An all-to-all holds up this iteration, whereas gradients are not needed until the next. */
  private static final int ALL_TO_ALL_PRIORITY = 1;

  private SteadyState() {}

  public static TensorProgram apply(TensorProgram step) {
    Map<String, List<Statement>> updates =
        step.steps(StepPhase.UPDATE).stream()
            .collect(Collectors.groupingBy(Statement::layer, HashMap::new, Collectors.toList()));
    var ordered = new ArrayList<Statement>();
    for (Statement each : step.steps()) {
      Optional.ofNullable(updates.remove(each.layer())).ifPresent(ordered::addAll);
      Binding binding = each.binding();
      if (each.operator() instanceof Redistribution change
          && change.kind() == CollectiveKind.ALL_TO_ALL) {
        ordered.add(each.with(binding.issued(binding.stream(), ALL_TO_ALL_PRIORITY)));
      } else if (binding.phase() != StepPhase.UPDATE) {
        ordered.add(each);
      }
    }
    return Fusion.apply(step.with(ordered).with(TensorProgram.Order.REPEATED));
  }

  /** Runs a layer on a stream of its own, on few units, one iteration ahead of its readers. */
  public static TensorProgram inBackground(TensorProgram program, String layer, int units) {
    var stream = new Binding.KernelStream("background", units, true);
    return program.with(
        program.steps().stream()
            .map(
                step ->
                    step.layer().equals(layer)
                        ? step.with(step.binding().issued(stream, step.binding().priority()))
                        : step)
            .toList());
  }
}
