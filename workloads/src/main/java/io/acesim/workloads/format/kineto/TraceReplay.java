package io.acesim.workloads.format.kineto;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Units;
import io.acesim.core.input.Origin;
import io.acesim.workloads.format.trace.KernelNames;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.graph.Work.Delay.Cause;
import io.acesim.workloads.keys.TimedShares;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one rank's program. The host is one chain of delays, less the time it spent waiting for the
 * device. An event follows its launch and what it waited for; the gap that was left after the later
 * of the two is kept there, so the recorded durations would give back the recorded times.
 */
final class TraceReplay {
  /** A call that starts or ends a wait, or a launch, at the time that the host's chain meets it. */
  private record Moment(long atNs, @Nullable HostCall call, @Nullable DeviceEvent event) {}

  private final ProfilerFile trace;
  private final ReplayWindow window;
  private final boolean hostGaps;
  private final RankTimes times;
  private final SoloKernels kernels;
  private final StreamDependencies waits;
  private final List<RankStep> steps = new ArrayList<>();
  private final Map<String, String> shortNames = new HashMap<>();
  private List<Integer> host = List.of();
  private long hostNs;

  private long unexplainedNs;
  private int launched;

  TraceReplay(
      ProfilerFile trace,
      ReplayWindow window,
      Communication communication,
      TimedShares timed,
      boolean hostGaps) {
    this.hostGaps = hostGaps;
    this.trace = trace;
    this.window = window;
    times = new RankTimes(window.durationNs());
    int number = 0;
    for (DeviceEvent event : window.events()) {
      event.communication = communication.of(event, ++number, trace.origin);
    }
    times.occupiedNs =
        RankTimes.coveredNs(
            window.events().stream().mapToLong(event -> event.startNs),
            window.events().stream().mapToLong(event -> event.endNs));
    kernels = new SoloKernels(window.events(), trace.multiprocessors, timed);
    waits = new StreamDependencies(trace, window.events());
    hostNs = window.startNs();
  }

  List<RankStep> steps() {
    List<Moment> moments =
        Stream.of(
                window.calls().stream().map(call -> new Moment(call.endNs, call, null)),
                window.events().stream().map(event -> new Moment(event.launchNs, null, event)),
                window.events().stream()
                    .filter(TraceReplay::mayBlockHost)
                    .map(
                        event ->
                            new Moment(requireNonNull(event.launch).endNs, event.launch, event)))
            .flatMap(same -> same)
            .sorted(Comparator.comparingLong(Moment::atNs))
            .toList();
    for (int i = 0; i < moments.size(); i++) {
      HostCall call = moments.get(i).call();
      DeviceEvent event = moments.get(i).event();
      if (call != null) {
        await(
            call,
            event == null
                ? waits.during(call)
                : isAwaitedCopy(event) ? List.of(event) : waits.duringLaunch(call));
      } else {
        launch(
            requireNonNull(event),
            i + 1 < moments.size() ? moments.get(i + 1).atNs() : Long.MAX_VALUE);
      }
    }
    advanceHost(window.hostEndNs());
    return steps;
  }

  /** Complete once the steps have been made. */
  RankTimes times() {
    return times;
  }

  /** What a user should know before trusting the replay. */
  List<String> notes() {
    var notes = new ArrayList<String>();
    if (kernels.removedNs() >= 1000) {
      notes.add(
          "%s of contention was taken out of kernels that were recorded beside collectives or each other."
              .formatted(Units.formatSeconds(kernels.removedNs() / 1e9)));
    }
    if (!waits.recorded()
        && window.events().stream()
            .anyMatch(event -> event.stream != window.events().get(0).stream)) {
      notes.add(
          "Waits between streams are inferred from the host's calls and from timing. Profile with enable_cuda_sync_events to record them.");
    }
    if (unexplainedNs > window.durationNs() / 100) {
      notes.add(
          "Launched operations waited %s in all for nothing that the trace shows. Those waits are kept as they were."
              .formatted(Units.formatSeconds(unexplainedNs / 1e9)));
    }
    return notes;
  }

  private static boolean mayBlockHost(DeviceEvent event) {
    return isAwaitedCopy(event) || (event.launch != null && isSlow(event.launch));
  }

  /**
   * A copy to the host, or from pageable memory, ends within its call because that waits for it.
   */
  private static boolean isAwaitedCopy(DeviceEvent event) {
    HostCall call = event.launch;
    return !event.kernel
        && call != null
        && (event.name.contains("DtoH") || (event.name.contains("Pageable") && isSlow(call)))
        && event.endNs <= call.endNs;
  }

