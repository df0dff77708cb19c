package io.acesim.workloads.format.kineto;

import io.acesim.core.input.Documents;
import java.util.List;
import java.util.Map;

/** What a profiler's trace holds, in its own terms. */
final class EventCounts {

  private EventCounts() {}

  static Map<String, Object> of(ProfilerFile file) {
    List<DeviceEvent> kernels = file.events.stream().filter(event -> event.kernel).toList();
    List<DeviceEvent> nccl = kernels.stream().filter(DeviceEvent::isNccl).toList();
    List<DeviceEvent> others = kernels.stream().filter(event -> !event.isNccl()).toList();
    long spanNs =
        kernels.isEmpty()
            ? 0
            : kernels.stream().mapToLong(event -> event.endNs).max().orElseThrow()
                - kernels.get(0).startNs;
    Map<String, Object> counts =
        Documents.map(
            "rank",
            file.rank,
            "events",
            file.eventCount,
            "kernels",
            kernels.size(),
            "nccl_kernels",
            nccl.size(),
            "copies_and_fills",
            file.events.size() - kernels.size(),
            "kernel_streams",
            kernels.stream().mapToLong(event -> event.stream).distinct().count(),
            "other_kernels_us",
            others.stream().mapToLong(DeviceEvent::durationNs).sum() / 1e3,
            "nccl_kernels_us",
            nccl.stream().mapToLong(DeviceEvent::durationNs).sum() / 1e3,
            "overlap_us",
            (coveredNs(nccl) + coveredNs(others) - coveredNs(kernels)) / 1e3,
            "span_us",
            spanNs / 1e3);
    if (!file.steps.isEmpty()) {
      counts.put("first_step", file.steps.firstKey());
      counts.put("last_step", file.steps.lastKey());
    }
    return counts;
  }

  private static long coveredNs(List<DeviceEvent> events) {
    return RankTimes.coveredNs(
        events.stream().mapToLong(event -> event.startNs),
        events.stream().mapToLong(event -> event.endNs));
  }
}
