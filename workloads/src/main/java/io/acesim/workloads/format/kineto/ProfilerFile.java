package io.acesim.workloads.format.kineto;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.acesim.core.input.Field;
import io.acesim.core.input.JsonReader;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.workloads.format.OperationBudget;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.TracedCollective;
import io.acesim.workloads.graph.TracedRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of one rank's trace that bear on its device's time. The rest is streamed past. */
final class ProfilerFile {
  private static final Pattern STEP = Pattern.compile("ProfilerStep#(\\d{1,9})");
  private static final int RANK_LIMIT = 1 << 20;
  private static final long EVENT_LIMIT = 100_000_000;

  /** The memory that these take, beside a device operation's. */
  private static final double CALL_SHARE = 0.1;

  private static final double RANGE_SHARE = 0.2;

  /** A range of the host's time. */
  record Span(long startNs, long endNs) {}

  /** What a synchronising call waited for, where the profiler was asked to record that. */
  record Sync(long stream, long awaitedStream, long awaitedRecord) {}

  final Origin origin;
  final ReaderNotes readerNotes = new ReaderNotes();

  /** Each of these three is in order of start. */
  final List<DeviceEvent> events = new ArrayList<>();

  final List<HostCall> calls = new ArrayList<>();
  private final List<HostRange> ranges = new ArrayList<>();

  final SortedMap<Integer, Span> steps = new TreeMap<>();
  final Map<Long, Sync> syncsByCorrelation = new HashMap<>();

  /** Each group's ranks, as the text of a list. */
  final Map<String, String> groupsByName = new HashMap<>();

  final List<TracedRun.Gpu> gpus = new ArrayList<>();
  int rank;

  /** These are 0 if the file does not say. */
  private int worldSize;

  double multiprocessors;

  long eventCount;
  long hostCollectives;

  private final Map<String, String> names = new HashMap<>();
  private final Map<Inputs, Inputs> inputs = new HashMap<>();

  private final OperationBudget budget;

  private ProfilerFile(Origin origin, OperationBudget budget) {
    this.origin = origin;
    this.budget = budget;
  }

  static ProfilerFile read(WorkloadFile file) {
    return file.once(
        ProfilerFile.class,
        () ->
            file.read(
                in -> {
                  try (JsonParser json = JsonReader.FACTORY.createParser(in)) {
                    var trace = new ProfilerFile(file.origin(), file.budget());
                    trace.document(json);
                    trace.link();
                    return trace;
                  } catch (JsonProcessingException e) {
                    throw JsonReader.error(e, file.origin());
                  }
                }));
  }

