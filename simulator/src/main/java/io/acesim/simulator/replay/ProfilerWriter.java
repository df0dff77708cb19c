package io.acesim.simulator.replay;

import io.acesim.core.InputException;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Documents;
import io.acesim.core.output.Content;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.placement.Group;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.replay.RunTimeline.Event;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.RunObserver;
import io.acesim.workloads.graph.Work;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes an unfolded run as PyTorch's profiler would have recorded it, with shapes and
 * synchronisation events, under a host that is always ahead of the device.
 */
public final class ProfilerWriter implements RunObserver {
  /** Events are held until the run ends. */
  private static final long EVENT_LIMIT = 2_000_000;

  /** The host's time for one launch: its waits, its operator, the launch and an event's record. */
  private static final long SLOT_NS = 4;

  private final Context context;
  private final List<RunTimeline> ranks = new ArrayList<>();
  private final List<Chip> chips = new ArrayList<>();
  private long events;

  public ProfilerWriter(Context context) {
    this.context = context;
  }

  @Override
  public boolean restarts() {
    return true;
  }

  @Override
  public void started(View run) {
    ranks.clear();
    chips.clear();
    events = 0;
    if (run.placement().ranks() != run.placement().machine().ranks()) {
      throw new IllegalStateException("a folded run has no timeline for each rank");
    }
    for (int rank = 0; rank < run.placement().ranks(); rank++) {
      ranks.add(new RunTimeline(rank, run.steps(), run.placement()));
      // A trace names the chip, and not the clock that its governor chose.
      Chip governed = run.placement().chip(rank);
      chips.add(governed.ungoverned());
    }
  }

  @Override
  public void finished(KernelLaunch kernel, long nowPs, double soloPs) {
    count(1);
    ranks.get(kernel.rank()).add(kernel, nowPs);
  }

  @Override
  public void finished(CollectiveLaunch collective, long nowPs, double soloPs) {
    count(collective.team().members().size());
    collective.team().members().forEach(member -> ranks.get(member.rank()).add(collective, nowPs));
  }

  /** After the run, each rank's file by its name. */
  public Map<String, Content> files() {
    var files = new LinkedHashMap<String, Content>();
    for (int each = 0; each < ranks.size(); each++) {
      int rank = each;
      files.put(fileName(rank), Content.text(out -> write(rank, out)));
    }
    return files;
  }

  public static String fileName(int rank) {
    return "rank" + rank + ".json";
  }

  private void count(int more) {
    events += more;
    if (events > EVENT_LIMIT) {
      throw new InputException(
          "the run is over the limit of 2 million kernels for a trace, on all ranks together. Take fewer ranks, layers or micro-batches.");
    }
  }

  private void write(int rank, Writer out) throws IOException {
    Chip chip = chips.get(rank);
    List<Event> launches = ranks.get(rank).events();
    long hostNs = SLOT_NS * launches.size();
    out.write("{\"distributedInfo\": ");
    out.write(
        Documents.jsonLine(
            Documents.map("backend", "nccl", "rank", rank, "world_size", ranks.size())));
    out.write(",\n\"deviceProperties\": ");
    out.write(Documents.jsonLine(List.of(RecordingChip.properties(chip, context))));
    out.write(",\n\"traceEvents\": [\n");
    out.write(event("user_annotation", "ProfilerStep#1", 0, hostNs, Map.of()));
    long waits = 0;
    for (int place = 0; place < launches.size(); place++) {
      Event launch = launches.get(place);
      long atNs = SLOT_NS * place;
      for (Event other : launch.after()) {
        if (other.stream() != launch.stream()) {
          long id = 2L * launches.size() + waits++;
          next(out, "cuda_runtime", "cudaStreamWaitEvent", atNs, 0, Map.of("correlation", id));
          next(
              out,
              "cuda_sync",
              "Stream Wait Event",
              atNs,
              0,
              Documents.map(
                  "correlation",
                  id,
                  "stream",
                  launch.stream(),
                  "wait_on_stream",
                  other.stream(),
                  "wait_on_cuda_event_record_corr_id",
                  2L * other.number() + 1));
        }
      }
      ProfiledOperator operator = operator(rank, launch, chip);
      if (!operator.name().isEmpty()) {
        next(out, "cpu_op", operator.name(), atNs + 1, 1, operator.args());
      }
      next(
          out,
          "cuda_runtime",
          "cudaLaunchKernel",
          atNs + 1,
          1,
          Map.of("correlation", 2L * launch.number()));
      next(
          out,
          "cuda_runtime",
          "cudaEventRecord",
          atNs + 3,
          0,
          Map.of("correlation", 2L * launch.number() + 1));
      long startNs = (launch.startPs() + 500) / 1000;
      next(
          out,
          "kernel",
          operator.kernel(),
          hostNs + startNs,
          (launch.endPs() + 500) / 1000 - startNs,
          Documents.map(
              "device",
              0,
              "stream",
              launch.stream(),
              "correlation",
              2L * launch.number(),
              "grid",
              List.of(operator.blocks(), 1, 1),
              "Operation",
              launch.step().name()));
    }
    out.write("\n]}\n");
  }

  private ProfiledOperator operator(int rank, Event launch, Chip chip) {
    if (launch.collective().isEmpty()) {
      return ProfiledOperator.of(
          (Work.Compute) launch.step().work(), launch.step().chunks() == 1, chip.compute().units());
    }
    CollectiveLaunch collective = launch.collective().get();
    Team.Member member = ranks.get(rank).seat(collective);
    return ProfiledOperator.of(
        collective,
        member.seat(),
        member.execution(Group.Use.of(launch.step())).design(chip).heldUnits().count());
  }

  private static void next(
      Writer out, String category, String name, long atNs, long durationNs, Map<String, ?> args)
      throws IOException {
    out.write(",\n" + event(category, name, atNs, durationNs, args));
  }

  private static String event(
      String category, String name, long atNs, long durationNs, Map<String, ?> args) {
    boolean onDevice = args.containsKey("stream");
    return "{\"ph\": \"X\", \"cat\": \"%s\", \"name\": \"%s\", \"pid\": %s, \"tid\": %s, \"ts\": %s, \"dur\": %s, \"args\": %s}"
        .formatted(
            category,
            name,
            onDevice ? 0 : 1,
            onDevice ? args.get("stream") : 0,
            BigDecimal.valueOf(atNs, 3).toPlainString(),
            BigDecimal.valueOf(durationNs, 3).toPlainString(),
            Documents.jsonLine(args));
  }
}
