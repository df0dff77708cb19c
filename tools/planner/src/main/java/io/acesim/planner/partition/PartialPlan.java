package io.acesim.planner.partition;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.planner.Candidate;
import io.acesim.planner.Plan;
import io.acesim.planner.Search;
import io.acesim.planner.Trial;
import io.acesim.report.Listing;
import io.acesim.report.Report;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.transformer.Passes;
import io.acesim.workloads.transformer.TransformerStep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A plan in the making, which is costed as a whole: a transformer's passes, and the choices for its
 * collectives. Each method returns a copy, or this one if that is not faster.
 */
public final class PartialPlan {

  /**
   * A change to a transformer's passes.
   *
   * @param key with {@code value}, how a user would ask for the same under {@code workload}
   */
  public record Variant(
      String key, String value, String description, UnaryOperator<Passes> change) {}

  private final Search search;
  private final List<Variant> variants;
  private final PartitionSpace space;
  private final Map<TransferClass.Signature, Choice> choices;
  private final List<PartitionSearch.Finding> findings;
  private final List<Plan.Step> steps;
  private final Trial trial;

  private PartialPlan(
      Search search,
      List<Variant> variants,
      PartitionSpace space,
      List<PartitionSearch.Finding> findings,
      List<Plan.Step> steps,
      Trial trial) {
    this.search = search;
    this.variants = variants;
    this.space = space;
    this.findings = findings;
    this.steps = steps;
    this.trial = trial;
    choices = choices(findings);
  }

  /** The input as it is. */
  public static PartialPlan of(Search search) {
    return new PartialPlan(
        search,
        List.of(),
        space(search, search.baseline().candidate().graph()),
        List.of(),
        List.of(),
        search.baseline());
  }

  public PartitionSpace space() {
    return space;
  }

  public Trial trial() {
    return trial;
  }

  /**
   * Tries each change to a transformer's passes, and keeps the first of the fastest.
   *
   * @param memoryBytes the most that a rank may need
   */
  public PartialPlan tuning(List<Variant> options, double memoryBytes) {
    var spaces = new LinkedHashMap<Variant, PartitionSpace>();
    for (Variant option : options) {
      Graph graph = rebuilt(plus(variants, option));
      PartitionSpace other = space(search, graph);
      if (graph.model().orElseThrow().memory().total() <= memoryBytes
          && !other.graph(Map.of()).ops().equals(space.graph(Map.of()).ops())) {
        spaces.put(option, other);
      }
    }
    PartialPlan best = this;
    for (Map.Entry<Variant, Trial> tried :
        search
            .costAll(
                spaces.keySet(), option -> candidate(requireNonNull(spaces.get(option)), choices))
            .entrySet()) {
      Variant option = tried.getKey();
      if (tried.getValue().beats(best.trial)) {
        best =
            new PartialPlan(
                search,
                plus(variants, option),
                requireNonNull(spaces.get(option)),
                findings,
                plus(steps, new Plan.Step(option.description(), tried.getValue())),
                tried.getValue());
      }
    }
    return best;
  }

  /** Takes one level's classes in order, and gives each its best choice. */
  public PartialPlan partitioning(
      Level level, Set<PartitionSearch.Dimension> dimensions, Launch launch, String label) {
    var ranking =
        new PartitionSearch(search, space, dimensions, launch, trial.candidate().settings());
    List<TransferClass> classes =
        space.classes().stream()
            .filter(
                transfers ->
                    transfers.signature().level() == level && ranking.hasChoices(transfers))
            .toList();
    PartialPlan best = this;
    for (TransferClass transfers : classes) {
      if (!ranking.judgedInItsBlock(transfers) && !search.outOfTime()) {
        best = best.fastestOf(shortlist(ranking.rank(transfers, best.choices)), label);
      }
    }
    var inBlocks = new ArrayList<PartitionSearch.Finding>();
    for (TransferClass transfers : classes) {
      if (ranking.judgedInItsBlock(transfers) && !search.outOfTime()) {
        ranking
            .rank(
                transfers,
                choices(Stream.concat(best.findings.stream(), inBlocks.stream()).toList()))
            .stream()
            .findFirst()
            .ifPresent(inBlocks::add);
      }
    }
    return inBlocks.isEmpty() ? best : best.fastestOf(List.of(inBlocks), label);
  }

