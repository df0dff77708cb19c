package io.acesim.validation;

import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Origin;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Keys;
import io.acesim.simulator.scenario.Trees;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A few of a machine's keys fitted to measurements.
 *
 * @param unused the keys that no row depends on, which keep their values
 * @param machine a scenario with nothing to do on the fitted machine
 * @param fitted with the values found from all rows
 * @param leftOut each row as predicted by a fit to the others, in {@link #FOLDS} folds
 */
public record Calibration(
    List<Parameter> parameters,
    List<String> unused,
    Scenario machine,
    Validation before,
    Validation fitted,
    Validation leftOut) {
  static final int FOLDS = 4;

  /** A key's value before and after, as a machine file has it. */
  public record Parameter(String key, String before, String after) {}

  /** Fits {@code keys}, or if there are none, those that suit the kind of table. */
  public static Calibration run(
      Path file, Testbed testbed, LogHints hints, List<String> keys, int threads) {
    return run(Measurements.read(file, testbed, hints), testbed, keys, threads);
  }

  static Calibration run(Measurements data, Testbed testbed, List<String> keys, int threads) {
    TableKind kind = data.kind(testbed);
    Origin origin = data.table().headerOrigin();
    if (kind.fitParameters().isEmpty()) {
      throw origin.error(
          "the " + kind.name() + " table holds no measurements of a machine to fit.");
    } else if (data.machines().size() > 1) {
      throw origin.error(
          "its rows are of several machines: "
              + String.join(", ", data.machines())
              + ". Name one with --machine, or give a table of one.");
    }
    Validation before = Validation.run(data, testbed, threads);
    List<FitObjective.Term> terms = FitObjective.terms(kind, before);
    Field root = ScenarioAccess.resolve(testbed.idle(data.table().rows().get(0))).root();
    List<FitParameter> offered = fitParameters(kind, keys, root);
    List<FitParameter> felt = new FitObjective(data, testbed, offered, root, terms, threads).felt();
    if (felt.isEmpty() || terms.size() < 2) {
      throw origin.error(
          "a fit needs at least 2 rows that have a measured result and depend on one of "
              + offered.stream().map(FitParameter::key).toList()
              + ".");
    }
    var search = new FitObjective(data, testbed, felt, root, terms, threads);
    Fit.Point best = search.best();
    return new Calibration(
        IntStream.range(0, felt.size())
            .mapToObj(
                i ->
                    new Parameter(
                        felt.get(i).key(),
                        value(root, felt.get(i).key()).text(),
                        felt.get(i).text(Math.exp(best.values[i]))))
            .toList(),
        offered.stream()
            .filter(parameter -> !felt.contains(parameter))
            .map(FitParameter::key)
            .toList(),
        search.testbed(best.values).idle(data.table().rows().get(0)),
        before,
        search.predict(best.values),
        Validation.of(kind, search.leftOut(best), data.notes()));
  }

  /** One machine's rows fitted from typical values, which stay where no row depends on them. */
  static Testbed afresh(Measurements data, int threads) {
    TableKind kind = data.kind(Testbed.AS_GIVEN);
    Row first = data.table().rows().get(0);
    List<FitParameter> fitParameters =
        fitParameters(kind, List.of(), ScenarioAccess.resolve(Testbed.AS_GIVEN.idle(first)).root());
    Testbed typical =
        Testbed.AS_GIVEN.with(
            fitParameters.stream()
                .collect(
                    Collectors.toMap(
                        FitParameter::key, parameter -> parameter.node(parameter.typical()))));
    Field root = ScenarioAccess.resolve(typical.idle(first)).root();
    List<FitObjective.Term> terms =
        FitObjective.terms(kind, Validation.run(data, typical, threads));
    List<FitParameter> felt =
        new FitObjective(data, typical, fitParameters, root, terms, threads).felt();
    var search = new FitObjective(data, typical, felt, root, terms, threads);
    return felt.isEmpty() ? typical : search.testbed(search.best().values);
  }

  /** The document that {@code calibrate --json} prints. */
  public Map<String, Object> toData() {
    return Documents.map(
        "parameters",
            parameters.stream()
                .map(
                    each ->
                        Documents.map(
                            "key", each.key(), "before", each.before(), "after", each.after()))
                .toList(),
        "unused", unused,
        "before", before.scores().stream().map(Score::toData).toList(),
        "fitted", fitted.scores().stream().map(Score::toData).toList(),
        "left_out", leftOut.scores().stream().map(Score::toData).toList(),
        "notes", before.notes());
  }

  /** A switch that cannot reduce stays so, as does a key that the machine lacks or ignores. */
  private static List<FitParameter> fitParameters(TableKind kind, List<String> keys, Field root) {
    if (keys.isEmpty()) {
      return kind.fitParameters().stream()
          .filter(parameter -> Keys.BUILT_IN.applies(parameter.key(), root))
          .filter(
              parameter ->
                  find(root, parameter.key())
                      .filter(
                          value ->
                              !parameter.equals(FitParameter.SWITCH) || parameter.read(value) > 0)
                      .isPresent())
          .toList();
    }
    return keys.stream()
        .distinct()
        .map(
            key ->
                kind.fitParameters().stream()
                    .filter(parameter -> parameter.key().equals(key))
                    .findFirst()
                    .orElseGet(() -> FitParameter.of(key, value(root, key))))
        .toList();
  }

  static Field value(Field root, String key) {
    return find(root, key)
        .filter(value -> key.startsWith("machine."))
        .orElseThrow(
            () ->
                Origin.named("--fit")
                    .error(
                        "the machine has no key \""
                            + key
                            + "\". "
                            + Names.suggest(key, Keys.BUILT_IN.byPath().keySet())));
  }

  private static Optional<Field> find(Field root, String key) {
    return Trees.find(root.node(), Trees.path(key, Origin.named("--fit")))
        .map(node -> new Field(key, node));
  }
}
