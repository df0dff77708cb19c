package io.acesim.simulator.placement;

import io.acesim.aceengine.algorithm.BulkDispatch;
import io.acesim.aceengine.algorithm.LibrarySchedules;
import io.acesim.aceengine.algorithm.NodeLayout;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.endpoint.DataPath;
import io.acesim.aceengine.library.Library;
import io.acesim.aceengine.library.Tuning;
import io.acesim.core.Time;
import io.acesim.core.TokenRouting;
import io.acesim.core.topology.Dimension;
import io.acesim.core.topology.GroupShape;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Settles how each use runs, once for all groups of one shape.
 *
 * <p>The schedule that is quickest alone can be slower in a step whose links are crowded. So that
 * the ideal endpoint stays a bound, it has alternatives: the least link load, and what each other
 * kind would choose.
 */
final class Choices {
  /**
   * A candidate must take less than this share of the preferred one's time. Flow is not so exact
   * that a smaller gain is sure.
   */
  private static final double CLEAR_GAIN = 0.9;

  /** A library's tuner, and the ideal endpoint as a bound, take any gain but one of rounding. */
  private static final double ANY_GAIN = 0.999;

  private static final String LIGHTEST = "least link load";

  /** A schedule, with all else that a library decides if there is one. */
  record Choice(Schedule schedule, Optional<Tuning> tuning) {}

  private record Question(
      GroupShape shape, NodeLayout nodes, Optional<String> via, Group.Use use) {}

  private final CollectivePolicy policy;
  private final Machine machine;
  private final Stopwatch stopwatch;
  private final Map<Question, Choice> answers = new HashMap<>();
  private final Map<NodeLayout, LibrarySchedules> librarySchedules = new HashMap<>();
  private final KnownChoices known;

  /** By kind or {@link #LIGHTEST}, where its answers differ from ideal's own. */
  private final Map<String, Map<Question, Choice>> departures = new LinkedHashMap<>();

  Choices(CollectivePolicy policy, Machine machine, Stopwatch stopwatch, KnownChoices known) {
    this.known = known;
    this.policy = policy;
    this.machine = machine;
    this.stopwatch = stopwatch;
  }

  Choice of(Group group, Group.Use use) {
    return answers.computeIfAbsent(
        new Question(group.shape(), group.nodes(), group.via(), use),
        // The ideal endpoint's answers also leave their departures here.
        question ->
            isIdeal(group.via())
                ? answer(group, question)
                : known.choice(group, use, () -> answer(group, question)));
  }

  /** What {@link #of} chose among, each timed to its end. */
  Rivals rivals(Group group, Group.Use use) {
    Rivals.Estimate chosen = estimate(group, use, of(group, use), true);
    List<Choice> candidates = candidates(group, use);
    var estimates = new ArrayList<>(List.of(chosen));
    for (Choice candidate : candidates) {
      Rivals.Estimate other = estimate(group, use, candidate, false);
      if (!other.algorithm().equals(chosen.algorithm()) || other.seconds() != chosen.seconds()) {
        estimates.add(other);
      }
    }
    return new Rivals(estimates, shareToBeat(candidates.get(0), group.via()));
  }

  private Rivals.Estimate estimate(Group group, Group.Use use, Choice choice, boolean chosen) {
    Execution execution = group.trial(choice, use);
    return new Rivals.Estimate(
        execution.name(),
        choice.tuning().map(Tuning::channels).orElse(0),
        Time.seconds(
            execution.stretches()
                * soloPs(group, use, choice, group.via(), Double.POSITIVE_INFINITY)),
        chosen);
  }

  private double shareToBeat(Choice preferred, Optional<String> via) {
    return isIdeal(via) || preferred.tuning().isPresent() ? ANY_GAIN : CLEAR_GAIN;
  }

  /** The answers so far with the ideal endpoint's changed in each other way. */
  List<Choices> alternatives() {
    return departures.values().stream()
        .distinct()
        .map(
            changed -> {
              var other = new Choices(policy, machine, stopwatch, known);
              other.answers.putAll(answers);
              other.answers.putAll(changed);
              return other;
            })
        .toList();
  }

