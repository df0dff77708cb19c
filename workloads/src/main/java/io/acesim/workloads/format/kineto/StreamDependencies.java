package io.acesim.workloads.format.kineto;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out what device events and host calls waited for, as the host's calls are met in order. A
 * trace seldom says, so it is inferred; a wait that the recorded times contradict is never made.
 */
final class StreamDependencies {
  /** Events that end at nearly the same time, and may have been launched later. */
  private static final int LOOK_BACK = 8;

  /** A wait is for what ends in its last tenth; a trace may lack what ran between. */
  private static final int WAIT_PER_SLACK = 10;

  /**
   * Assumed: CUDA blocks a launch when about a thousand are queued, and events that a trace does
   * not show take places too.
   */
  private static final int FULL_QUEUE = 256;

  private final ProfilerFile trace;
  private final boolean recorded;
  private final List<DeviceEvent> byEnd;
  private final Set<Long> computeStreams = new HashSet<>();
  private final Map<Long, List<DeviceEvent>> launchedByStream = new HashMap<>();
  private final Map<Long, DeviceEvent> lastKernelByThread = new HashMap<>();
  private final Map<Long, DeviceEvent> lastByThread = new HashMap<>();
  private final Map<Long, Long> recordTimesNs = new HashMap<>();
  private final Map<Long, List<DeviceEvent>> awaitedByStream = new HashMap<>();
  private final Map<Long, Integer> blindWaitsByThread = new HashMap<>();
  private final ArrayDeque<DeviceEvent> unawaitedCollectives = new ArrayDeque<>();
  private final Map<Long, DeviceEvent> unsynchronised = new LinkedHashMap<>();

  private int launched;

  StreamDependencies(ProfilerFile trace, List<DeviceEvent> events) {
    this.trace = trace;
    recorded =
        trace.syncsByCorrelation.values().stream().anyMatch(sync -> sync.awaitedStream() >= 0);
    byEnd = events.stream().sorted(Comparator.comparingLong(event -> event.endNs)).toList();
    events.stream()
        .filter(event -> event.kernel && !event.communicates())
        .forEach(event -> computeStreams.add(event.stream));
  }

  /** Whether the trace says what each stream waited for. */
  boolean recorded() {
    return recorded;
  }

  /** What the next event to be launched follows; its stream's last comes first. */
  List<DeviceEvent> before(DeviceEvent event) {
    var after = new ArrayList<DeviceEvent>(2);
    List<DeviceEvent> stream =
        launchedByStream.computeIfAbsent(event.stream, unused -> new ArrayList<>());
    if (!stream.isEmpty()) {
      after.add(stream.get(stream.size() - 1));
    }
    if (recorded) {
      after.addAll(Objects.requireNonNullElse(awaitedByStream.remove(event.stream), List.of()));
    } else if (event.launch != null) {
      infer(event, event.launch.thread, after);
    }
    after.removeIf(other -> other.endNs > event.startNs);
    long readyNs =
        event.launch == null ? event.launchNs - ReplayWindow.HANDOVER_NS : event.launch.endNs;
    for (DeviceEvent other : after) {
      readyNs = Math.max(readyNs, other.endNs);
    }
    // It could have started, did not, and then did just as something else ended.
    if (event.startNs - readyNs >= ReplayWindow.HANDOVER_NS) {
      long slackNs = Math.max(ReplayWindow.HANDOVER_NS, (event.startNs - readyNs) / WAIT_PER_SLACK);
      List<DeviceEvent> causes =
          ended(Math.max(readyNs, event.startNs - slackNs), event.startNs).toList();
      // A short kernel that happens to end last must not hide a collective.
      Stream.concat(
              causes.stream().limit(1), causes.stream().filter(DeviceEvent::communicates).limit(1))
          .distinct()
          .forEach(after::add);
    }
    launched++;
    stream.add(event);
    unsynchronised.put(event.stream, event);
    if (event.launch != null) {
      lastByThread.put(event.launch.thread, event);
    }
    return after;
  }

