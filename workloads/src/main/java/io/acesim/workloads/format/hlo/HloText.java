package io.acesim.workloads.format.hlo;

import io.acesim.core.Time;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.format.Characters;
import io.acesim.workloads.format.Remarks;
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
  private static final long MOST_ITERATIONS = 1_000_000_000_000L;
  private static final Key<Long> MAX_ITERATIONS =
      new Key<>(
          "max_iterations",
          "1e12",
          "the most times that any one loop runs",
          "loops run as often as the module says",
          field -> field.whole(1, MOST_ITERATIONS));
  private static final Key<Long> ASSUMED_ITERATIONS =
      new Key<>(
          "assumed_iterations",
          "1",
          "the count of a loop whose count depends on data",
          "XLA's cost analysis counts a loop's body once",
          field -> field.whole(1, MOST_ITERATIONS));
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
    Program program = program(file);
    return stated(new Groups(program.header(), file.origin()).need(program.instructions()));
  }

  @Override
  public Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Program program = program(file);
    var groups = new Groups(program.header(), file.origin());
    int ranks = fitted(groups.need(program.instructions()), dimensionSizes, file);
    var remarks = new Remarks();
    var notes = new ArrayList<>(stage(program));
    Map<String, Kernel> measured =
        PROFILE
            .in(workload)
            .map(
                path -> measured(WorkloadFile.open(path), program, TimedShares.in(workload), notes))
            .orElse(Map.of());
    var options =
        new Inliner.Options(MAX_ITERATIONS.in(workload), ASSUMED_ITERATIONS.in(workload), measured);
    List<Op> ops =
        new Inliner(program, options, new Exchanges(groups, ranks, remarks), remarks).ops();
    notes.addAll(remarks.notes());
    return new Graph(ops, false, notes);
  }

  @Override
  public Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    Program program = program(file);
    var written = new TreeMap<String, Map<String, Long>>();
    program
        .instructions()
        .map(op -> op.opcode().endsWith("-start") ? op.started() : op)
        .filter(op -> Groups.COMMUNICATES.contains(op.opcode()))
        .forEach(
            op -> {
              Map<String, Long> sums =
                  written.computeIfAbsent(op.opcode(), unused -> new LinkedHashMap<>());
              sums.merge("count", 1L, Long::sum);
              sums.merge("operand_bytes", (long) op.operandBytes(), Long::sum);
            });
    Map<String, Object> counts =
        Documents.map(
            "computations", program.computations().size(),
            "instructions", program.instructions().count(),
            "entry_instructions", program.entry().instructions().size());
    written.forEach(
        (opcode, sums) ->
            sums.forEach((what, sum) -> counts.put(opcode.replace('-', '_') + "_" + what, sum)));
    return new Survey(read(file, workload, dimensionSizes), counts);
  }

  static OptionalInt stated(Groups.Need need) {
    return need.devices() > 1 ? OptionalInt.of(need.devices()) : OptionalInt.empty();
  }

  /** The machine's ranks, if the file can run on them. */
  static int fitted(Groups.Need need, List<Integer> dimensionSizes, WorkloadFile file) {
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

  private static Program program(WorkloadFile file) {
    return file.once(
        Program.class,
        () -> file.readText(text -> Parser.module(new Characters(text, file.origin()))));
  }

  /** Warns of a dump that is not the program a device would run. */
  private static List<String> stage(Program program) {
    var notes = new ArrayList<String>();
    if (!program.entryMarked() && program.computations().size() > 1) {
      notes.add(
          "No computation is marked ENTRY, so the last, \""
              + program.entry().name()
              + "\", runs. Is the file cut short?");
    }
    if (program
        .instructions()
        .anyMatch(op -> op.attribute("custom_call_target").equals("\"Sharding\""))) {
      notes.add(
          "This dump is from before partitioning: its shapes are global and its collectives are missing. Use one from after optimisation.");
    } else if (program.instructions().noneMatch(op -> op.opcode().equals("fusion"))) {
      notes.add(
          "This dump has no fusions, so every instruction is charged its own memory traffic. That overestimates a compiled program's compute time.");
    }
    return notes;
  }

  private static Map<String, Kernel> measured(
      WorkloadFile file, Program program, TimedShares timed, List<String> notes) {
    Map<String, String> opcodes = new HashMap<>();
    program.instructions().forEach(op -> opcodes.put(op.name(), op.opcode()));
    var kernels = new HashMap<String, Kernel>();
    double allPs = 0;
    double unmatchedPs = 0;
    int unmatched = 0;
    for (Profile.Row row : Profile.read(file).rows()) {
      Optional<Instruction> match =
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
