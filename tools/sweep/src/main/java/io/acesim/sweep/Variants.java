package io.acesim.sweep;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.ScenarioDocument;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The systems that run at every design, and which of them speed-ups are measured against. */
final class Variants {
  /** A name, how to make it of a scenario, and whether it overwrites a key. */
  private record Variant(String name, UnaryOperator<Scenario> change, Predicate<String> sets) {}

  private final List<Variant> variants = new ArrayList<>();
  private final List<String> varied = new ArrayList<>();
  private final List<List<String>> writtenKeys = new ArrayList<>();
  private final List<Integer> baselines;

  /** Reads {@code variants} and {@code baseline} of a sweep file. */
  Variants(Field file, Scenario base) {
    file.find("variants").ifPresent(field -> read(field, base));
    Optional<Field> baseline = file.find("baseline");
    if (baseline.isEmpty()) {
      baselines = variants.isEmpty() ? List.of() : List.of(0);
    } else if (variants.isEmpty()) {
      throw baseline.get().error("there are no \"variants\" to choose from.");
    } else {
      baselines =
          oneOrMore(baseline.get()).stream()
              .map(name -> names().indexOf(name.choice(names())))
              .toList();
    }
  }

  /** None if the sweep has no variants. */
  List<String> names() {
    return variants.stream().map(Variant::name).toList();
  }

  /** The points at each design. */
  int count() {
    return Math.max(1, variants.size());
  }

  List<Integer> baselines() {
    return baselines;
  }

  Scenario apply(int variant, Scenario scenario) {
    return variants.isEmpty() ? scenario : variants.get(variant).change().apply(scenario);
  }

  /** The keys that a variant sets, if the sweep file writes it out. */
  List<String> writtenKeys(int variant) {
    return writtenKeys.isEmpty() ? List.of() : writtenKeys.get(variant);
  }

  List<String> thatSet(String key) {
    return variants.stream()
        .filter(variant -> variant.sets().test(key))
        .map(Variant::name)
        .toList();
  }

  private void read(Field field, Scenario base) {
    if (field.node() instanceof Node.Mapping) {
      field.entries().forEach((name, changes) -> addWritten(name, changes.mapping().entries()));
    } else {
      Set<String> known = base.variants().keySet();
      boolean all = field.node() instanceof Node.Scalar && field.text().equals("all");
      for (String name :
          all
              ? known
              : oneOrMore(field).stream().map(each -> each.choice(known)).distinct().toList()) {
        variants.add(
            new Variant(
                name,
                scenario -> requireNonNull(scenario.variants().get(name)),
                key -> ScenarioAccess.variantsThatSet(base, key).contains(name)));
      }
    }
    if (variants.isEmpty()) {
      throw field.error("names no variant.");
    }
  }

  private void addWritten(String name, Map<String, Node> changes) {
    List<String> keys = ScenarioDocument.keysSetBy(changes);
    writtenKeys.add(keys);
    varied.addAll(keys);
    variants.add(
        new Variant(
            name,
            scenario -> ScenarioAccess.merged(ScenarioAccess.varying(scenario, varied), changes),
            key -> ScenarioDocument.sets(changes, key)));
  }

  static List<Field> oneOrMore(Field field) {
    if (field.node() instanceof Node.Sequence list && list.items().isEmpty()) {
      throw field.error("the list is empty.");
    }
    return field.node() instanceof Node.Sequence ? field.items() : List.of(field);
  }
}
