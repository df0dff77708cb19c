package io.acesim.workloads.format.paragraph;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.OpListBuilder;
import io.acesim.workloads.format.OperationBudget;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.format.trace.Durations;
import io.acesim.workloads.format.trace.MissingSizes;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.format.trace.RankPrograms;
import io.acesim.workloads.format.trace.RankStep;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.keys.TimedShares;
import io.acesim.workloads.paragraph.Instruction;
import io.acesim.workloads.paragraph.Opcode;
import io.acesim.workloads.paragraph.ParaGraph;
import io.acesim.workloads.paragraph.Translator;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** ParaGraph's graphs, as text or binary: a composite one, or a file for each processor. */
public final class ParaGraphFormat implements WorkloadFormat {
  private static final Pattern TEXT =
      Pattern.compile("(?<![\\w\"'])entry_subroutine\\s*+:?\\s*+[{<]");

  private static final Key<Long> SEED =
      new Key<>(
          "seed",
          "1",
          "decides the branches that conditionals take",
          "any will do",
          field -> field.whole(0, Long.MAX_VALUE));

  private static final Key<Optional<Translator>> TRANSLATION =
      new Key<>(
          "translation",
          "none",
          "a translator's configuration, or its file, to lower collectives with",
          "collectives run as the scenario's algorithm",
          field ->
              field.node() instanceof Node.Mapping
                  ? Optional.of(new Translator(field))
                  : field.text().equals("none")
                      ? Optional.empty()
                      : Optional.of(new Translator(field.document())));

  private record Processors(
      List<Path> files, List<ParaGraph> graphs, ParaGraph named, List<String> notes) {
    /** Empty if any number of ranks may run it. */
    OptionalInt ranks() {
      if (graphs.size() > 1) {
        return OptionalInt.of(graphs.size());
      }
      return named.entry().all().noneMatch(Instruction::communicates)
          ? OptionalInt.empty()
          : OptionalInt.of(Math.max(named.processors(), RoundTrip.ranks(named).orElse(0)));
    }
  }

  @Override
  public String name() {
    return "paragraph";
  }

  @Override
  public String description() {
    return "a ParaGraph graph";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    return ParaGraph.startsLikeBinary(file)
        || (file.isText() && TEXT.matcher(file.headText()).find());
  }

  @Override
  public List<Key<?>> keys() {
    return TimedShares.keysWith(
        SEED, TRANSLATION, Durations.KEY, MissingSizes.KEY, RankFiles.ALONE);
  }

  @Override
  public OptionalInt ranks(WorkloadFile file, Field workload) {
    return open(file, workload).ranks();
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    return graph(file, workload, dimensionSizes, /* toRun= */ true);
  }