  /**
   * Pieces of a buffer that paid when they were chosen may only cost once the rest is partitioned.
   */
  public PartialPlan mergingPieces() {
    PartialPlan best = this;
    for (PartitionSearch.Finding finding : findings) {
      if (finding.choice().pieces() > 1 && !finding.choice().cutsKernels()) {
        var ranking =
            new PartitionSearch(
                search,
                space,
                Set.of(PartitionSearch.Dimension.PRIMITIVE, PartitionSearch.Dimension.GROUP),
                finding.choice().launch(),
                trial.candidate().settings());
        best =
            best.fastestOf(
                shortlist(ranking.rank(finding.transfers(), best.choices)),
                "in one piece after all: ");
      }
    }
    return best;
  }

  /** Its steps, with a table of the partitions and the keys that it has changed. */
  public Plan toPlan() {
    var keys = new TreeMap<String, String>();
    variants.forEach(variant -> keys.put(variant.key(), variant.value()));
    var plan = new Plan().detail("workload", keys);
    steps.forEach(step -> plan.step(step.description(), step.trial()));
    if (space.guessesChains()
        && findings.stream().anyMatch(finding -> finding.choice().cutsKernels())) {
      plan.note(
          "A product next to a collective of its size is taken to make or read that buffer. If it does not, the plan is wrong; a program says so exactly.");
    }
    List<List<String>> rows =
        findings.stream()
            .map(
                finding ->
                    List.of(
                        finding.transfers().name(),
                        Integer.toString(finding.transfers().members.size()),
                        finding.description(),
                        Units.formatSeconds(finding.beforeSeconds()),
                        Units.formatSeconds(finding.afterSeconds()),
                        String.join(", ", finding.kernels())))
            .toList();
    plan.detail(
        "partitions",
        findings.stream()
            .map(
                finding ->
                    Documents.map(
                        "collective",
                        finding.transfers().name(),
                        "partition",
                        finding.description(),
                        "kernels",
                        finding.kernels()))
            .toList());
    return rows.isEmpty()
        ? plan
        : plan.section(
            new Report.Section(
                "Partitions",
                List.of(),
                List.of(),
                List.of(
                    new Listing(
                        "Partitions, with the time of one block, or of the collective alone if no kernel can be cut with it",
                        "lrlrrl",
                        List.of(
                            "collective",
                            "alike",
                            "partition",
                            "before",
                            "after",
                            "kernels cut with it"),
                        rows))));
  }

  /**
   * Pieces that speed up a collective alone may only add overhead beside the rest, so both get a
   * trial.
   */
  private static List<List<PartitionSearch.Finding>> shortlist(
      List<PartitionSearch.Finding> ranked) {
    return Stream.concat(
            ranked.stream().filter(finding -> finding.choice().pieces() == 1).limit(1),
            ranked.stream().limit(1))
        .distinct()
        .map(List::of)
        .toList();
  }

  private PartialPlan fastestOf(List<List<PartitionSearch.Finding>> options, String label) {
    Function<List<PartitionSearch.Finding>, List<PartitionSearch.Finding>> all =
        more ->
            Stream.concat(
                    findings.stream()
                        .filter(old -> !choices(more).containsKey(old.transfers().signature())),
                    more.stream())
                .toList();
    PartialPlan best = this;
    for (Map.Entry<List<PartitionSearch.Finding>, Trial> tried :
        search.costAll(options, more -> candidate(space, choices(all.apply(more)))).entrySet()) {
      List<PartitionSearch.Finding> more = tried.getKey();
      if (tried.getValue().beats(best.trial)) {
        String what =
            more.size() == 1
                ? more.get(0).transfers().nameOfAll() + " " + more.get(0).description()
                : "cut " + more.size() + " collectives with the kernels around them";
        best =
            new PartialPlan(
                search,
                variants,
                space,
                all.apply(more),
                plus(steps, new Plan.Step(label + what, tried.getValue())),
                tried.getValue());
      }
    }
    return best;
  }

  private Candidate candidate(PartitionSpace in, Map<TransferClass.Signature, Choice> chosen) {
    return new Candidate(in.graph(chosen), trial.candidate().settings());
  }

  private Graph rebuilt(List<Variant> changes) {
    TransformerStep step = search.loaded().transformer().orElseThrow();
    for (Variant variant : changes) {
      step = step.with(variant.change().apply(step.passes()));
    }
    return step.graph();
  }

  private static PartitionSpace space(Search search, Graph graph) {
    return new PartitionSpace(graph, search.machine().fabric().topology());
  }

  private static Map<TransferClass.Signature, Choice> choices(
      List<PartitionSearch.Finding> findings) {
    return findings.stream()
        .collect(
            Collectors.toMap(
                finding -> finding.transfers().signature(),
                PartitionSearch.Finding::choice,
                (earlier, later) -> later));
  }

  private static <T> List<T> plus(List<T> list, T item) {
    return Stream.concat(list.stream(), Stream.of(item)).toList();
  }
}