  private Choice answer(Group group, Question question) {
    Group.Use use = question.use();
    List<Choice> candidates = candidates(group, use);
    Choice own = quickest(group, use, candidates, group.via());
    if (candidates.size() == 1 || !isIdeal(group.via())) {
      return own;
    }
    // Single precision, so that the first of those that load the links alike is taken.
    Choice lightest =
        Collections.min(
            candidates, Comparator.comparing(each -> (float) linkPsPerByte(group, use, each)));
    if (linkPsPerByte(group, use, lightest) < ANY_GAIN * linkPsPerByte(group, use, own)) {
      var others = new LinkedHashMap<>(Map.of(LIGHTEST, lightest));
      for (String name : machine.endpointNames()) {
        Optional<String> via = Optional.of(name);
        if (!isIdeal(via) && machine.chipOf(0).endpoints().via(via).kind().equals(name)) {
          others.put(name, quickest(group, use, candidates, via));
        }
      }
      others.values().removeIf(own::equals);
      others.forEach(
          (rule, theirs) ->
              departures.computeIfAbsent(rule, unused -> new HashMap<>()).put(question, theirs));
    }
    return own;
  }

  private static double linkPsPerByte(Group group, Group.Use use, Choice choice) {
    return group.trial(choice, use).footprint().busiest().psPerByte();
  }

  private boolean isIdeal(Optional<String> via) {
    return DataPath.isFree(machine.chipOf(0).endpoints().via(via).design());
  }

  private double soloPs(
      Group group, Group.Use use, Choice choice, Optional<String> via, double limitPs) {
    Execution own = group.trial(choice, use);
    return stopwatch.soloPs(
        group,
        new Execution(own.footprint(), own.tuning(), via, own.stretches()),
        use.bytes(),
        limitPs);
  }

  private Choice quickest(
      Group group, Group.Use use, List<Choice> candidates, Optional<String> via) {
    Choice best = candidates.get(0);
    if (candidates.size() == 1) {
      return best;
    }
    double toBeatPs =
        shareToBeat(best, via) * soloPs(group, use, best, via, Double.POSITIVE_INFINITY);
    for (Choice candidate : candidates.subList(1, candidates.size())) {
      double soloPs = soloPs(group, use, candidate, via, toBeatPs);
      if (soloPs < toBeatPs) {
        best = candidate;
        toBeatPs = soloPs;
      }
    }
    return best;
  }

  private List<Choice> candidates(Group group, Group.Use use) {
    Optional<Library> library = machine.library(group.via());
    if (library.isEmpty() || group.ranks().size() == 1) {
      return schedules(group, use).stream()
          .map(each -> new Choice(each, Optional.empty()))
          .toList();
    }
    var request =
        new Library.Request(
            use.kind(),
            use.root(),
            use.bytes() * use.stretches(),
            librarySchedules.computeIfAbsent(group.nodes(), known::schedules),
            machine.switchEfficiency(),
            use.routing().isPresent(),
            () -> schedules(group, use));
    List<Tuning> menu = library.get().menu(request, policy.overrides());
    List<Tuning> traced =
        menu.stream()
            .filter(
                tuning ->
                    use.traced()
                        .filter(shown -> shown.allows(tuning.schedule().algorithm()))
                        .isPresent())
            .toList();
    return (traced.isEmpty() ? menu : traced)
        .stream().map(tuning -> new Choice(tuning.schedule(), Optional.of(tuning))).toList();
  }

  private List<Schedule> schedules(Group group, Group.Use use) {
    if (use.routing().isEmpty() || group.ranks().size() == 1) {
      return plainSchedules(group, use);
    }
    TokenRouting routing = use.routing().get();
    var schedules = new ArrayList<Schedule>();
    if (routing.form() == TokenRouting.Form.BULK
        || (routing.form() == TokenRouting.Form.AUTO && offersBulk(group))) {
      schedules.add(BulkDispatch.schedule(routing, group.nodes(), use.skew()));
    }
    if (routing.form() != TokenRouting.Form.BULK) {
      schedules.addAll(plainSchedules(group, use));
    }
    return schedules;
  }

  /** NCCL's all-to-all knows nothing of tokens, and a torus has no nodes to forward in. */
  private boolean offersBulk(Group group) {
    Dimension.Wiring wiring = group.nodes().wiring();
    return machine
        .library(group.via())
        .map(library -> library.experts().isPresent())
        .orElse(wiring == Dimension.Wiring.SWITCH || wiring == Dimension.Wiring.FULL);
  }

  private List<Schedule> plainSchedules(Group group, Group.Use use) {
    return use.skew()
        .map(skew -> List.of(Schedule.uneven(skew)))
        .orElseGet(
            () ->
                policy.algorithm().candidates(use.kind(), group.shape(), use.root(), use.bytes()));
  }
}
