package io.acesim.simulator.replay;

import io.acesim.core.extension.Context;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.core.input.YamlReader;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.scenario.ScenarioDocument;
import io.acesim.workloads.graph.TracedRun;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The chip whose times a trace holds. */
record RecordingChip(String name, Chip chip) {
  /**
   * A name that the driver gives it, a pattern for all such, and its keys. Bandwidths are from the
   * vendors' data sheets.
   */
  private record Known(String example, String name, int units, int gibibytes, String machine) {
    Chip chip(Context context) {
      return RecordingChip.chip(YamlReader.parseValue(machine, Origin.named(example)), context);
    }

    /** The driver keeps a few percent of the memory, and vendors round. */
    boolean describes(TracedRun.Gpu gpu) {
      double held = gpu.memoryBytes() / 0x1p30 / gibibytes;
      return (gpu.units() == 0 || gpu.units() == units)
          && (gpu.memoryBytes() == 0 || (held > 0.9 && held < 1.1))
          && (isGeneric(gpu)
              ? gpu.units() > 0 && gpu.memoryBytes() > 0
              : Pattern.compile(name).matcher(gpu.name()).find());
    }
  }

  private static final String A100 = "\\bA[18]00\\b|PG50[69]";

  /** The first that fits is taken. */
  private static final List<Known> KNOWN =
      List.of(
          new Known(
              "NVIDIA A100-SXM4-80GB",
              "(" + A100 + ")(?!.*(40GB|PCI))",
              108,
              80,
              "{preset: dgx-a100}"),
          new Known(
              "NVIDIA A100 80GB PCIe",
              "(" + A100 + ")(?!.*40GB)",
              108,
              80,
              "{preset: dgx-a100, hbm: {bandwidth: 1935 GB/s}}"),
          new Known(
              "NVIDIA A100-SXM4-40GB",
              A100,
              108,
              40,
              "{preset: dgx-a100, hbm: {bandwidth: 1555 GB/s}}"),
          new Known(
              "NVIDIA H100 80GB HBM3",
              "\\bH[18]00\\b(?!.*(PCI|NVL))",
              132,
              80,
              "{preset: dgx-h100}"),
          new Known("NVIDIA H200", "\\bH200\\b(?!.*NVL)", 132, 141, "{preset: dgx-h200}"),
          new Known("NVIDIA B200", "\\bB200\\b", 148, 180, "{preset: dgx-b200}"),
          new Known("NVIDIA B300", "\\bB300\\b", 148, 270, "{preset: dgx-b300}"),
          new Known(
              "NVIDIA GB200",
              "\\bGB200\\b",
              152,
              186,
              "{preset: gb200-nvl72, compute: {units: 152}}"),
          new Known("Tesla V100-SXM2-32GB", "\\bV100-SXM", 80, 32, "{preset: dgx2-v100}"),
          new Known("Tesla V100-SXM2-16GB", "\\bV100-SXM", 80, 16, "{preset: dgx2-v100}"),
          new Known("AMD Instinct MI300X", "MI300X", 304, 192, "{preset: mi300x}"));

  /** Whether the user says that the trace's times hold on any chip. */
  static boolean isSame(TracedRun run) {
    return run.recordedOn()
        .filter(given -> given.node() instanceof Node.Scalar && given.text().equals("same"))
        .isPresent();
  }

  /**
   * Empty if nothing says, or if the trace names a GPU without a preset that may be {@code own}.
   *
   * @throws io.acesim.core.InputException if it names one that cannot be
   */
  static Optional<RecordingChip> of(TracedRun run, Chip own, Context context) {
    if (isSame(run)) {
      return Optional.empty();
    } else if (run.recordedOn().isPresent()) {
      Field given = run.recordedOn().get();
      boolean keys = given.node() instanceof Node.Mapping;
      return Optional.of(
          new RecordingChip(
              keys ? Documents.yamlLine(given.node().plain()) : given.text(),
              chip(keys ? given.node() : under("preset", given.node()), context)));
    }
    TracedRun.Gpu gpu = run.gpu().orElse(new TracedRun.Gpu("", 0, 0));
    Optional<Known> known = KNOWN.stream().filter(each -> each.describes(gpu)).findFirst();
    String name = gpu.name().isBlank() ? "a GPU of " + gpu.units() + " compute units" : gpu.name();
    if (known.isEmpty()
        && gpu.units() != own.compute().units()
        && (gpu.units() > 0 || !isGeneric(gpu))) {
      throw run.origin()
          .error(
              "was recorded on %s, which has no preset, so its kernels cannot be timed on this machine's chip. Describe it in workload.recorded_on, as a preset, a machine file or machine keys; recorded_on: same keeps the recorded times."
                  .formatted(name));
    }
    return known.map(each -> new RecordingChip(name, each.chip(context)));
  }

  /** A chip as the profiler would describe it: by name, if it times kernels as a known GPU does. */
  static Map<String, Object> properties(Chip chip, Context context) {
    int units = chip.compute().units();
    return KNOWN.stream()
        .filter(
            each ->
                each.units() == units && !new KernelScale(each.chip(context), chip).changesTimes())
        .findFirst()
        .map(
            each ->
                Documents.map(
                    "name",
                    each.example(),
                    "numSms",
                    units,
                    "totalGlobalMem",
                    (long) each.gibibytes() << 30))
        .orElseGet(() -> Documents.map("name", "a simulated chip", "numSms", units));
  }

  /** ROCm often gives no model's name. */
  private static boolean isGeneric(TracedRun.Gpu gpu) {
    return gpu.name().isBlank()
        || gpu.name().endsWith("Graphics")
        || gpu.name().endsWith("Graphics Device");
  }

  private static Chip chip(Node machine, Context context) {
    return ScenarioDocument.of(under("machine", machine), context).resolve().machine().chipOf(0);
  }

  private static Node under(String key, Node value) {
    return new Node.Mapping(Map.of(key, value), value.origin());
  }
}
