package io.acesim.workloads.ir;

import io.acesim.core.Division;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import java.util.List;

/** Attention over packed queries, keys and values: one fused kernel, or either of two products. */
public record AttentionPart(Part part, Kernel.Attention shape) implements Operator {
  public enum Part {
    FUSED,
    /** Every query against every key: nothing is saved by a mask. */
    SCORES,
    /** The weighted sums, from (weights, packed). */
    CONTEXT
  }

  @Override
  public Work work(Statement step, Origin origin) {
    return Kernels.of(
        switch (part) {
          case FUSED -> shape;
          case SCORES -> gemm(rows(), shape.keys(), shape.headWidth());
          case CONTEXT -> gemm(rows(), shape.valueWidth(), shape.keys());
        });
  }

  /** The gradients of queries, keys and values are terms that one kernel then packs together. */
  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Tensor first = step.input(0);
    long keys = shape.keys();
    switch (part) {
      case FUSED ->
          backward.derive(
              step, 0, "gradient", new Fixed(shape.backward()), gradient, first, step.result());
      case SCORES -> {
        term(
            step,
            first,
            "query-gradient",
            gemm(rows(), shape.headWidth(), keys),
            gradient,
            first,
            backward);
        term(
            step,
            first,
            "key-gradient",
            gemm(keys, shape.headWidth(), rows()),
            gradient,
            first,
            backward);
      }
      case CONTEXT -> {
        Tensor packed = step.input(1);
        backward.derive(
            step,
            0,
            "weights-gradient",
            new Fixed(gemm(rows(), keys, shape.valueWidth())),
            gradient,
            packed);
        term(
            step,
            packed,
            "value-gradient",
            gemm(keys, shape.valueWidth(), rows()),
            gradient,
            first,
            backward);
      }
    }
  }

  private static void term(
      Statement step,
      Tensor of,
      String action,
      Kernel.Gemm product,
      Tensor gradient,
      Tensor other,
      Gradients backward) {
    long parts = of.layout() instanceof Layout.Sliced sliced ? sliced.parts() : 1;
    var like =
        new Tensor(
            "",
            List.of(product.batch() * product.m(), product.n() * parts),
            of.type(),
            of.layout());
    backward.contribute(of, backward.add(step, action, new Fixed(product), like, gradient, other));
  }

  /** The heads that share keys are stacked as rows. */
  private long rows() {
    return shape.queries() * Division.ceil(shape.heads(), shape.kvHeads());
  }

  private Kernel.Gemm gemm(long m, long n, long k) {
    return new Kernel.Gemm(m, n, k, shape.batch() * shape.kvHeads(), shape.type());
  }
}
