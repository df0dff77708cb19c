package io.acesim.workloads.format.hlo;

import io.acesim.core.Time;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.CharScanner;
import io.acesim.workloads.format.ReaderNotes;
import io.acesim.workloads.format.WorkloadFile;
import io.acesim.workloads.format.WorkloadFormat;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.keys.TimedShares;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A module of the XLA compiler, as text. */
public final class HloText implements WorkloadFormat {
  private static final Pattern START =
      Pattern.compile(
          "(?m)^\\h*+HloModule\\s|\\{\\s*+(ROOT\\s++)?%?[\\w.-]++\\s*+=[(\\s]*+[a-z]\\w*+\\[[\\d,<= ]*+]");
  private static final Pattern SHARDING_CALL =
      Pattern.compile("Sharding|SPMDFullToShardShape|xla\\.sdy\\..*");

  /**
   * A manual sharding, or one of Shardy's that names an axis. A mesh of one device has these too.
   */
  private static final Pattern OVER_MESH =
      Pattern.compile("\\{manual}|sdy\\.sharding[^>]{0,999}\\{\\\\*\"");

  private static final Pattern AXIS_OVER_ONE = Pattern.compile("\"=(?!1\\b)\\d");
  private static final long MOST_ITERATIONS = 1_000_000_000_000L;
  private static final Key<Long> MAX_ITERATIONS =
      new Key<>(
          "max_iterations",
          "1e12",
          "the most times that any one loop runs",
          "loops run as often as the module says",
          field -> field.whole(1, MOST_ITERATIONS));
  private static final Key<Optional<Long>> ASSUMED_ITERATIONS =
      new Key<>(
          "assumed_iterations",
          "none",
          "the count of a loop whose count depends on data",
          "a dump cannot give it, so such a loop is refused",
          field ->
              field.text().equals("none")
                  ? Optional.empty()
                  : Optional.of(field.whole(1, MOST_ITERATIONS)));
  private static final Key<Optional<Path>> PROFILE =
      new Key<>(
          "profile",
          "none",
          "a TPU profile table whose times replace the cost rules",
          "kernels are costed from their shapes",
          field -> field.text().equals("none") ? Optional.empty() : Optional.of(field.file()));

  @Override
  public String name() {
    return "hlo";
  }

  @Override
  public String description() {
    return "an XLA HLO text dump";
  }

  @Override
  public boolean recognises(WorkloadFile file) {
    return file.isText() && START.matcher(file.headText()).find();
  }

  @Override
  public List<Key<?>> keys() {
    return TimedShares.keysWith(MAX_ITERATIONS, ASSUMED_ITERATIONS, PROFILE);
  }

  @Override
  public OptionalInt ranks(WorkloadFile file, Field workload) {
    HloModule module = module(file);
    return stated(new ReplicaGroups(module.header(), file.origin()).need(module.instructions()));
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    return read(file, workload, dimensionSizes, ASSUMED_ITERATIONS.in(workload));
  }

  private static Graph read(
      WorkloadFile file, Field workload, List<Integer> dimensionSizes, Optional<Long> assumed) {
    HloModule module = module(file);
    requirePartitioned(module);
    var groups = new ReplicaGroups(module.header(), file.origin());
    int ranks = fitted(groups.need(module.instructions()), dimensionSizes, file);
    var readerNotes = new ReaderNotes();
    var notes = new ArrayList<>(stage(module));
    Map<String, Kernel> measured =
        PROFILE
            .in(workload)
            .map(
                path ->
                    measured(
                        WorkloadFile.open(path, workload.guard()),
                        module,
                        TimedShares.in(workload),
                        notes))
            .orElse(Map.of());
    var options = new Inliner.Options(MAX_ITERATIONS.in(workload), assumed, measured);
    List<Op> ops =
        new Inliner(module, options, new HloCollectives(groups, ranks, readerNotes), readerNotes)
            .ops();
    notes.addAll(readerNotes.notes());
    return new Graph(ops, false, notes);
  }

