package io.acesim.planner.coconet;

import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Key;
import io.acesim.planner.Candidate;
import io.acesim.planner.Plan;
import io.acesim.planner.Planner;
import io.acesim.planner.Search;
import io.acesim.report.Listing;
import io.acesim.report.Report;
import io.acesim.report.TextTable;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.lower.Lowering;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Applies the schedule that the user wrote, or else the autotuner's. */
public final class Coconet implements Planner {
  private static final Key<String> SCHEDULE =
      new Key<>(
          "schedule",
          "auto",
          "coconet: a list of rewrites to apply in place of a search",
          "default",
          field ->
              field.node() instanceof Node.Sequence ? "written" : field.choice(List.of("auto")));

  @Override
  public String name() {
    return "coconet";
  }

  @Override
  public List<Key<?>> keys() {
    return List.of(SCHEDULE);
  }

  @Override
  public Plan plan(Search search) {
    Optional<Field> written =
        search.given(SCHEDULE).filter(field -> field.node() instanceof Node.Sequence);
    if (search.loaded().program().isEmpty()) {
      if (written.isPresent()) {
        throw written
            .get()
            .error(
                "a written schedule names the steps of a \"program\", and the workload is not one.");
      }
      return ModelSchedules.plan(search);
    }
    Field keys = search.workload().get("program");
    TensorProgram program = search.loaded().program().orElseThrow();
    Function<TensorProgram, Candidate> lowering =
        rewritten -> new Candidate(Lowering.toGraph(rewritten, keys.node().origin()));
    var tuner = new Autotuner(search, program, lowering, search.baseline());
    Schedule chosen =
        written.isPresent() ? read(search, program, written.get()) : tuner.tune(search::reached);
    var plan =
        new Plan().detail("schedule", chosen.rewrites().stream().map(Rewrite::toData).toList());
    Schedule partial = Schedule.of(program);
    for (Rewrite rewrite : chosen.rewrites()) {
      partial = partial.then(rewrite);
      plan.step(rewrite.describe(), search.cost(lowering.apply(partial.program())));
    }
    return tuner.findings().isEmpty() ? plan : plan.section(tried(search, tuner.findings()));
  }

  /** Copy engines and an engine run no code of the user's, so nothing can fuse into them. */
  static boolean communicationCanCompute(Search search) {
    return Set.of("sm", "ideal").contains(search.endpointKind());
  }

  private static Schedule read(Search search, TensorProgram program, Field items) {
    Schedule schedule = Schedule.of(program);
    for (Field item : items.items()) {
      boolean fusedBefore = schedule.fusesCommunication();
      schedule = schedule.then(item);
      if (schedule.fusesCommunication() && !fusedBefore && !communicationCanCompute(search)) {
        throw item.error(
            "computation can fuse only into collectives that run on compute units, and the endpoint is "
                + search.endpointKind()
                + ".");
      }
      Optional<Op> product =
          search.waves().tooFine(Lowering.toGraph(schedule.program(), item.node().origin()));
      if (product.isPresent()) {
        throw item.error(
            "a piece takes at least one wave of tiles, and \"%s\" has too few waves on this chip. Ask for at most %s."
                .formatted(
                    product.get().id(), Math.round(search.waves().mostPieces(product.get()))));
      }
    }
    return schedule;
  }

  static Report.Section tried(Search search, List<Autotuner.Finding> findings) {
    List<List<String>> rows =
        findings.stream()
            .map(
                finding ->
                    List.of(
                        finding.step(),
                        finding.kind(),
                        Units.formatSeconds(finding.trial().seconds()),
                        TextTable.fixed(search.baseline().seconds() / finding.trial().seconds(), 2)
                            + "x"))
            .toList();
    return new Report.Section(
        "Schedules tried",
        List.of(),
        List.of(),
        List.of(
            new Listing(
                "The fastest of each kind",
                "llrr",
                List.of("around", "schedule", "time", "gain"),
                rows)));
  }
}
