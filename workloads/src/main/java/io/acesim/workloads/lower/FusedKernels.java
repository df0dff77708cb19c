package io.acesim.workloads.lower;

import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.Kernels;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.Uses;
import io.acesim.workloads.spmd.Launches;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an operation costs, where fusion keeps some of its tensors in registers. */
public final class FusedKernels {
  private final TensorProgram program;
  private final Uses uses;

  public FusedKernels(TensorProgram program) {
    this(program, new Uses(program.statements().values()));
  }

  FusedKernels(TensorProgram program, Uses uses) {
    this.program = program;
    this.uses = uses;
  }

  /** A fused kernel reads each outside tensor once, and writes only what others read. */
  public Work work(Launches.Part part, Origin origin) {
    if (part.kernel().size() == 1 || part.first().communicates()) {
      return part.first().operator().work(part.first(), origin);
    }
    // Tensors pass in registers within the part, and to and from the communication fused with it.
    Set<String> near =
        Stream.concat(
                part.statements().stream(), part.kernel().stream().filter(Statement::communicates))
            .map(Statement::name)
            .collect(Collectors.toSet());
    var read = new HashMap<String, Tensor>();
    double flops = 0;
    long writeBytes = 0;
    for (Statement step : part.statements()) {
      flops += ((Operator.Elementwise) step.operator()).flops(step);
      for (Tensor input : step.inputs()) {
        if (uses.maker(input).filter(maker -> near.contains(maker.name())).isEmpty()) {
          read.put(input.name(), input);
        }
      }
      List<Statement> readers = uses.readers(step.result());
      if (readers.isEmpty()
          || program.leaves(step.result().name())
          || !readers.stream().allMatch(reader -> near.contains(reader.name()))) {
        writeBytes += step.result().localBytes();
      }
    }
    return Kernels.streaming(flops, Tensor.localBytes(read.values()), writeBytes);
  }
}