  @Override
  public Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    HloModule module = module(file);
    var written = new TreeMap<String, Map<String, Long>>();
    module
        .instructions()
        .map(op -> op.opcode().endsWith("-start") ? op.started() : op)
        .filter(op -> ReplicaGroups.COMMUNICATES.contains(op.opcode()))
        .forEach(
            op -> {
              Map<String, Long> sums =
                  written.computeIfAbsent(op.opcode(), unused -> new LinkedHashMap<>());
              sums.merge("count", 1L, Long::sum);
              sums.merge("operand_bytes", (long) op.operandBytes(), Long::sum);
            });
    Map<String, Object> counts =
        Documents.map(
            "computations", module.computations().size(),
            "instructions", module.instructions().count(),
            "entry_instructions", module.entry().instructions().size());
    written.forEach(
        (opcode, sums) ->
            sums.forEach((what, sum) -> counts.put(opcode.replace('-', '_') + "_" + what, sum)));
    Optional<Long> assumed = ASSUMED_ITERATIONS.in(workload).or(() -> Optional.of(1L));
    return new Survey(read(file, workload, dimensionSizes, assumed), counts);
  }

  static OptionalInt stated(ReplicaGroups.Need need) {
    return need.devices() > 1 ? OptionalInt.of(need.devices()) : OptionalInt.empty();
  }

  /** The machine's ranks, if the file can run on them. */
  static int fitted(ReplicaGroups.Need need, List<Integer> dimensionSizes, WorkloadFile file) {
    int ranks = dimensionSizes.stream().reduce(1, Math::multiplyExact);
    if (need.devices() > 1 && need.devices() != ranks) {
      String cause =
          "is for %s devices, but the machine has %s ranks.".formatted(need.devices(), ranks);
      throw need.witness()
          .map(op -> op.error(cause))
          .orElseGet(() -> file.origin().atLine(1).error("the module " + cause));
    }
    return ranks;
  }

  private static HloModule module(WorkloadFile file) {
    return file.once(
        HloModule.class,
        () -> file.readText(text -> Parser.module(new CharScanner(text, file.origin()))));
  }

  /**
   * Partitioned dumps keep some {@code sharding} attributes, so those count only where nothing
   * shows that the partitioner or a later pass has run.
   */
  private static void requirePartitioned(HloModule module) {
    boolean annotated =
        module.instructions().anyMatch(op -> SHARDING_CALL.matcher(op.target()).matches());
    boolean compiled =
        module.scheduled()
            || module.entry().name().contains("spmd")
            || module
                .instructions()
                .map(op -> op.opcode().replace("-start", ""))
                .anyMatch(
                    opcode ->
                        opcode.equals("fusion") || ReplicaGroups.COMMUNICATES.contains(opcode));
    boolean severalDevices =
        !module.header().getOrDefault("num_partitions", "1").equals("1")
            || AXIS_OVER_ONE
                .matcher(module.header().getOrDefault("frontend_attributes", ""))
                .find();
    if (annotated || !compiled) {
      module
          .instructions()
          .filter(
              op ->
                  op.attribute("sharding").contains("devices=")
                      || (severalDevices
                          && OVER_MESH
                              .matcher(
                                  op.attribute("sharding") + op.attribute("frontend_attributes"))
                              .find()))
          .findFirst()
          .ifPresent(
              op -> {
                throw op.error(
                    "is still to be split among devices: this dump is from before partitioning, so its shapes are global and its collectives are missing. Use the file named *after_optimizations.txt under --xla_dump_to, or JAX's lower(...).compile().as_text().");
              });
    }
  }

  /** Warns of a dump that is not the program a device would run. */
  private static List<String> stage(HloModule module) {
    var notes = new ArrayList<String>();
    if (!module.entryMarked() && module.computations().size() > 1) {
      notes.add(
          "No computation is marked ENTRY, so the last, \""
              + module.entry().name()
              + "\", runs. Is the file cut short?");
    }
    if (module.instructions().noneMatch(op -> op.opcode().equals("fusion"))) {
      notes.add(
          "This dump has no fusions, so every instruction is charged its own memory traffic. That overestimates a compiled program's compute time.");
    }
    return notes;
  }

  private static Map<String, Kernel> measured(
      WorkloadFile file, HloModule module, TimedShares timed, List<String> notes) {
    Map<String, String> opcodes = new HashMap<>();
    module.instructions().forEach(op -> opcodes.put(op.name(), op.opcode()));
    var kernels = new HashMap<String, Kernel>();
    double allPs = 0;
    double unmatchedPs = 0;
    int unmatched = 0;
    for (Profile.Row row : Profile.read(file).rows()) {
      Optional<HloInstruction> match =
          row.instruction().filter(op -> op.opcode().equals(opcodes.get(op.name())));
      match.ifPresent(op -> kernels.put(op.name(), timed.kernel(Time.ceilPs(row.selfPs()))));
      allPs += row.selfPs() * row.occurrences();
      if (match.isEmpty()) {
        unmatched++;
        unmatchedPs += row.selfPs() * row.occurrences();
      }
    }
    if (kernels.isEmpty()) {
      throw file.origin()
          .error("names no instruction of the module. Is it another program's profile?");
    }
    notes.add(
        String.format(
            Locale.ROOT,
            "The profile matches %s instructions; other kernels are costed from their shapes, and collectives are simulated. %s rows, with %.1f%% of its time, match none and are left out.",
            kernels.size(),
            unmatched,
            allPs > 0 ? 100 * unmatchedPs / allPs : 0));
    return kernels;
  }
}
