package io.acesim.planner.tag;

import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.core.input.Documents;
import io.acesim.planner.Plan;
import io.acesim.report.Listing;
import io.acesim.report.Report;
import io.acesim.report.TextTable;
import io.acesim.workloads.ir.Pointwise;
import io.acesim.workloads.ir.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says where a strategy puts everything: as tables, as data, and as a picture on the page. */
final class PlacementReport {
  private final Problem problem;
  private final Cluster cluster;
  private final Strategy strategy;
  private final Deployment deployment;
  private final long[] peakBytes;

  PlacementReport(Problem problem, Strategy strategy) {
    this.problem = problem;
    this.strategy = strategy;
    cluster = problem.cluster();
    deployment = problem.compile(strategy);
    peakBytes = deployment.peakBytes();
  }

  /** Why nothing was planned, given the strategy that came nearest to fitting. */
  static String shortfall(Problem problem, Estimate nearest) {
    Cluster cluster = problem.cluster();
    long[] peakBytes = problem.compile(nearest.strategy()).peakBytes();
    int fullest =
        IntStream.range(0, peakBytes.length)
            .boxed()
            .max(
                Comparator.comparingLong(device -> peakBytes[device] - cluster.memoryBytes(device)))
            .orElseThrow();
    double neededBytes =
        (double)
            problem
                .block(new Range(0, problem.layers().count()))
                .footprintBytes(problem.layers().batch());
    return "no placement was found that fits in memory: %s is missing in the nearest, where device %s (%s) needs %s and has %s. One copy of the model, with its optimiser and the batch's activations, takes %s; all devices together have %s. Use a smaller batch, more devices or, for a what-if, a larger machine.hbm.capacity or group memory."
        .formatted(
            size((double) nearest.missingBytes()),
            fullest,
            cluster.groups().get(cluster.groupOf(fullest)).name(),
            size((double) peakBytes[fullest]),
            size((double) cluster.memoryBytes(fullest)),
            size(neededBytes),
            size(
                IntStream.range(0, peakBytes.length)
                    .mapToDouble(device -> (double) cluster.memoryBytes(device))
                    .sum()));
  }

  void addTo(Plan plan) {
    plan.section(
            new Report.Section("Placement", List.of(), List.of(), List.of(placement(), memory())))
        .detail(
            "placement",
            IntStream.range(0, problem.groups().size()).mapToObj(this::groupData).toList())
        .detail("devices", IntStream.range(0, peakBytes.length).mapToObj(this::deviceData).toList())
        .script(PlacementReport.class, "placement.js");
    boolean normalises =
        deployment.placements().stream()
            .flatMap(placement -> placement.block().forward().steps().stream())
            .anyMatch(step -> step.operator() == Pointwise.STATISTICS);
    if (normalises) {
      plan.note(
          "Batch normalisation uses each device's own samples, so a different split of the batch changes its statistics.");
    }
  }

  private Listing placement() {
    var headings = new ArrayList<>(List.of("", "layers", "parameters", "mode"));
    cluster.groups().forEach(group -> headings.add(group.devices().size() + " x " + group.name()));
    var rows = new ArrayList<List<String>>();
    for (int group = 0; group < problem.groups().size(); group++) {
      var row =
          new ArrayList<>(
              List.of(
                  Integer.toString(group + 1),
                  problem.layers().describe(problem.groups().get(group)),
                  Units.formatBytes((double) parameterBytes(group)),
                  mode(group)));
      int[] samples = samples(group);
      cluster
          .groups()
          .forEach(
              like ->
                  row.add(
                      like.devices().stream()
                          .map(
                              device ->
                                  samples[device] == 0 ? "." : Integer.toString(samples[device]))
                          .collect(Collectors.joining(" "))));
      rows.add(row);
    }
    return new Listing(
        "Groups of operators, and the samples that each device takes",
        "rlrl" + "l".repeat(cluster.groups().size()),
        headings,
        rows);
  }

  private Listing memory() {
    List<List<String>> rows =
        cluster.groups().stream()
            .map(
                group -> {
                  LongSummaryStatistics peaks =
                      group.devices().stream()
                          .mapToLong(device -> peakBytes[device])
                          .summaryStatistics();
                  return List.of(
                      group.name(),
                      size((double) peaks.getMin()),
                      size((double) peaks.getMax()),
                      size((double) group.memoryBytes()),
                      TextTable.percent((double) peaks.getMax() / group.memoryBytes(), 0));
                })
            .toList();
    return new Listing(
        "Peak memory of a device", "lrrrr", List.of("", "least", "most", "has", "used"), rows);
  }

  private Map<String, Object> groupData(int group) {
    return Documents.map(
        "name", problem.layers().describe(problem.groups().get(group)),
        "layers",
            problem.layers().in(problem.groups().get(group)).stream()
                .map(Layers.Layer::name)
                .toList(),
        "parameter_bytes", parameterBytes(group),
        "mode", mode(group),
        "samples", Arrays.stream(samples(group)).boxed().toList(),
        "servers",
            placements(group)
                .filter(placement -> placement.server() != BlockPlacement.NO_SERVER)
                .map(placement -> placement.batchSplit().devices().get(placement.server()))
                .distinct()
                .toList());
  }

  private Map<String, Object> deviceData(int device) {
    return Documents.map(
        "group",
        cluster.groups().get(cluster.groupOf(device)).name(),
        "peak_bytes",
        peakBytes[device],
        "memory_bytes",
        cluster.memoryBytes(device));
  }

  /** What the action comes to, which on one device, or without gradients, is less than its name. */
  private String mode(int group) {
    Mode mode = strategy.actions().get(group).mode();
    if (Arrays.stream(samples(group)).filter(count -> count > 0).count() == 1) {
      return "one device";
    } else if (mode.splitsBatch()
        && placements(group).anyMatch(placement -> !placement.block().repeat().steps().isEmpty())) {
      return placements(group).allMatch(placement -> placement.block().exchanged().isEmpty())
          ? "factors"
          : Names.of(mode) + " and factors";
    }
    return Names.of(mode);
  }

  private int[] samples(int group) {
    int[] samples = new int[cluster.devices()];
    placements(group)
        .map(BlockPlacement::batchSplit)
        .forEach(
            batchSplit ->
                IntStream.range(0, batchSplit.members())
                    .forEach(
                        member ->
                            samples[batchSplit.devices().get(member)] =
                                batchSplit.samples().get(member).size()));
    return samples;
  }

  private long parameterBytes(int group) {
    return problem.layers().in(problem.groups().get(group)).stream()
        .mapToLong(
            layer ->
                layer.tableBytes()
                    + layer.parameters().stream().mapToLong(Tensor::localBytes).sum())
        .sum();
  }

  private Stream<BlockPlacement> placements(int group) {
    return deployment.placements().stream().filter(placement -> placement.group() == group);
  }

  private static String size(double bytes) {
    return Units.formatBinaryBytes(bytes);
  }
}