  private static boolean isSlow(HostCall call) {
    return call.endNs - call.startNs > ReplayWindow.HANDOVER_NS;
  }

  private void await(HostCall call, List<DeviceEvent> awaited) {
    if (awaited.isEmpty()) {
      return;
    }
    advanceHost(call.startNs);
    var after = new ArrayList<>(host);
    for (DeviceEvent event : awaited) {
      after.add(event.step);
      hostNs = Math.max(hostNs, Math.min(event.endNs, call.endNs));
    }
    host = List.of(hostDelay("synchronise#", Math.max(0, call.endNs - hostNs), after));
    hostNs = Math.max(hostNs, call.endNs);
  }

  private void launch(DeviceEvent event, long nextMomentNs) {
    List<DeviceEvent> awaited = waits.before(event);
    var after = new ArrayList<Integer>(awaited.size() + 2);
    DeviceEvent last = null;
    for (DeviceEvent other : awaited) {
      after.add(other.step);
      last = last == null || other.endNs > last.endNs ? other : last;
    }
    long launchNs = Math.max(hostNs, event.launchNs);
    boolean queued = last != null && last.endNs >= launchNs;
    long gapNs = event.startNs - (last != null && queued ? last.endNs : launchNs);
    boolean brief = gapNs <= 2 * ReplayWindow.HANDOVER_NS;
    unexplainedNs += brief ? 0 : gapNs;
    // Where it changes nothing, a gap is folded into a step that is there anyway.
    boolean inHostsGap = !queued && brief && event.startNs <= nextMomentNs;
    advanceHost(inHostsGap ? event.startNs : launchNs);
    after.addAll(host);
    if (gapNs > 0 && last != null && queued) {
      if (brief && last.stream == event.stream && !last.communicates()) {
        RankStep before = steps.get(last.step);
        steps.set(
            last.step,
            new RankStep(
                before.id(), before.action(), before.after(), 1000 * gapNs, before.origin()));
      } else {
        after.add(delay("gap#", gapNs, Cause.OTHER, List.of(last.step)));
      }
    } else if (gapNs > 0 && !inHostsGap) {
      after.add(delay("launch#", gapNs, brief ? Cause.HOST : Cause.OTHER, host));
    }
    String id =
        shortNames.computeIfAbsent(
                event.name, event.communicates() ? KernelNames::function : RankStep::shortened)
            + "#"
            + ++launched;
    if (event.communicates()) {
      communicate(event, id, after);
    } else {
      times.addBusy(event.startNs, event.endNs);
      steps.add(new RankStep(id, new RankStep.Local(kernels.work(event)), after, 0, trace.origin));
    }
    event.step = steps.size() - 1;
  }

  /** The transfers of a batch run side by side, and its kernel ends with the last. */
  private void communicate(DeviceEvent event, String id, List<Integer> after) {
    Origin origin = trace.origin.atLine(event.line);
    boolean batch = event.communication.size() > 1;
    var parts = new ArrayList<Integer>();
    for (Communication.Part part : event.communication) {
      if (part.channel() != null) {
        times.addTurn(part.channel(), new RankTimes.Turn(steps.size(), event.startNs, event.endNs));
      } else if (event.launch == null && event.isNccl()) {
        times.launchedEarlier++;
      }
      parts.add(steps.size());
      steps.add(
          new RankStep(
              batch ? id + "." + parts.size() + "p" : id, part.action(), after, 0, origin));
    }
    if (batch) {
      steps.add(new RankStep(id, RankStep.GATE, parts, 0, origin));
    }
  }

  private void advanceHost(long toNs) {
    if (toNs > hostNs) {
      host = List.of(hostDelay("host#", toNs - hostNs, host));
      hostNs = toNs;
    }
  }

  private int hostDelay(String name, long durationNs, List<Integer> after) {
    times.hostNs += hostGaps ? durationNs : 0;
    return delay(name, durationNs, Cause.HOST, after);
  }

  /** Its id ends in a letter, as no event's does. */
  private int delay(String name, long durationNs, Cause cause, List<Integer> after) {
    steps.add(
        new RankStep(
            name + steps.size() + "h",
            new RankStep.Local(
                new Work.Delay(hostGaps || cause != Cause.HOST ? 1000 * durationNs : 0, cause)),
            after,
            0,
            trace.origin));
    return steps.size() - 1;
  }
}