  private void document(JsonParser json) throws IOException {
    if (json.nextToken() == JsonToken.START_ARRAY) {
      events(json);
      return;
    }
    for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
      json.nextToken();
      switch (key) {
        case "traceEvents" -> events(json);
        case "distributedInfo" -> ranks(new Field(key, JsonReader.value(json, origin)));
        case "deviceProperties" ->
            new Field(key, JsonReader.value(json, origin)).items().forEach(this::addGpu);
        default -> json.skipChildren();
      }
    }
  }

  /** As the file states it, or else as its largest group implies; 0 if neither does. */
  int worldSize() {
    return worldSize;
  }

  private void addGpu(Field device) {
    var gpu =
        new TracedRun.Gpu(
            device
                .find("name")
                .map(name -> RankStep.shortened(String.valueOf(name.node().plain())))
                .orElse(""),
            device.find("numSms").map(count -> count.integer(0, RANK_LIMIT)).orElse(0),
            device.find("totalGlobalMem").map(bytes -> bytes.whole(0, Long.MAX_VALUE)).orElse(0L));
    if (gpus.isEmpty() && gpu.units() > 0) {
      multiprocessors = gpu.units();
    }
    gpus.add(gpu);
  }

  private void ranks(Field info) {
    rank = info.find("rank").map(field -> field.integer(0, RANK_LIMIT)).orElse(0);
    worldSize = info.find("world_size").map(field -> field.integer(0, RANK_LIMIT)).orElse(0);
    for (Field group :
        info.find("pg_config")
            .filter(list -> list.node() instanceof Node.Sequence)
            .map(Field::items)
            .orElse(List.of())) {
      Optional<Field> members = group.find("ranks");
      Optional<Field> name = group.find("pg_name");
      if (members.isPresent() && name.isPresent()) {
        groupsByName.put(name.get().text(), String.valueOf(members.get().node().plain()));
      }
    }
  }

  private void events(JsonParser json) throws IOException {
    if (!json.isExpectedStartArrayToken()) {
      throw JsonReader.at(json, origin).error("traceEvents must be a list.");
    }
    while (json.nextToken() != JsonToken.END_ARRAY) {
      int line = json.currentTokenLocation().getLineNr();
      if (!json.isExpectedStartObjectToken()) {
        throw origin.atLine(line).error("an event must be an object.");
      } else if (++eventCount > EVENT_LIMIT) {
        throw origin.error("is over the limit of 100 million events.");
      }
      var fields = new EventFields(json);
      if (fields.phase.equals("X")) {
        add(fields, line);
      }
    }
  }

  /** Profilers up to 2022 had the second names. */
  private void add(EventFields event, int line) {
    switch (event.category) {
      case "kernel", "Kernel" -> addDeviceEvent(event, line).kernel = true;
      case "gpu_memcpy", "Memcpy", "gpu_memset", "Memset" -> addDeviceEvent(event, line);
      case "cuda_runtime", "Runtime", "cuda_driver" -> {
        HostCall.Kind kind = HostCall.Kind.of(event.name);
        if (kind != null) {
          budget.take(CALL_SHARE, origin);
          calls.add(
              new HostCall(
                  kind, event.thread, event.startNs, endNs(event, line), event.correlation));
        }
      }
      case "cpu_op", "Operator", "user_annotation" -> addRange(event, line);
      case "cuda_sync" -> {
        budget.take(RANGE_SHARE, origin);
        syncsByCorrelation.put(
            event.correlation, new Sync(event.stream, event.awaitedStream, event.awaitedRecord));
      }
      // These draw work a second time.
      case "gpu_user_annotation", "cuda_profiler_range" -> {}
      default -> {
        if (event.stream >= 0 && event.correlation >= 0) {
          addDeviceEvent(event, line).kernel = true;
          readerNotes.count(
              "Device events of an unknown category are taken as kernels",
              '"' + RankStep.shortened(event.category) + '"');
        }
      }
    }
  }

  private DeviceEvent addDeviceEvent(EventFields fields, int line) {
    budget.take(1, origin);
    var event = new DeviceEvent();
    event.name = names.computeIfAbsent(fields.name, same -> same);
    event.line = line;
    event.device = fields.device >= 0 ? fields.device : fields.process;
    event.stream = fields.stream >= 0 ? fields.stream : fields.thread;
    event.startNs = fields.startNs;
    event.endNs = endNs(fields, line);
    event.correlation = fields.correlation;
    event.blocks = fields.blocks;
    event.bytes = fields.bytes;
    event.collectiveArgs = fields.collective;
    if (multiprocessors == 0 && fields.blocksPerSm >= 1 && fields.blocks < Integer.MAX_VALUE) {
      multiprocessors = Math.rint(fields.blocks / fields.blocksPerSm);
    }
    events.add(event);
    return event;
  }

  private void addRange(EventFields event, int line) {
    Matcher step = STEP.matcher(event.name);
    if (step.matches()) {
      steps.put(Integer.valueOf(step.group(1)), new Span(event.startNs, endNs(event, line)));
      return;
    }
    hostCollectives += event.name.startsWith("gloo:") || event.name.startsWith("mpi:") ? 1 : 0;
    var range =
        new HostRange(
            names.computeIfAbsent(event.name, same -> same),
            event.thread,
            event.startNs,
            endNs(event, line),
            inputs.computeIfAbsent(Inputs.of(event), same -> same),
            event.collective);
    if (range.startsCollective() || !event.shapes.isEmpty()) {
      budget.take(RANGE_SHARE, origin);
      ranges.add(range);
    }
  }

  private long endNs(EventFields event, int line) {
    if (event.startNs == EventFields.NO_TIME || event.durationNs < 0) {
      throw origin
          .atLine(line)
          .error(
              "event \"%s\" needs a \"ts\" and a \"dur\" in microseconds, the second not negative."
                  .formatted(RankStep.shortened(event.name)));
    }
    return event.startNs + event.durationNs;
  }

  /** Joins each device event to the call that launched it, and that to its operator. */
  private void link() {
    names.clear();
    inputs.clear();
    events.sort(Comparator.comparingLong(event -> event.startNs));
    calls.sort(Comparator.comparingLong(call -> call.startNs));
    ranges.sort(
        Comparator.comparingLong((HostRange range) -> range.startNs)
            .thenComparingLong(range -> -range.endNs));
    HostRange.nest(ranges, calls);

    var launches = new HashMap<Long, HostCall>();
    calls.stream()
        .filter(call -> call.kind == HostCall.Kind.LAUNCH && call.correlation >= 0)
        .forEach(call -> launches.putIfAbsent(call.correlation, call));
    calls.removeIf(call -> call.kind == HostCall.Kind.LAUNCH);
    for (DeviceEvent event : events) {
      event.launch = launches.get(event.correlation);
      if (event.kernel && event.launch != null && event.launch.operator != null) {
        event.launch.operator.kernels++;
      }
    }
    List<DeviceEvent> nccl = events.stream().filter(DeviceEvent::isNccl).toList();
    findBatches(nccl);
    ranges.clear();
    if (worldSize == 0) {
      worldSize =
          (int)
              nccl.stream()
                  .flatMap(event -> event.calls().stream())
                  .mapToLong(args -> Math.min(RANK_LIMIT, args.groupSize))
                  .reduce(0, Math::max);
    }
  }

  /**
   * Coalesced calls, such as those of {@code batch_isend_irecv}, return without launching. The
   * thread's next NCCL kernel, which says nothing of them, runs them all.
   */
  private void findBatches(List<DeviceEvent> nccl) {
    List<HostRange> asked =
        ranges.stream()
            .filter(range -> range.collectiveArgs != null && range.startsCollective())
            .toList();
    var queuedByThread = new HashMap<Long, List<HostRange>>();
    int next = 0;
    for (DeviceEvent event :
        nccl.stream()
            .filter(each -> each.launch != null)
            .sorted(Comparator.comparingLong(each -> requireNonNull(each.launch).startNs))
            .toList()) {
      HostCall launch = requireNonNull(event.launch);
      for (; next < asked.size() && asked.get(next).startNs <= launch.startNs; next++) {
        queuedByThread
            .computeIfAbsent(asked.get(next).thread, unused -> new ArrayList<>())
            .add(asked.get(next));
      }
      List<CollectiveArgs> queued =
          requireNonNullElse(queuedByThread.remove(launch.thread), List.<HostRange>of()).stream()
              .filter(range -> range.endNs < launch.startNs)
              .map(range -> requireNonNull(range.collectiveArgs))
              .filter(args -> args.groupSize != 1 && !args.name.isEmpty())
              .toList();
      boolean named =
          event.calls().stream()
              .anyMatch(
                  args -> args.isTransfer() || TracedCollective.within(args.name).isPresent());
      if (!named
          && (queued.stream().allMatch(CollectiveArgs::isTransfer)
              || queued.stream().map(args -> List.of(args.name, args.groupName)).distinct().count()
                  == 1)) {
        event.batch = queued;
      }
    }
  }
}