  @Override
  public Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Map<String, Object> counts = GraphCounts.of(open(file, workload).named());
    return new Survey(graph(file, workload, dimensionSizes, /* toRun= */ false), counts);
  }

  private static Processors open(WorkloadFile file, Field workload) {
    return file.once(
        Processors.class,
        () -> {
          var notes = new ArrayList<String>();
          ParaGraph named = ParaGraph.read(file, notes::add);
          List<Path> files =
              named.isComposite() ? List.of(file.path()) : RankFiles.all(file.path(), workload);
          var graphs = new ArrayList<ParaGraph>();
          for (Path path : files) {
            ParaGraph graph =
                path.equals(file.path()) ? named : ParaGraph.read(file.beside(path), notes::add);
            if (files.size() > 1 && graph.processor() != graphs.size()) {
              throw Origin.of(path)
                  .error(
                      "is named for processor %s, but its processor_id is %s."
                          .formatted(graphs.size(), graph.processor()));
            }
            graphs.add(graph);
          }
          return new Processors(files, graphs, named, notes.stream().distinct().toList());
        });
  }

  private static Graph graph(
      WorkloadFile file, Field workload, List<Integer> dimensionSizes, boolean toRun) {
    int ranks = dimensionSizes.stream().reduce(1, Math::multiplyExact);
    Processors all = open(file, workload);
    file.forget();
    requireFit(all, ranks, file);
    var notes = new ArrayList<>(all.notes());
    List<Origin> origins = all.files().stream().map(Origin::of).toList();
    Optional<Translator> translator = TRANSLATION.in(workload);
    if (RoundTrip.ranks(all.named()).isPresent()) {
      Optional<Graph> restored =
          translator.isEmpty() ? RoundTrip.restore(all.graphs(), origins, ranks) : Optional.empty();
      if (restored.isPresent()) {
        return restored.get();
      }
      notes.add(
          "This graph is not as acesim wrote it, so only ParaGraph's own fields are read: shapes, chunks and a steady state are lost.");
    }
    List<ParaGraph> graphs =
        all.named().entry().all().noneMatch(Instruction::communicates)
            ? all.graphs()
            : translator
                .map(
                    lowering ->
                        all.graphs().stream()
                            .flatMap(graph -> lowering.translate(graph).stream())
                            .toList())
                .orElse(all.graphs());
    ParaGraph first = graphs.get(0);
    boolean shared =
        graphs.size() == 1 && first.entry().all().noneMatch(ParaGraphFormat::differsByProcessor);
    if (graphs.size() == 1 && !first.isComposite() && ranks > 1) {
      first
          .entry()
          .all()
          .filter(each -> each.opcode().isMessage())
          .findFirst()
          .ifPresent(
              each -> {
                throw each.error(
                    file.origin(),
                    "needs its peer's graph. "
                        + RankFiles.missing(file.path(), each.groups().get(0).get(0)));
              });
      notes.add("This is one processor's graph, so each of the %s ranks runs it.".formatted(ranks));
    }
    var readerNotes = new ReaderNotes();
    var scopes = new HashMap<List<List<Integer>>, List<Scope>>();
    boolean tiles = shared && !first.isComposite();
    var setting =
        new GraphFlattener.Setting(
            Durations.in(workload),
            SEED.in(workload),
            each ->
                scopes.computeIfAbsent(
                    each.groups(),
                    groups ->
                        tiles
                            ? List.of(tiled(each, ranks, file))
                            : shared
                                ? OpListBuilder.scopes(groups, ranks)
                                : List.of(
                                    groups.get(0).size() == ranks
                                        ? new Scope.All()
                                        : new Scope.Listed(groups.get(0)))),
            readerNotes,
            new OperationBudget());
    List<List<RankStep>> programs =
        IntStream.range(0, shared ? 1 : ranks)
            .mapToObj(
                rank ->
                    GraphFlattener.of(
                        first.isComposite() && !shared
                            ? first.forProcessor(rank)
                            : graphs.get(rank),
                        origins.get(origins.size() > 1 ? rank : 0),
                        setting,
                        new MissingSizes(workload, toRun, readerNotes)))
            .toList();
    notes.addAll(readerNotes.notes());
    return new Graph(
        shared ? RankPrograms.everywhere(programs.get(0)) : RankPrograms.merge(programs),
        false,
        notes);
  }

  private static void requireFit(Processors all, int ranks, WorkloadFile file) {
    RankFiles.requireFit(all.files(), ranks);
    if (all.ranks().orElse(ranks) != ranks && all.named().isComposite()) {
      throw file.origin()
          .error(
              "the graph is for %s processors, but the machine has %s ranks."
                  .formatted(all.ranks().getAsInt(), ranks));
    }
    for (int rank = 0; all.graphs().size() > 1 && rank < ranks; rank++) {
      int named = all.graphs().get(rank).processors();
      if (named > ranks) {
        throw Origin.of(all.files().get(rank))
            .error(
                "names processor %s. %s"
                    .formatted(named - 1, RankFiles.missing(file.path(), ranks)));
      }
    }
  }

  /** Messages, and collectives whose groups may have their roots in different places. */
  private static boolean differsByProcessor(Instruction each) {
    return each.opcode().isMessage()
        || (each.groups().size() > 1
            && Set.of(Opcode.BROADCAST, Opcode.REDUCE, Opcode.GATHER, Opcode.SCATTER)
                .contains(each.opcode()));
  }

  private static Scope tiled(Instruction each, int ranks, WorkloadFile file) {
    return RankPrograms.tiled(each.groups().get(0), ranks)
        .orElseThrow(
            () ->
                each.error(
                    file.origin(),
                    "has a group of %s, which cannot be repeated over a machine of %s ranks."
                        .formatted(each.groups().get(0).size(), ranks)));
  }
}
