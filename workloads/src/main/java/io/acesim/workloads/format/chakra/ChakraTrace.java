package io.acesim.workloads.format.chakra;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.Annotations;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.format.trace.AnnotatedOps;
import io.acesim.workloads.format.trace.Durations;
import io.acesim.workloads.format.trace.Memberships;
import io.acesim.workloads.format.trace.MissingSizes;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.format.trace.RankPrograms;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.format.trace.ReplayKeys;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.GraphCheck;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.TracedRun;
import io.acesim.workloads.graph.Work;
import io.acesim.workloads.keys.TimedShares;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Chakra execution traces: a file for each rank, or one whose program every rank runs. */
public final class ChakraTrace implements WorkloadFormat {
  private static final Pattern JSON_FORM =
      Pattern.compile(
          "\\A\\s*+\\{\\s*+(\"workload_graph\"|\"schema\"\\s*+:\\s*+\"1\\.\\d++\\.\\d)");

  private static final Key<Integer> ELEMENT_BYTES =
      Key.count(
          "element_bytes",
          1,
          16,
          "multiplies every size, for a trace that counts elements",
          "Chakra's sizes are bytes");

  private record Ranks(List<Path> files, List<TraceFile> traces, ProcessGroups groups) {}

  @Override
  public String name() {
    return "chakra";
  }

  @Override
  public String description() {
    return "a Chakra execution trace";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    return file.isText()
        ? JSON_FORM.matcher(file.headText()).find()
        : TraceFile.startsLikeOne(file.head());
  }

  @Override
  public List<Key<?>> keys() {
    return TimedShares.keysWith(
        ProcessGroups.FILE,
        RankFiles.ALONE,
        MissingSizes.KEY,
        Durations.KEY,
        ReplayKeys.RECORDED_ON,
        ReplayKeys.HOST_GAPS,
        ELEMENT_BYTES);
  }

  @Override
  public OptionalInt ranks(WorkloadFile file, Field workload) {
    Ranks all = open(file, workload);
    return all.files().size() > 1 ? OptionalInt.of(all.files().size()) : all.groups().worldSize();
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Graph graph = graph(file, workload, dimensionSizes, /* toRun= */ true);
    if (graph.ops().stream()
        .allMatch(op -> op.work() instanceof Work.Delay && !op.work().isTimedCommunication())) {
      throw file.origin()
          .error(
              "has no device work: it holds %s nodes, all of the host or metadata. Link it with a device trace first."
                  .formatted(TraceFile.read(file).nodes.size()));
    }
    return graph;
  }

  @Override
  public Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    return new Survey(
        graph(file, workload, dimensionSizes, /* toRun= */ false), TraceFile.read(file).counts());
  }

  private static Ranks open(WorkloadFile file, Field workload) {
    if (file.isText()) {
      throw file.origin()
          .error(
              "is an execution trace in JSON. Chakra's converter makes the .et files that acesim reads.");
    }
    return file.once(
        Ranks.class,
        () -> {
          List<Path> files = RankFiles.all(file.path(), workload);
          List<TraceFile> traces =
              files.stream().map(path -> TraceFile.read(file.beside(path))).toList();
          return new Ranks(files, traces, new ProcessGroups(files, traces, workload));
        });
  }

  private static Graph graph(
      WorkloadFile file, Field workload, List<Integer> dimensionSizes, boolean toRun) {
    Ranks all = open(file, workload);
    var readerNotes = new ReaderNotes();
    var setting =
        new NodeSteps.Setting(
            all.files(),
            dimensionSizes,
            all.groups(),
            Durations.in(workload),
            ELEMENT_BYTES.in(workload),
            ReplayKeys.HOST_GAPS.in(workload),
            readerNotes);
    RankFiles.requireFit(all.files(), setting.ranks());
    var notes = new ArrayList<String>();
    if (all.traces().get(0).nodes.stream().anyMatch(node -> !node.annotation.isEmpty())) {
      Optional<List<Op>> restored =
          all.files().size() == setting.ranks() && setting.elementBytes() == 1
              ? restore(all.traces())
              : Optional.empty();
      if (restored.isPresent()) {
        return new Graph(restored.get(), all.traces().get(0).steadyState, List.of());
      }
      notes.add(
          "This trace is not as acesim wrote it, so only Chakra's own fields are read: shapes, chunks and a steady state are lost.");
    }
    var programs = new ArrayList<List<RankStep>>();
    for (TraceFile trace : all.traces()) {
      programs.add(
          new NodeSteps(
                  trace, programs.size(), setting, new MissingSizes(workload, toRun, readerNotes))
              .steps());
    }
    notes.addAll(cautions(all, setting));
    notes.addAll(readerNotes.notes());
    return new Graph(
            programs.size() == 1
                ? RankPrograms.everywhere(programs.get(0))
                : RankPrograms.merge(programs),
            false,
            notes)
        .recordedAs(
            new TracedRun(
                ReplayKeys.RECORDED_ON.in(workload),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                file.origin()));
  }

  private static List<String> cautions(Ranks all, NodeSteps.Setting setting) {
    var notes = new ArrayList<String>();
    TraceFile first = all.traces().get(0);
    if (all.files().size() == 1 && setting.ranks() > 1) {
      notes.add(
          "This is one rank's trace, so each of the %s ranks runs it.".formatted(setting.ranks()));
    }
    if (first.schema.equals("symbolic_tensor_network") && setting.elementBytes() == 1) {
      notes.add(
          "This trace's generator may count elements rather than bytes. Sizes are taken as bytes, as ASTRA-sim takes them; workload.element_bytes scales them.");
    }
    Set<Long> onDevice =
        first.nodes.stream()
            .filter(node -> !node.onHost && node.type != TraceNode.METADATA)
            .map(node -> node.id)
            .collect(Collectors.toSet());
    if (first.nodes.stream()
            .anyMatch(node -> node.type == TraceNode.COLLECTIVE && !node.onHost && node.thread >= 0)
        && first.nodes.stream()
            .flatMapToLong(node -> Arrays.stream(node.dataDeps))
            .noneMatch(onDevice::contains)) {
      notes.add(
          "No node waits for a device node, so collectives start when the host launches them and hold nothing up. That overstates overlap; a profiler trace keeps the order.");
    }
    return notes;
  }

  /** The graph that our writer was given, unless the files have changed since. */
  private static Optional<List<Op>> restore(List<TraceFile> traces) {
    var annotations = new Annotations();
    var annotated = new AnnotatedOps();
    var writer = new NodeMaker(new Memberships(traces.size()));
    for (int rank = 0; rank < traces.size(); rank++) {
      TraceFile trace = traces.get(rank);
      var names = new HashMap<Long, String>();
      trace.nodes.forEach(node -> names.put(node.id, node.name));
      for (TraceNode node : trace.nodes) {
        if (node.annotation.isEmpty()
            || node.controlDeps.length > 0
            || !Arrays.stream(node.dataDeps).allMatch(names::containsKey)) {
          return Optional.empty();
        }
        Op op = annotations.parse(node.annotation, trace.origin);
        GraphCheck.requireScope(op, traces.size());
        if (op.work() instanceof Work.Loop
            || !op.scope().includes(rank)
            || !writer.node(op, rank).worksLike(node)
            || !annotated.add(
                node.id,
                node.name,
                op,
                Arrays.stream(node.dataDeps).mapToObj(names::get).toList())) {
          return Optional.empty();
        }
      }
    }
    return annotated.isWhole(traces.size()) ? Optional.of(annotated.ops()) : Optional.empty();
  }
}