  /**
   * PyTorch starts a collective behind the calling thread's current stream. Later that stream waits
   * for it, in a call that names no event; collectives are taken to be awaited oldest first.
   */
  private void infer(DeviceEvent event, long thread, List<DeviceEvent> after) {
    if (event.communicates()) {
      Optional.ofNullable(lastKernelByThread.get(thread)).ifPresent(after::add);
      if (!computeStreams.contains(event.stream)) {
        unawaitedCollectives.add(event);
      }
      return;
    }
    lastKernelByThread.put(thread, event);
    for (int waits = Objects.requireNonNullElse(blindWaitsByThread.remove(thread), 0);
        waits > 0
            && !unawaitedCollectives.isEmpty()
            && unawaitedCollectives.getFirst().endNs <= event.startNs;
        waits--) {
      after.add(unawaitedCollectives.remove());
    }
  }

  /** Takes in a call, and returns what the host waited for in it. */
  List<DeviceEvent> during(HostCall call) {
    ProfilerFile.Sync sync = trace.syncsByCorrelation.get(call.correlation);
    var awaited = new ArrayList<DeviceEvent>();
    switch (call.kind) {
      case LAUNCH, RECORD -> recordTimesNs.put(call.correlation, call.startNs);
      case STREAM_WAIT -> {
        if (sync != null) {
          recordedEvent(sync, call)
              .ifPresent(
                  awaitedByStream.computeIfAbsent(sync.stream(), unused -> new ArrayList<>())::add);
        } else if (HostRange.find(call.operator, HostRange::startsCollective).isEmpty()) {
          blindWaitsByThread.merge(call.thread, 1, Integer::sum);
        }
      }
      case DEVICE_SYNC -> {
        awaited.addAll(unsynchronised.values());
        unsynchronised.clear();
      }
      case STREAM_SYNC ->
          (sync != null
                  ? lastLaunched(sync.stream(), call.startNs)
                  : Optional.ofNullable(lastByThread.get(call.thread)))
              .ifPresent(awaited::add);
      case EVENT_SYNC ->
          Optional.ofNullable(sync)
              .flatMap(known -> recordedEvent(known, call))
              .ifPresent(awaited::add);
    }
    if (sync == null
        && (call.kind == HostCall.Kind.STREAM_SYNC || call.kind == HostCall.Kind.EVENT_SYNC)
        && call.endNs - call.startNs > ReplayWindow.HANDOVER_NS) {
      ended(call.startNs, call.endNs).findFirst().ifPresent(awaited::add);
    }
    // The host's clock and the device's differ a little.
    awaited.removeIf(event -> event.endNs > call.endNs + ReplayWindow.HANDOVER_NS);
    return awaited;
  }

  private Optional<DeviceEvent> recordedEvent(ProfilerFile.Sync sync, HostCall call) {
    return lastLaunched(
        sync.awaitedStream(), recordTimesNs.getOrDefault(sync.awaitedRecord(), call.startNs));
  }

  private Optional<DeviceEvent> lastLaunched(long stream, long byNs) {
    List<DeviceEvent> events = launchedByStream.getOrDefault(stream, List.of());
    int count = countUpTo(events, event -> event.launchNs, byNs);
    return count == 0 ? Optional.empty() : Optional.of(events.get(count - 1));
  }

  /** What a slow launch waited for, if the device's queue was full: the event that made room. */
  List<DeviceEvent> duringLaunch(HostCall call) {
    return launched - countUpTo(byEnd, event -> event.endNs, call.startNs) < FULL_QUEUE
        ? List.of()
        : ended(call.startNs, call.endNs).limit(1).toList();
  }

  /** The last few to end between two instants, latest first, among those launched so far. */
  private Stream<DeviceEvent> ended(long afterNs, long byNs) {
    int count = countUpTo(byEnd, event -> event.endNs, byNs);
    return IntStream.rangeClosed(1, Math.min(count, LOOK_BACK))
        .mapToObj(back -> byEnd.get(count - back))
        .filter(event -> event.step >= 0 && event.endNs > afterNs);
  }

  private static int countUpTo(
      List<DeviceEvent> sorted, ToLongFunction<DeviceEvent> time, long byNs) {
    int low = 0;
    for (int high = sorted.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (time.applyAsLong(sorted.get(middle)) <= byNs) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
