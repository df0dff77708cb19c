package io.acesim.workloads.format.kineto;

import org.jspecify.annotations.Nullable;

/** A call to the GPU's runtime that starts work or waits for it. */
final class HostCall {
  enum Kind {
    LAUNCH,
    RECORD,
    STREAM_WAIT,
    DEVICE_SYNC,
    STREAM_SYNC,
    EVENT_SYNC;

    /** CUDA's runtime and driver, and HIP, name their calls alike. */
    static @Nullable Kind of(String name) {
      if (name.contains("Launch") || name.contains("Memcpy") || name.contains("Memset")) {
        return LAUNCH;
      } else if (name.equals("cudaFree") || name.equals("hipFree")) {
        return DEVICE_SYNC;
      } else if (name.contains("Synchronize")) {
        return name.contains("Stream")
            ? STREAM_SYNC
            : name.contains("Event") ? EVENT_SYNC : DEVICE_SYNC;
      }
      return name.contains("WaitEvent")
          ? STREAM_WAIT
          : name.contains("EventRecord") ? RECORD : null;
    }
  }

  final Kind kind;
  final long thread;
  final long startNs;
  final long endNs;
  final long correlation;

  /** The innermost operator around it. */
  @Nullable HostRange operator;

  HostCall(Kind kind, long thread, long startNs, long endNs, long correlation) {
    this.kind = kind;
    this.thread = thread;
    this.startNs = startNs;
    this.endNs = endNs;
    this.correlation = correlation;
  }
}
