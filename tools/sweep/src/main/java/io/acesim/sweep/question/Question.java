package io.acesim.sweep.question;

import io.acesim.core.Names;
import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Resolved;
import io.acesim.simulator.tuning.EqualCost;
import io.acesim.simulator.uncertainty.Draws;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A study's {@code question.yaml}. Variants that have no role here are the candidate's rivals.
 *
 * @param today the variants that need no new hardware, the quickest of which is the baseline
 * @param bound a variant that cannot be built
 * @param worth the speed-up from which the candidate pays
 */
public record Question(
    String text,
    String description,
    List<String> notes,
    List<String> today,
    String candidate,
    Optional<String> bound,
    double worth,
    int draws,
    List<Case> cases,
    Optional<Confirm> confirm) {
  private static final String FILE = "question.yaml";

  /** One workload on one machine. */
  public record Case(String workload, String machine, Scenario scenario) {
    String name() {
      return workload + " on " + machine;
    }

    String description() {
      return Resolved.DESCRIPTION.find(ScenarioAccess.resolve(scenario).root()).orElse("");
    }
  }

  /** The case to repeat at {@code sampled}, with {@code changes} that shorten its step. */
  public record Confirm(Case of, Map<String, Node> changes) {}

  /**
   * Empty if the folder has no question, and so is one of sweeps.
   *
   * @param overrides changes every workload's scenario, before a machine's keys do
   */
  public static Optional<Question> in(
      Path folder, FileGuard guard, UnaryOperator<Scenario> overrides) {
    return Optional.of(folder.resolve(FILE))
        .filter(Files::isRegularFile)
        .map(file -> YamlReader.read(file, guard))
        .filter(file -> file.find("scenario").isEmpty())
        .map(file -> read(file, overrides));
  }

  private static Question read(Field file, UnaryOperator<Scenario> overrides) {
    file.allowOnly(
        "question",
        "description",
        "notes",
        "today",
        "candidate",
        "bound",
        "worth",
        "draws",
        "workloads",
        "machines",
        "confirm");
    var cases = new ArrayList<Case>();
    Map<String, Field> workloads = some(file.get("workloads"));
    Map<String, Field> machines = some(file.get("machines"));
    workloads.forEach(
        (workload, path) -> {
          Scenario base = overrides.apply(ScenarioAccess.load(path));
          machines.forEach(
              (machine, keys) ->
                  cases.add(
                      new Case(
                          workload,
                          machine,
                          ScenarioAccess.merged(base, keys.mapping().entries()))));
        });
    var roles = new ArrayList<>(file.get("today").items());
    int today = roles.size();
    if (today == 0) {
      throw file.get("today").error("names no variant.");
    }
    roles.add(file.get("candidate"));
    file.find("bound").ifPresent(roles::add);
    List<String> names = names(roles, cases);
    return new Question(
        file.get("question").text(),
        file.find("description").map(Field::text).orElse(""),
        file.find("notes").stream()
            .flatMap(list -> list.items().stream())
            .map(Field::text)
            .toList(),
        names.subList(0, today),
        names.get(today),
        names.stream().skip(today + 1L).findFirst(),
        file.get("worth").number(1, 1000),
        file.find("draws")
            .map(count -> count.integer(Draws.LEAST_COUNT, Draws.MOST_COUNT))
            .orElse(Draws.DEFAULT_COUNT),
        cases,
        file.find("confirm")
            .map(
                keys -> {
                  keys.allowOnly("workload", "machine", "set");
                  String workload = keys.get("workload").choice(workloads.keySet());
                  String machine = keys.get("machine").choice(machines.keySet());
                  return new Confirm(
                      cases.stream()
                          .filter(
                              each ->
                                  each.workload().equals(workload)
                                      && each.machine().equals(machine))
                          .findFirst()
                          .orElseThrow(),
                      keys.find("set").map(set -> set.mapping().entries()).orElse(Map.of()));
                }));
  }

  /** Refuses a role that some case has no variant for, and a variant that has no price. */
  private static List<String> names(List<Field> roles, List<Case> cases) {
    var names = new ArrayList<String>();
    for (Field role : roles) {
      if (names.contains(role.text())) {
        throw role.error("\"" + role.text() + "\" has a role already.");
      }
      names.add(role.text());
    }
    for (Case each : cases) {
      Map<String, Scenario> variants = each.scenario().variants();
      for (Field role : roles) {
        if (!variants.containsKey(role.text())) {
          throw role.error(
              "\"%s\" is not a variant of %s. %s"
                  .formatted(
                      role.text(), each.name(), Names.suggest(role.text(), variants.keySet())));
        }
      }
      Scenario first = variants.values().iterator().next();
      variants.forEach(
          (name, variant) -> EqualCost.requirePriced(EqualCost.Budget.AREA, first, name, variant));
    }
    return names;
  }

  private static Map<String, Field> some(Field mapping) {
    if (mapping.entries().isEmpty()) {
      throw mapping.error("is empty.");
    }
    return mapping.entries();
  }

  boolean isRival(String variant) {
    return !today.contains(variant)
        && !candidate.equals(variant)
        && !bound.equals(Optional.of(variant));
  }
}
