package io.acesim.workloads.program;

import io.acesim.workloads.graph.MemoryNeed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The most memory that a rank's tensors take at once, when each is freed after its last use. An
 * allocator's waste and libraries' workspace are not counted.
 */
public final class PeakMemory {
  /**
   * A kernel or a collective. A tensor that it both writes and is the last to read stays in
   * registers.
   *
   * @param inPlace whether it can write over the tensors that it is the last to read
   */
  public record Access(List<Tensor> reads, List<Tensor> writes, boolean inPlace) {}

  private PeakMemory() {}

  /** One training step, with its weights, their gradients and the optimiser's state. */
  public static MemoryNeed ofTraining(Program program) {
    var resident = new HashSet<String>();
    double stateBytes = 0;
    for (List<Tensor> layer : program.parameters().values()) {
      for (Tensor parameter : layer) {
        resident.add(parameter.name());
        stateBytes += (double) parameter.localBytes();
      }
    }
    for (int i = program.steps().size() - 1; i >= 0; i--) {
      Step step = program.steps().get(i);
      if (step.operator() instanceof Optimiser optimiser) {
        for (Tensor gradient : step.inputs()) {
          resident.add(gradient.name());
          stateBytes +=
              (double) gradient.localElements()
                  * (gradient.type().bytes() + optimiser.stateBytes(gradient.type()));
        }
      } else if (step.operator() instanceof Redistribution
          && resident.contains(step.output().name())) {
        // Gradients are summed over the ranks in place.
        step.inputs().forEach(partial -> resident.add(partial.name()));
      }
    }
    List<Access> accesses =
        Fusion.runs(program.steps()).stream()
            .map(
                run ->
                    new Access(
                        run.stream().flatMap(step -> step.inputs().stream()).toList(),
                        run.stream().flatMap(step -> step.outputs().stream()).toList(),
                        run.get(0).operator() instanceof Pointwise))
            .toList();
    double activationBytes = transientBytes(accesses, resident);
    return new MemoryNeed(
        stateBytes + activationBytes,
        activationBytes > stateBytes
            ? "The largest part is activations: try a smaller workload.batch."
            : "The largest part is the weights and their optimiser's state: try a smaller model or, if its tables are divided, more ranks.");
  }

  /**
   * The peak of all tensors but those named in {@code resident}. One that nothing writes is there
   * from the start.
   */
  public static double transientBytes(List<Access> accesses, Set<String> resident) {
    var lastUse = new HashMap<String, Integer>();
    var live = new HashMap<String, Tensor>();
    for (int i = 0; i < accesses.size(); i++) {
      for (Tensor written : accesses.get(i).writes()) {
        lastUse.put(written.name(), i);
      }
      for (Tensor read : accesses.get(i).reads()) {
        if (lastUse.put(read.name(), i) == null && !resident.contains(read.name())) {
          live.put(read.name(), read);
        }
      }
    }
    double heldBytes = bytes(live.values());
    double peakBytes = heldBytes;
    for (int i = 0; i < accesses.size(); i++) {
      Access access = accesses.get(i);
      double freedBytes = bytes(release(access.reads(), i, lastUse, live));
      double madeBytes = 0;
      for (Tensor written : access.writes()) {
        boolean inRegisters =
            access.reads().contains(written) && lastUse.getOrDefault(written.name(), i) == i;
        if (!inRegisters && !resident.contains(written.name())) {
          live.put(written.name(), written);
          madeBytes += (double) written.localBytes();
        }
      }
      peakBytes = Math.max(peakBytes, heldBytes + madeBytes - (access.inPlace() ? freedBytes : 0));
      heldBytes += madeBytes - freedBytes - bytes(release(access.writes(), i, lastUse, live));
    }
    return peakBytes;
  }

  /** Takes out of {@code live} those of {@code tensors} that are last used at {@code index}. */
  private static List<Tensor> release(
      List<Tensor> tensors, int index, Map<String, Integer> lastUse, Map<String, Tensor> live) {
    var released = new ArrayList<Tensor>();
    for (Tensor tensor : tensors) {
      if (lastUse.getOrDefault(tensor.name(), index) == index
          && live.remove(tensor.name()) != null) {
        released.add(tensor);
      }
    }
    return released;
  }

  private static double bytes(Collection<Tensor> tensors) {
    return tensors.stream().mapToDouble(tensor -> (double) tensor.localBytes()).sum();
  }
}
