package io.acesim.workloads.ir;

import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.List;

/**
 * The recurrence of an LSTM layer over (gates, weights, bias). The inputs' share of the gates is
 * one large product beforehand, and the weights' gradient one afterwards, as in cuDNN (Appleyard et
 * al., 2016). Each time step is then a small product and one fused cell.
 */
public enum Lstm implements Operator {
  /** Reads both shares of the gates and the state; writes the gates, the state and the output. */
  FORWARD(4 + 4 + 1, 4 + 1 + 1),
  /** Reads the gates, two states and three gradients; writes those of the gates and the state. */
  BACKWARD(4 + 2 + 3, 4 + 1);

  public static final int GATES = 4;

  /** Eight additions, five activations of about three operations, and four to combine them. */
  private static final int FLOPS_PER_UNIT = 27;

  private final int readsPerUnit;
  private final int writesPerUnit;

  Lstm(int readsPerUnit, int writesPerUnit) {
    this.readsPerUnit = readsPerUnit;
    this.writesPerUnit = writesPerUnit;
  }

  @Override
  public Work work(Statement step, Origin origin) {
    Tensor gates = step.input(0);
    long batch = gates.localSize(0);
    long hidden = gates.localWidth() / GATES;
    long stateBytes = batch * hidden * gates.type().bytes();
    Work cell =
        Kernels.streaming(
            (double) FLOPS_PER_UNIT * batch * hidden,
            readsPerUnit * stateBytes,
            writesPerUnit * stateBytes);
    long n = this == FORWARD ? GATES * hidden : hidden;
    long k = this == FORWARD ? hidden : GATES * hidden;
    Work product = Kernels.of(new Kernel.Gemm(batch, n, k, 1, gates.type()));
    var lastCell = new Dependency("cell", Dependency.Kind.PREVIOUS_ITERATION);
    var thisProduct = Dependency.whole("product");
    return new Work.Loop(
        gates.localSize(1),
        List.of(
            new Op("product", product, new Scope.All(), List.of(lastCell), origin),
            new Op("cell", cell, new Scope.All(), List.of(thisProduct), origin)));
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Tensor ofGates =
        backward.derive(
            step, 0, "recurrence-gradient", BACKWARD, step.input(0), step.input(1), gradient);
    Pointwise.BIAS_GRADIENT.derive(backward, step, 2, ofGates);
    var outer = new MatMul(false, true, false);
    backward.derive(step, 1, "recurrent-weight-gradient", outer, step.result(), ofGates);
  }
}
