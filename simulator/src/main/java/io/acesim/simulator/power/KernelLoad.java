package io.acesim.simulator.power;

import io.acesim.core.DataType;
import io.acesim.core.Time;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.compute.Kernel;
import io.acesim.core.compute.KernelPlan;

/**
 * What some kernels do at one clock, each running alone.
 *
 * @param matrixSeconds of {@code seconds}, in kernels that multiply matrices
 * @param unitSeconds of arithmetic, summed over units; {@code matrixUnitSeconds} is those kernels'
 * @param matrixFlops counted as the 16-bit flops that take as many cycles
 */
record KernelLoad(
    double seconds,
    double matrixSeconds,
    double unitSeconds,
    double matrixUnitSeconds,
    double matrixFlops,
    double vectorFlops,
    double cacheBytes,
    double hbmBytes) {
  static final KernelLoad NONE = new KernelLoad(0, 0, 0, 0, 0, 0, 0, 0);

  /** One of {@code parts} equal parts of a kernel, as planned. */
  static KernelLoad of(Kernel kernel, int parts, KernelPlan plan, ComputeConfig compute) {
    double seconds = Time.seconds(plan.timePs(1, compute.units()));
    double unitSeconds = Time.seconds(plan.mathUnitPs());
    // A recorded duration does not say at what clock, and so at what voltage, its flops were done.
    double flops = kernel instanceof Kernel.Timed ? 0 : kernel.flops() / parts;
    DataType type = kernel.matrixType().orElse(DataType.FP32);
    double flopsPerCycle = compute.matrix().flopsPerCycle(type);
    boolean matrix = kernel.matrixType().isPresent();
    boolean onVectors =
        !matrix || (type.bytes() > 2 && flopsPerCycle <= compute.vectorFlopsPerCycle());
    return new KernelLoad(
        seconds,
        matrix ? seconds : 0,
        unitSeconds,
        matrix ? unitSeconds : 0,
        onVectors ? 0 : flops * compute.matrix().flopsPerCycle() / flopsPerCycle,
        onVectors ? flops : 0,
        plan.traffic().cacheReadBytes() + plan.traffic().writeBytes(),
        plan.traffic().hbmBytes());
  }

  KernelLoad withHbmTimes(double factor) {
    return plus(factor - 1, new KernelLoad(0, 0, 0, 0, 0, 0, 0, hbmBytes));
  }

  KernelLoad plus(double times, KernelLoad other) {
    return new KernelLoad(
        seconds + times * other.seconds,
        matrixSeconds + times * other.matrixSeconds,
        unitSeconds + times * other.unitSeconds,
        matrixUnitSeconds + times * other.matrixUnitSeconds,
        matrixFlops + times * other.matrixFlops,
        vectorFlops + times * other.vectorFlops,
        cacheBytes + times * other.cacheBytes,
        hbmBytes + times * other.hbmBytes);
  }
}
