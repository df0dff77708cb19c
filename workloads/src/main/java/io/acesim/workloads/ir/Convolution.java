package io.acesim.workloads.ir;

import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;

/**
 * One of the three products among images (batch, height, width, channels), filters (height, width,
 * in, out) and results. Its inputs are the two that {@code pass} does not compute, in that order.
 */
public record Convolution(Window window, Kernel.ConvPass pass) implements Operator {
  @Override
  public Work work(Statement step, Origin origin) {
    Tensor image = pass == Kernel.ConvPass.INPUT_GRADIENT ? step.result() : step.input(0);
    Tensor filter =
        switch (pass) {
          case FORWARD -> step.input(1);
          case INPUT_GRADIENT -> step.input(0);
          case WEIGHT_GRADIENT -> step.result();
        };
    // A kernel has one padding, so what either direction has beyond it counts as part of the image.
    int padding = Math.min(window.rowPadding(), window.columnPadding());
    return Kernels.of(
        new Kernel.Conv(
            image.localSize(0),
            (int) image.localSize(1) + 2 * (window.rowPadding() - padding),
            (int) image.localSize(2) + 2 * (window.columnPadding() - padding),
            (int) filter.localSize(2),
            (int) filter.localSize(3),
            (int) filter.localSize(0),
            (int) filter.localSize(1),
            window.stride(),
            padding,
            pass,
            filter.type()));
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    var ofFilter = new Convolution(window, Kernel.ConvPass.WEIGHT_GRADIENT);
    var ofImage = new Convolution(window, Kernel.ConvPass.INPUT_GRADIENT);
    backward.derive(step, 1, "weight-gradient", ofFilter, step.input(0), gradient);
    backward.derive(step, 0, "input-gradient", ofImage, step.input(1), gradient);
  }
}
