package io.acesim.workloads;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Heap;
import io.acesim.core.input.Node;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.format.AstraText;
import io.acesim.workloads.format.GraphYaml;
import io.acesim.workloads.format.ScaleSimTable;
import io.acesim.workloads.format.UnknownContent;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.format.WorkloadWriter;
import io.acesim.workloads.format.chakra.ChakraTrace;
import io.acesim.workloads.format.chakra.ChakraWriter;
import io.acesim.workloads.format.hlo.HloProfile;
import io.acesim.workloads.format.hlo.HloText;
import io.acesim.workloads.format.kineto.KinetoTrace;
import io.acesim.workloads.format.paragraph.ParaGraphFormat;
import io.acesim.workloads.format.paragraph.ParaGraphWriter;
import io.acesim.workloads.format.trace.RankFiles;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.GraphCheck;
import io.acesim.workloads.keys.TimedShares;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.model.Dlrm;
import io.acesim.workloads.model.Gnmt;
import io.acesim.workloads.model.Inception3;
import io.acesim.workloads.model.Model;
import io.acesim.workloads.model.ResNet;
import io.acesim.workloads.model.ResNet50Table;
import io.acesim.workloads.model.TransformerBase;
import io.acesim.workloads.model.Vgg19;
import io.acesim.workloads.spmd.ProgramYaml;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.transformer.HuggingFaceConfig;
import io.acesim.workloads.transformer.Transformer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads the {@code workload} of a scenario. Safe to call from many threads. */
public final class Workloads {
  public static final List<Model> MODELS =
      Stream.concat(
              Stream.of(
                  ResNet.DEPTH_50,
                  new ResNet50Table(),
                  ResNet.DEPTH_101,
                  new Vgg19(),
                  new Inception3(),
                  new TransformerBase(),
                  new Gnmt(),
                  new Dlrm()),
              Transformer.BUNDLED.stream())
          .toList();

  /** The first that recognises a file reads it, so those with the loosest test come last. */
  public static final List<WorkloadFormat> FORMATS =
      List.of(
          // These know a file by a mark of their own.
          new HloProfile(),
          new HloText(),
          new ChakraTrace(),
          new ParaGraphFormat(),
          new KinetoTrace(),
          new ScaleSimTable(),
          new AstraText(),
          new HuggingFaceConfig(),
          // This takes any text with one of its keys.
          new GraphYaml());

  private static final List<WorkloadWriter> WRITERS =
      List.of(new GraphYaml(), new ChakraWriter(), new ParaGraphWriter());

  /** A workload has exactly one of these. */
  public static final List<Key<?>> KIND_KEYS =
      List.of(
          new Key<>("model", "", "a bundled model", "", Types.choice(models().keySet())),
          new Key<>(
              "file", "", "a graph, trace, layer table or model configuration", "", Types.FILE),
          new Key<>("ops", "", "a list of operations", "", Field::items),
          new Key<>("program", "", "a program of tensors and layouts", "", Field::mapping));

  private static final List<String> KINDS = KIND_KEYS.stream().map(Key::name).toList();

  /**
   * One kind of workload, found but not yet built.
   *
   * @param naming the setting that chose it, if one did
   * @param builder makes it from the sizes of the fabric's dimensions
   */
  private record Source(
      List<Setting> naming, List<Key<?>> keys, Function<List<Integer>, Workload> builder) {}

  private Workloads() {}

  /**
   * Builds and checks the graph.
   *
   * @param dimensionSizes the fabric's, innermost first; their product is the number of ranks
   * @throws io.acesim.core.InputException with the file, line and cause of whatever is wrong
   */
  public static Graph read(Field workload, List<Integer> dimensionSizes) {
    return load(workload, dimensionSizes).graph();
  }

  /** As {@link #read}, with what the graph was lowered from. */
  public static Workload load(Field workload, List<Integer> dimensionSizes) {
    Workload loaded = source(workload).builder().apply(dimensionSizes);
    GraphCheck.require(loaded.graph(), ranks(dimensionSizes), workload.node().origin());
    return loaded;
  }

