package io.acesim.cli;

import io.acesim.core.InfeasibleException;
import io.acesim.core.InputException;
import io.acesim.planner.parallelism.LayoutChoice;
import io.acesim.planner.parallelism.LayoutSearch;
import io.acesim.planner.registry.Planners;
import io.acesim.report.TextTable;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The layout that a search chose for each variant of a comparison; none if it was not asked. */
record BestLayouts(Map<String, LayoutChoice> byVariant) {
  static final BestLayouts NONE = new BestLayouts(Map.of());

  /** A variant keeps the keys that it sets. */
  static BestLayouts of(Scenario base, int threads, PrintWriter err) {
    Map<String, Scenario> variants = base.variants();
    // This refuses wrong keys under plan.
    Planners.search(base, threads);
    var chosen = new LinkedHashMap<String, LayoutChoice>();
    var done = new AtomicInteger();
    var progress =
        new Progress("choosing layouts", err, () -> (double) done.get() / variants.size());
    try (progress) {
      variants.forEach(
          (name, variant) -> {
            try {
              chosen.put(
                  name,
                  new LayoutSearch(
                          variant, key -> ScenarioAccess.variantsThatSet(base, key).contains(name))
                      .run(threads));
            } catch (InfeasibleException none) {
              throw new InputException(
                  "%s\nThis is in the variant %s.".formatted(none.getMessage(), name));
            }
            done.incrementAndGet();
          });
    }
    return new BestLayouts(chosen);
  }

  Map<String, Scenario> applyTo(Map<String, Scenario> variants) {
    var laidOut = new LinkedHashMap<>(variants);
    byVariant.forEach(
        (name, choice) ->
            laidOut.computeIfPresent(name, (unused, own) -> choice.best().applyTo(own)));
    return laidOut;
  }

  Map<String, Object> toData() {
    var layouts = new LinkedHashMap<String, Object>();
    byVariant.forEach((name, choice) -> layouts.put(name, choice.best().toData()));
    return layouts.isEmpty() ? Map.of() : Map.of("layouts", layouts);
  }

  String toText() {
    var table = new TextTable("ll");
    byVariant.forEach((name, choice) -> table.row(name, choice.best().layout().text()));
    return byVariant.isEmpty() ? "" : "The fastest layout that fits each system\n" + table + "\n";
  }
}
