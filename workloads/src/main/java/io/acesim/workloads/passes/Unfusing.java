package io.acesim.workloads.passes;

import io.acesim.core.DataType;
import io.acesim.core.compute.AttentionKernel;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.ir.AttentionPart;
import io.acesim.workloads.ir.Fixed;
import io.acesim.workloads.ir.Linear;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Operator;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.TokenWise;
import io.acesim.workloads.spmd.Primitive;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Replaces each operator that the software does not fuse by its several kernels, each of which
 * takes its tensors through memory.
 *
 * @param attention the kernel that the software has for fused attention
 * @param productEfficiency of the layers' products, as a share of the best library's
 * @param fp8GradientEfficiency of a gradient's product in FP8, as a share of that
 * @param flopsPerByte the least that a pointwise kernel issues, which may keep it from the memory's
 *     rate
 */
public record Unfusing(
    Set<Fusable> unfused,
    AttentionKernel attention,
    double flopsPerByte,
    double productEfficiency,
    double fp8GradientEfficiency,
    Precision types) {
  /** Names that kernel in a forward program, from which its gradient takes it. */
  public TensorProgram withAttention(TensorProgram forward) {
    return forward.with(
        forward.steps().stream()
            .map(
                step ->
                    step.operator() instanceof AttentionPart part
                        ? step.with(new AttentionPart(part.part(), part.shape().by(attention)))
                        : step)
            .toList());
  }

  public TensorProgram apply(TensorProgram program) {
    return program.with(
        program.steps().stream()
            .flatMap(step -> withSum(step, program))
            .flatMap(this::withCast)
            .flatMap(this::withReordering)
            .flatMap(this::kernels)
            .map(this::issuing)
            .map(this::multiplying)
            .toList());
  }

  /**
   * A weight gradient that no kernel of its own accumulates is added to its sum as it is written.
   */
  private Stream<Statement> withSum(Statement step, TensorProgram program) {
    if (!(step.operator() instanceof Linear.Gradient gradient && gradient.ofWeights())
        || !program.readers(step.result().name()).isEmpty()) {
      return Stream.of(step);
    }
    String action = step.action() + "-sum";
    Tensor sum = step.result().as(Statement.name(step.layer(), action), step.result().layout());
    return Stream.of(
        step,
        new Statement(
            step.layer(),
            action,
            new Linear.Accumulation(types.gradients(), true),
            step.outputs(),
            List.of(sum),
            step.binding()));
  }

  private Stream<Statement> withCast(Statement step) {
    if (!unfused.contains(Fusable.CAST)
        || !(step.operator() instanceof TokenWise operator)
        || operator == TokenWise.CAST
        || operator == TokenWise.CACHE
        || step.result().type() != DataType.FP8) {
      return Stream.of(step);
    }
    Tensor wide =
        step.result().as(step.name() + ".wide", step.result().layout()).of(types.tensors());
    return Stream.of(
        new Statement(
            step.layer(), step.action(), operator, step.inputs(), List.of(wide), step.binding()),
        new Statement(
            step.layer(),
            step.action() + "-cast",
            TokenWise.CAST,
            List.of(wide),
            step.outputs(),
            step.binding()));
  }

  /** The copy is listed on the side away from the product, which the collective may overlap. */
  private Stream<Statement> withReordering(Statement step) {
    boolean gathers = step.is(Primitive.ALL_GATHER);
    if (!unfused.contains(Fusable.REORDER)
        || step.operator().axis() != MeshAxis.TENSOR
        || !(gathers || step.is(Primitive.REDUCE_SCATTER))) {
      return Stream.of(step);
    }
    Tensor whole = gathers ? step.result() : step.input(0);
    String action = step.action() + "-reorder";
    var copy =
        new Statement(
            step.layer(),
            action,
            TokenWise.PERMUTE,
            List.of(whole.as(step.operands().get(0), whole.layout())),
            List.of(whole.as(Statement.name(step.layer(), action), whole.layout())),
            step.binding());
    return gathers ? Stream.of(copy, step) : Stream.of(step, copy);
  }

  private Statement multiplying(Statement step) {
    boolean gradient = step.operator() instanceof Linear.Gradient;
    if (!((gradient || step.operator() instanceof Linear)
        && step.work() instanceof Work.Compute compute
        && compute.kernel() instanceof Kernel.Gemm gemm)) {
      return step;
    }
    double efficiency =
        productEfficiency * (gradient && gemm.type() == DataType.FP8 ? fp8GradientEfficiency : 1);
    return efficiency == 1
        ? step
        : step.with(new Fixed(gemm.at(efficiency), step.operator().tokenCut(step)));
  }

  private Statement issuing(Statement step) {
    if (step.operator() instanceof Linear.Accumulation
        || !(step.work() instanceof Work.Compute compute
            && compute.kernel() instanceof Kernel.Streaming kernel)) {
      return step;
    }
    double flops = flopsPerByte * ((double) kernel.readBytes() + kernel.writeBytes());
    return flops <= kernel.flops()
        ? step
        : step.with(
            new Fixed(
                new Kernel.Streaming(
                    flops,
                    kernel.pipe(),
                    kernel.readBytes(),
                    kernel.writeBytes(),
                    kernel.randomShare()),
                step.operator().tokenCut(step)));
  }

  /** The last has the operator's own name and results. */
  private Stream<Statement> kernels(Statement step) {
    boolean gradient = step.operator() instanceof TokenWise.Gradient;
    List<Fusable.Step> parts =
        kind(step).filter(unfused::contains).map(kind -> kind.steps(gradient)).orElse(List.of());
    if (parts.isEmpty()) {
      return Stream.of(step);
    }
    Tensor domain = gradient ? step.input(0) : step.result();
    long elements = domain.localElements();
    var kernels = new ArrayList<Statement>();
    List<Tensor> inputs = step.inputs();
    for (Fusable.Step part : parts) {
      boolean last = kernels.size() + 1 == parts.size();
      String action = last ? step.action() : step.action() + "-" + part.name();
      List<Tensor> outputs =
          last
              ? step.outputs()
              : List.of(domain.as(Statement.name(step.layer(), action), domain.layout()));
      var kernel =
          new Kernel.Streaming(
              (double) elements,
              Kernel.Pipe.VECTOR,
              elements * bytes(part.reads()),
              elements * bytes(part.writes()),
              0);
      kernels.add(
          new Statement(
              step.layer(),
              action,
              new Fixed(kernel, step.operator().tokenCut(step)),
              inputs,
              outputs,
              step.binding()));
      inputs = outputs;
    }
    return kernels.stream();
  }

  private static Optional<Fusable> kind(Statement step) {
    Operator operator =
        step.operator() instanceof TokenWise.Gradient gradient ? gradient.of() : step.operator();
    if (!(operator instanceof TokenWise tokenWise)) {
      return operator == Optimiser.ADAM ? Optional.of(Fusable.UPDATE) : Optional.empty();
    }
    return switch (tokenWise) {
      case NORM -> Optional.of(Fusable.NORM);
      case ACTIVATION -> Optional.of(Fusable.ACTIVATION);
      case ROTARY -> Optional.of(Fusable.ROTARY);
      case SOFTMAX -> Optional.of(Fusable.SOFTMAX);
      case RESIDUAL -> Optional.of(Fusable.RESIDUAL).filter(dropout -> step.outputs().size() > 1);
      case LOSS -> Optional.of(Fusable.LOSS);
      case CAST -> Optional.of(Fusable.CAST);
      default -> Optional.empty();
    };
  }

  private long bytes(String tensors) {
    return tensors
        .chars()
        .map(
            letter ->
                letter == 'T' ? types.tensors().bytes() : letter == 'F' ? DataType.FP32.bytes() : 1)
        .sum();
  }
}