  private static Model named(Field field) {
    String name = field.choice(models().keySet());
    return MODELS.stream().filter(model -> model.name().equals(name)).findFirst().orElseThrow();
  }

  /** Each bundled model's name, with a line about it. */
  public static Map<String, String> models() {
    var models = new LinkedHashMap<String, String>();
    MODELS.forEach(model -> models.put(model.name(), model.description()));
    return models;
  }

  /** The formats that a graph can be written in. */
  public static List<WorkloadWriter> writers() {
    return WRITERS;
  }

  /**
   * Reads a workload's {@code file} without a machine.
   *
   * @param dimensionSizes the fabric to read it for; if empty, the file's own ranks on one switch
   * @param toRun whether to refuse a file that lacks something a run needs
   */
  public static Standalone standalone(Field workload, List<Integer> dimensionSizes, boolean toRun) {
    WorkloadFile file = open(workload);
    WorkloadFormat format = format(file);
    allowOnly(workload, format.keys().stream());
    return withinHeap(file, () -> standalone(file, format, workload, dimensionSizes, toRun));
  }

  private static Standalone standalone(
      WorkloadFile file,
      WorkloadFormat format,
      Field workload,
      List<Integer> dimensionSizes,
      boolean toRun) {
    List<Integer> sizes = dimensionSizes;
    boolean assumed = false;
    if (sizes.isEmpty()) {
      OptionalInt own = format.ranks(file, workload);
      assumed = own.isEmpty();
      sizes = List.of(own.orElse(Standalone.ASSUMED_RANKS));
    }
    WorkloadFormat.Survey survey =
        toRun
            ? new WorkloadFormat.Survey(format.read(file, workload, sizes), Map.of())
            : format.survey(file, workload, sizes);
    if (toRun || !survey.graph().ops().isEmpty()) {
      GraphCheck.require(survey.graph(), ranks(sizes), file.origin());
    }
    return new Standalone(format.name(), ranks(sizes), assumed, survey.graph(), survey.counts());
  }

  /** Every key of one value that applies to this workload, defaults included. */
  public static List<Setting> settings(Field workload) {
    Source source = source(workload);
    var settings = new ArrayList<>(source.naming());
    for (Key<?> key : source.keys()) {
      settings.add(
          key.given(workload)
              .map(field -> given(key.name(), field, key.meaning()))
              .orElseGet(
                  () -> new Setting(key.name(), key.fallback(), key.meaning(), key.source())));
    }
    return settings;
  }

  /** The values that stand in for keys which the user left open, as YAML. */
  public static Map<String, String> presumed(Field workload) {
    var values = new LinkedHashMap<String, String>();
    source(workload).keys().forEach(key -> values.put(key.name(), key.fallback()));
    Map<String, String> presumed =
        values.containsKey("software") ? Transformer.fitted(workload) : values;
    presumed
        .keySet()
        .removeIf(
            key -> workload.findDotted(key).map(Field::node).filter(Workloads::isSet).isPresent());
    return presumed;
  }

  private static boolean isSet(Node value) {
    return !(value instanceof Node.Scalar scalar && scalar.text().equalsIgnoreCase("auto"));
  }

  private static Source source(Field workload) {
    List<String> kinds = KINDS.stream().filter(kind -> workload.find(kind).isPresent()).toList();
    if (kinds.isEmpty()) {
      allowOnly(workload, everyKey());
      throw workload.error("is empty. Give one of \"model\", \"file\", \"ops\" and \"program\".");
    } else if (kinds.size() > 1) {
      throw workload
          .get(kinds.get(1))
          .error("cannot stand beside \"" + kinds.get(0) + "\": a workload is one or the other.");
    }
    Source source =
        switch (kinds.get(0)) {
          case "model" -> model(workload);
          case "file" -> file(workload);
          case "program" -> program(workload.get("program"));
          default ->
              new Source(
                  List.of(),
                  GraphYaml.INLINE_KEYS,
                  sizes -> Workload.of(GraphYaml.inline(workload)));
        };
    allowOnly(workload, source.keys().stream());
    workload
        .find("via")
        .ifPresent(
            via ->
                via.allowOnly(
                    source.keys().stream()
                        .map(Key::name)
                        .filter(name -> name.startsWith("via."))
                        .map(name -> name.substring("via.".length()))
                        .toList()));
    return source;
  }

