package io.acesim.workloads.format.kineto;

import io.acesim.core.Time;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.ReaderNotes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The part of a trace that is replayed.
 *
 * @param events in order of launch, which is also each stream's order
 * @param calls the synchronising calls made meanwhile
 * @param hostEndNs how long the host must be followed
 */
record ReplayWindow(
    List<DeviceEvent> events, List<HostCall> calls, long startNs, long hostEndNs, long endNs) {
  /** The most that a GPU takes between queued kernels, or to pass an event between streams. */
  static final long HANDOVER_NS = 20_000;

  static final Key<Optional<Field>> STEP =
      optional("step", "all", "the number of the one ProfilerStep to replay", "the whole trace");
  static final Key<Optional<Field>> DEVICE =
      optional(
          "device", "busiest", "the GPU to replay, in a trace of several", "a rank has one GPU");

  private static Key<Optional<Field>> optional(
      String name, String fallback, String meaning, String source) {
    return new Key<>(
        name,
        fallback,
        meaning,
        source,
        field -> Optional.of(field).filter(given -> !given.text().equals(fallback)));
  }

  static ReplayWindow of(ProfilerFile trace, Field workload, ReaderNotes readerNotes) {
    List<DeviceEvent> all = onOneDevice(trace, workload, readerNotes);
    dateLaunches(all, readerNotes);
    all.sort(Comparator.comparingLong(event -> event.launchNs));
    Optional<Field> chosen = STEP.in(workload);
    ReplayWindow window =
        chosen.isPresent()
            ? step(trace, all, chosen.get())
            : between(trace, all, firstStartNs(all), all.get(all.size() - 1).launchNs);
    if (window.durationNs() > Time.LIMIT_PS / 1000) {
      throw trace.origin.error("spans over the limit of 26 days. Are its times on one clock?");
    }
    return window;
  }

  long durationNs() {
    return endNs - startNs;
  }

  /** A step starts when the host has reached it and the device has done with the steps before. */
  private static ReplayWindow step(ProfilerFile trace, List<DeviceEvent> all, Field field) {
    ProfilerFile.Span span = trace.steps.get(field.integer(0, Integer.MAX_VALUE));
    if (span == null) {
      throw field.error(
          trace.origin
              + (trace.steps.isEmpty()
                  ? " has no ProfilerStep marks."
                  : " has steps %s to %s only."
                      .formatted(trace.steps.firstKey(), trace.steps.lastKey())));
    }
    List<DeviceEvent> own =
        all.stream()
            .filter(event -> event.launchNs >= span.startNs() && event.launchNs < span.endNs())
            .toList();
    if (own.isEmpty()) {
      throw field.error("that step launches nothing on the device.");
    }
    long drainedNs =
        all.stream()
            .filter(event -> event.launchNs < span.startNs())
            .mapToLong(event -> event.endNs)
            .reduce(span.startNs(), Math::max);
    return between(trace, own, Math.min(drainedNs, firstStartNs(own)), span.endNs());
  }

  private static ReplayWindow between(
      ProfilerFile trace, List<DeviceEvent> events, long startNs, long hostEndNs) {
    long firstNs = events.get(0).launchNs;
    return new ReplayWindow(
        events,
        trace.calls.stream()
            .filter(call -> call.endNs >= firstNs && call.endNs <= hostEndNs)
            .toList(),
        startNs,
        hostEndNs,
        events.stream().mapToLong(event -> event.endNs).reduce(hostEndNs, Math::max));
  }

  private static long firstStartNs(List<DeviceEvent> events) {
    return events.stream().mapToLong(event -> event.startNs).min().orElseThrow();
  }

  private static List<DeviceEvent> onOneDevice(
      ProfilerFile trace, Field workload, ReaderNotes readerNotes) {
    Map<Long, Long> counts =
        trace.events.stream()
            .collect(
                Collectors.groupingBy(event -> event.device, TreeMap::new, Collectors.counting()));
    Optional<Field> chosen = DEVICE.in(workload);
    long device =
        chosen
            .map(field -> field.whole(0, Long.MAX_VALUE))
            .orElseGet(
                () -> Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey());
    if (!counts.containsKey(device)) {
      throw chosen
          .orElseThrow()
          .error("the trace has work on devices " + counts.keySet() + " only.");
    }
    trace.events.stream()
        .filter(event -> event.device != device)
        .forEach(
            event ->
                readerNotes.count(
                    "Only device "
                        + device
                        + " is replayed (workload.device); operations are left out on",
                    "device " + event.device));
    return trace.events.stream()
        .filter(event -> event.device == device)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Makes each stream's launches and events follow one another, whatever the clocks say. */
  private static void dateLaunches(List<DeviceEvent> byStart, ReaderNotes readerNotes) {
    var neighbours = new HashMap<Long, DeviceEvent>();
    var running = new PriorityQueue<DeviceEvent>(Comparator.comparingLong(event -> event.endNs));
    DeviceEvent lastEnded = null;
    for (DeviceEvent event : byStart) {
      while (!running.isEmpty() && running.element().endNs <= event.startNs) {
        lastEnded = running.remove();
      }
      DeviceEvent previous = neighbours.put(event.stream, event);
      if (event.launch != null) {
        event.launchNs = Math.min(event.launch.startNs, event.startNs);
      } else {
        readerNotes.count(
            "Operations have no recorded launch, so the gaps before them are taken to be the host's",
            "stream " + event.stream);
        // What starts just as something ends was launched already, and waiting.
        event.launchNs =
            previous != null && event.startNs - previous.endNs <= HANDOVER_NS
                ? previous.launchNs
                : event.startNs;
        if (lastEnded != null && event.startNs - lastEnded.endNs <= HANDOVER_NS) {
          event.launchNs =
              Math.max(lastEnded.launchNs, previous == null ? Long.MIN_VALUE : previous.launchNs);
        }
      }
      // With programmatic launch, a kernel's prologue overlaps the kernel before it.
      if (previous != null && previous.endNs > event.startNs) {
        event.startNs = previous.endNs;
        event.endNs = Math.max(event.endNs, event.startNs);
      }
      running.add(event);
    }
    neighbours.clear();
    for (int i = byStart.size() - 1; i >= 0; i--) {
      DeviceEvent event = byStart.get(i);
      DeviceEvent next = neighbours.put(event.stream, event);
      event.launchNs = next == null ? event.launchNs : Math.min(event.launchNs, next.launchNs);
    }
  }
}
