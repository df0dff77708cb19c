package io.acesim.simulator;

import io.acesim.simulator.scenario.Bundle;
import java.io.File;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Which model ran on which machine, in a line for the head of a page or a chart. */
public record Subject(
    String model, String machine, String ranks, String endpoint, String fidelity) {
  private static final int MOST_NAMED = 4;

  /** Reads a machine file if the scenario names one, and no workload. */
  public static Subject of(Scenario scenario) {
    Map<String, Object> written = scenario.document.tree().plain();
    // Without a preset, a scenario's keys are changes to the base machine, unless it has them all.
    Optional<String> preset =
        text(written, "machine", "preset")
            .or(
                () ->
                    Optional.of(Bundle.BASE_MACHINE)
                        .filter(unused -> at(written, "machine", "compute", "units").isEmpty()));
    return of(scenario.document.resolve().root().mapping().plain(), preset);
  }

  /** Of a scenario as a result records it, which is without its preset's name. */
  public static Subject ofRecorded(Map<?, ?> scenario) {
    return of(scenario, Optional.empty());
  }

  /** Of several runs, such as a sweep's. */
  public static String text(Collection<Subject> all) {
    Function<Function<Subject, String>, String> part =
        field -> {
          List<String> names = all.stream().map(field).distinct().toList();
          return names.size() > MOST_NAMED ? "several" : String.join(" / ", names);
        };
    return all.isEmpty()
        ? ""
        : "%s on %s; ranks: %s; endpoint: %s; fidelity: %s"
            .formatted(
                part.apply(Subject::model),
                part.apply(Subject::machine),
                part.apply(Subject::ranks),
                part.apply(Subject::endpoint),
                part.apply(Subject::fidelity));
  }

  public String text() {
    return text(List.of(this));
  }

  private static Subject of(Map<?, ?> scenario, Optional<String> preset) {
    return new Subject(
        Stream.of("model", "file", "program")
            .flatMap(key -> text(scenario, "workload", key).stream())
            .findFirst()
            .map(Subject::fileName)
            .orElse(
                at(scenario, "workload", "ops").isPresent()
                    ? "Listed operations"
                    : "A written program"),
        preset
            .map(Subject::fileName)
            .orElse(
                "chips of " + text(scenario, "machine", "compute", "units").orElse("?") + " units"),
        text(scenario, "machine", "ranks").orElseGet(() -> shape(scenario)),
        text(scenario, "machine", "endpoint", "kind").orElse("?"),
        text(scenario, "fidelity").orElse("?"));
  }

  private static String shape(Map<?, ?> scenario) {
    return at(scenario, "machine", "fabric", "dimensions").orElse("") instanceof List<?> dimensions
        ? String.join("x", dimensions.stream().map(each -> text(each, "size").orElse("?")).toList())
        : "as the fabric lists";
  }

  /** A Hugging Face model is known by its folder. */
  private static String fileName(String path) {
    var file = new File(path);
    return file.getName().equals("config.json") && file.getParentFile() != null
        ? file.getParentFile().getName()
        : file.getName();
  }

  private static Optional<String> text(Object tree, String... path) {
    return at(tree, path)
        .filter(value -> !(value instanceof Map || value instanceof List))
        .map(Object::toString);
  }

  private static Optional<Object> at(Object tree, String... path) {
    Optional<Object> found = Optional.of(tree);
    for (String key : path) {
      found = found.map(each -> each instanceof Map<?, ?> map ? map.get(key) : null);
    }
    return found;
  }
}
