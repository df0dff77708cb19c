package io.acesim.workloads.lower;

import io.acesim.workloads.graph.MemoryNeed;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Pointwise;
import io.acesim.workloads.ir.Redistribution;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.passes.Fusion;
import io.acesim.workloads.spmd.Launches;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
  private record Access(List<Tensor> reads, List<Tensor> writes, boolean inPlace) {}

  private PeakMemory() {}

  /** One training step, with its weights, their gradients and the optimiser's state. */
  public static MemoryNeed ofTraining(TensorProgram program) {
    var resident = new HashSet<String>();
    double stateBytes = 0;
    for (List<Tensor> layer : program.parameters().values()) {
      for (Tensor parameter : layer) {
        resident.add(parameter.name());
        stateBytes += (double) parameter.localBytes();
      }
    }
    // A steady state has moved the updates, whose operands are held until the step ends.
    List<Statement> steps =
        program.steps().stream()
            .sorted(Comparator.comparing(step -> step.binding().phase()))
            .toList();
    for (int i = steps.size() - 1; i >= 0; i--) {
      Statement step = steps.get(i);
      if (step.operator() instanceof Optimiser optimiser) {
        for (Tensor gradient : step.inputs()) {
          resident.add(gradient.name());
          stateBytes +=
              (double) gradient.localElements()
                  * (gradient.type().bytes() + optimiser.stateBytes(gradient.type()));
        }
      } else if (step.operator() instanceof Redistribution
          && resident.contains(step.result().name())) {
        // Gradients are summed over the ranks in place.
        step.inputs().forEach(partial -> resident.add(partial.name()));
      }
    }
    List<Access> accesses =
        Fusion.runs(steps).stream()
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

  /** Each stage of a written program. */
  static List<MemoryNeed> ofStages(TensorProgram program, List<Launches.Part> parts) {
    return IntStream.range(0, program.stages())
        .mapToObj(stage -> ofStage(program, parts, stage))
        .toList();
  }

  /** Inputs are held throughout and outputs to the end. An input's new value takes its place. */
  private static MemoryNeed ofStage(TensorProgram program, List<Launches.Part> parts, int stage) {
    var resident = new HashSet<>(program.updates().values());
    double residentBytes = 0;
    var outputs = new ArrayList<Tensor>();
    for (Statement statement : program.statements().values()) {
      if (statement.stage() == stage && statement.operator() instanceof Input) {
        resident.add(statement.name());
        residentBytes += (double) statement.result().localBytes();
      } else if (statement.stage() == stage && program.leaves(statement.name())) {
        outputs.add(program.source(statement.name()).result());
      }
    }
    List<Access> accesses =
        parts.stream()
            .filter(part -> part.first().stage() == stage)
            .map(
                part ->
                    new Access(
                        part.statements().stream()
                            .flatMap(statement -> statement.operands().stream())
                            .map(program::source)
                            .filter(source -> source.stage() == stage)
                            .map(Statement::result)
                            .toList(),
                        part.statements().stream().map(Statement::result).toList(),
                        !part.first().is(Primitive.MATMUL)))
            .collect(Collectors.toCollection(ArrayList::new));
    accesses.add(new Access(outputs, List.of(), false));
    return new MemoryNeed(
        residentBytes + transientBytes(accesses, resident),
        "Make the program's tensors smaller, or slice them over more ranks.");
  }

  /**
   * The peak of all tensors but those named in {@code resident}. One that nothing writes is there
   * from the start.
   */
  private static double transientBytes(List<Access> accesses, Set<String> resident) {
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
