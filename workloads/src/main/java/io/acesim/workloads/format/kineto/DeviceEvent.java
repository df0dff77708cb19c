package io.acesim.workloads.format.kineto;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A kernel, copy or fill on a stream. Times are nanoseconds of the trace's clock. */
final class DeviceEvent {
  String name = "";
  int line;
  boolean kernel;
  long device;
  long stream;
  long startNs;
  long endNs;
  long correlation = -1;

  /** The thread blocks of a kernel; 0 if unknown. */
  double blocks;

  /** What a copy or fill moves. */
  long bytes;

  @Nullable CollectiveArgs collectiveArgs;

  /** The rest is worked out after reading. The call that launched it: */
  @Nullable HostCall launch;

  long launchNs;

  /** The calls that were queued for it, if it is the one kernel of a batch. */
  List<CollectiveArgs> batch = List.of();

  /** Empty if it computes. */
  List<Communication.Part> communication = List.of();

  /** Its place in the rank's program, once it has one. */
  int step = -1;

  long durationNs() {
    return endNs - startNs;
  }

  boolean isNccl() {
    return kernel && CommunicationKernel.isNccl(name);
  }

  boolean communicates() {
    return !communication.isEmpty();
  }

  @Nullable HostRange operator() {
    return launch == null ? null : launch.operator;
  }

  /** What the host asked a process group for. Its own range says more than the kernel's copy. */
  List<CollectiveArgs> calls() {
    if (!batch.isEmpty()) {
      return batch;
    }
    return Stream.concat(
            HostRange.find(operator(), range -> range.collectiveArgs != null).stream()
                .map(range -> range.collectiveArgs),
            Stream.ofNullable(collectiveArgs))
        .filter(args -> !args.name.isEmpty())
        .max(Comparator.comparing(CollectiveArgs::isSized))
        .stream()
        .toList();
  }
}
