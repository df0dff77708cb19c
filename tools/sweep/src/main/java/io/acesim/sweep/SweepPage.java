package io.acesim.sweep;

import io.acesim.core.input.Documents;
import io.acesim.report.Report;
import io.acesim.simulator.Catalog;
import io.acesim.sweep.space.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A sweep's {@code report.html}. */
final class SweepPage {
  private SweepPage() {}

  static String html(Summary summary) {
    Sweep sweep = summary.sweep();
    Findings findings = summary.findings();
    var about = new ArrayList<String>();
    if (findings.rows().size() < findings.points()) {
      about.add(
          "The charts show the front and a random %s of the points; results.csv has them all."
              .formatted(findings.rows().size()));
    }
    about.add(
        "%s, acesim %s, model %s, seed %s. sweep.json has the hashes of the inputs."
            .formatted(
                sweep.source().path().getFileName(),
                Catalog.version(),
                Fingerprints.MODEL.substring(0, 12),
                sweep.seed()));
    List<Report.Section> sections =
        List.of(
            summary.section(""),
            new Report.Section("About these results", about, List.of(), List.of()));
    return Report.page(sweep.title(), sections, Map.of("explorer", explorer(sweep, findings)))
        .script(SweepPage.class, "explorer.js")
        .html();
  }

  private static Map<String, Object> explorer(Sweep sweep, Findings findings) {
    var rows = new TreeMap<Integer, Row>();
    Stream.concat(findings.rows().stream(), findings.front().stream())
        .forEach(row -> rows.put(row.point(), row));
    List<Column> columns = sweep.columns();
    return Documents.map(
        "settings",
        described(sweep.settingColumns()),
        "metrics",
        described(sweep.figureColumns()),
        "axes",
        sweep.isSensitivity() ? List.of() : sweep.axes(),
        "isGrid",
        sweep.isGrid() && rows.size() == findings.points(),
        "headline",
        sweep.headline(),
        "objectives",
        sweep.goals().objectives().stream().map(Goals.Objective::column).toList(),
        "rows",
        rows.values().stream()
            .map(
                row ->
                    Documents.map(
                        "point", row.point(),
                        "texts",
                            sweep.settingColumns().stream()
                                .map(column -> row.text(column.name()))
                                .toList(),
                        "numbers",
                            columns.stream()
                                .map(column -> Report.cell(row.number(column.name())))
                                .toList(),
                        "feasible", sweep.goals().feasible(row),
                        "front", findings.onFront().get(row.point())))
            .toList());
  }

  private static List<Map<String, Object>> described(List<Column> columns) {
    return columns.stream()
        .map(column -> Documents.map("name", column.name(), "unit", column.unit()))
        .toList();
  }
}
