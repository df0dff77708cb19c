package io.acesim.workloads.format.trace;

import io.acesim.core.compute.Kernel;

/** The least that a kernel does, for formats that cannot hold its shape. */
public record KernelWork(double flops, double readBytes, double writeBytes, long durationPs) {
  public static KernelWork of(Kernel kernel) {
    double flops = kernel.flops();
    if (kernel instanceof Kernel.Timed timed) {
      return new KernelWork(
          flops, timed.hbmBytes() / 2.0, timed.hbmBytes() / 2.0, timed.durationPs());
    } else if (kernel instanceof Kernel.Streaming streaming) {
      return new KernelWork(
          flops, (double) streaming.readBytes(), (double) streaming.writeBytes(), 0);
    } else if (kernel instanceof Kernel.Attention attention) {
      return new KernelWork(
          flops, attention.queryBytes() + attention.keyValueBytes(), attention.resultBytes(), 0);
    } else if (kernel instanceof Kernel.Gemm gemm) {
      double bytes = (double) gemm.batch() * gemm.type().bytes();
      return new KernelWork(
          flops, bytes * gemm.k() * (gemm.m() + gemm.n()), bytes * gemm.m() * gemm.n(), 0);
    }
    var conv = (Kernel.Conv) kernel;
    double bytes = conv.type().bytes();
    double input = bytes * conv.batch() * conv.height() * conv.width() * conv.inChannels();
    double output = bytes * conv.batch() * conv.outHeight() * conv.outWidth() * conv.outChannels();
    double filter = bytes * conv.window() * conv.outChannels();
    double written =
        switch (conv.pass()) {
          case FORWARD -> output;
          case INPUT_GRADIENT -> input;
          case WEIGHT_GRADIENT -> filter;
        };
    return new KernelWork(flops, input + output + filter - written, written, 0);
  }
}