  private static Source model(Field workload) {
    Field field = workload.get("model");
    Model model = named(field);
    return new Source(
        List.of(given("model", field, model.description())),
        model.keys(),
        sizes ->
            model instanceof Transformer transformer
                ? Workload.of(transformer.step(workload, ranks(sizes)))
                : new Workload(
                    model.build(workload, ranks(sizes)),
                    Optional.empty(),
                    Optional.empty(),
                    () -> model.training(workload, ranks(sizes))));
  }

  private static Source program(Field program) {
    return new Source(
        List.of(),
        List.of(),
        sizes -> {
          TensorProgram written = ProgramYaml.read(program, ranks(sizes));
          return new Workload(
              Lowering.toGraph(written, program.node().origin()),
              Optional.of(written),
              Optional.empty(),
              Optional::empty);
        });
  }

  private static Source file(Field workload) {
    WorkloadFile file = open(workload);
    WorkloadFormat format = format(file);
    return new Source(
        List.of(given("file", workload.get("file"), format.description())),
        format.keys(),
        sizes ->
            withinHeap(
                file,
                () ->
                    format instanceof HuggingFaceConfig config
                        ? Workload.of(config.step(file, workload, sizes))
                        : Workload.of(format.read(file, workload, sizes))));
  }

  /**
   * An {@code OperationBudget} counts operations; this is for what it misses, such as very long
   * names.
   */
  private static <T> T withinHeap(WorkloadFile file, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (OutOfMemoryError e) {
      file.forget();
      throw file.origin().error("is over the limit of what fits in memory. " + Heap.ADVICE);
    }
  }

  /** The keys whose value may be a path. */
  public static List<String> fileKeys() {
    return List.of("file", "groups", "recorded_on", "profile", "translation");
  }

  private static WorkloadFile open(Field workload) {
    Field field = workload.get("file");
    Path path = field.file();
    return field.blame(() -> WorkloadFile.open(RankFiles.first(path), field.guard()));
  }

  private static WorkloadFormat format(WorkloadFile file) {
    return FORMATS.stream()
        .filter(candidate -> candidate.recognises(file))
        .findFirst()
        .orElseThrow(() -> UnknownContent.error(file));
  }

  /** {@code timed} may stand in any workload, so that a sweep can change the model beside it. */
  private static void allowOnly(Field workload, Stream<Key<?>> keys) {
    var names = new LinkedHashSet<>(KINDS);
    Stream.concat(keys, TimedShares.keysWith().stream()).forEach(key -> names.add(key.outerName()));
    workload.allowOnly(names);
    TimedShares.in(workload);
  }

  /** The keys of all models and formats together. */
  public static Stream<Key<?>> everyKey() {
    return Stream.of(
            Stream.of(KIND_KEYS),
            MODELS.stream().map(Model::keys),
            FORMATS.stream().map(WorkloadFormat::keys),
            Stream.of(GraphYaml.INLINE_KEYS))
        .flatMap(lists -> lists.flatMap(List::stream));
  }

  private static Setting given(String key, Field field, String meaning) {
    String value =
        field.node() instanceof Node.Scalar
            ? field.text()
            : Documents.yamlLine(field.node().plain());
    return new Setting(key, value, meaning, field.node().origin().toString());
  }

  private static int ranks(List<Integer> dimensionSizes) {
    return dimensionSizes.stream().reduce(1, Math::multiplyExact);
  }
}
