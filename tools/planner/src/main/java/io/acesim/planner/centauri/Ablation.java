package io.acesim.planner.centauri;

import io.acesim.core.Names;
import io.acesim.planner.Plan;
import io.acesim.planner.Search;
import io.acesim.planner.partition.Level;
import io.acesim.planner.partition.PartialPlan;
import io.acesim.planner.partition.PartitionSearch;
import io.acesim.report.Figure;
import io.acesim.report.Report;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** Plans again with the partition dimensions, and then the levels, added one at a time. */
final class Ablation {
  private Ablation() {}

  static void addTo(Plan plan, LevelScheduler scheduler, Search search) {
    Set<PartitionSearch.Dimension> everyDimension = EnumSet.allOf(PartitionSearch.Dimension.class);
    Set<Level> everyLevel = EnumSet.allOf(Level.class);
    var gains = new LinkedHashMap<String, Double>();
    BiConsumer<String, PartialPlan> record =
        (name, partial) -> gains.put(name, search.baseline().seconds() / partial.trial().seconds());
    record.accept("no partitioning", scheduler.schedule(Set.of(), everyLevel));
    for (PartitionSearch.Dimension last : everyDimension) {
      record.accept(
          "+ " + Names.of(last),
          scheduler.schedule(EnumSet.range(PartitionSearch.Dimension.PRIMITIVE, last), everyLevel));
    }
    for (Level last : everyLevel) {
      record.accept(
          (last == Level.OPERATION ? "only " : "+ ") + Names.of(last) + " level",
          scheduler.schedule(everyDimension, EnumSet.range(Level.OPERATION, last)));
    }
    if (search.cutShort()) {
      plan.note("The ablation is left out, since the time budget ended some of its searches.");
      return;
    }
    String title = "Gain as dimensions and levels are added, before units are tuned";
    var figure =
        new Figure(
            Figure.Kind.BARS,
            title,
            new Figure.Axis(new Figure.Label("", ""), List.copyOf(gains.keySet()), List.of()),
            new Figure.Label("gain", ""),
            "",
            Map.of("gain", List.copyOf(gains.values())));
    plan.detail("ablation", gains)
        .section(
            new Report.Section(
                "Ablation", List.of(), List.of(figure), List.of(figure.toListing())));
  }
}
