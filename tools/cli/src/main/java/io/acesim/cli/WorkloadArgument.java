package io.acesim.cli;

import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.workloads.Standalone;
import io.acesim.workloads.Workloads;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A workload file named on the command line, to be read without a machine. */
final class WorkloadArgument {
  private static final int RANK_LIMIT = 1 << 20;

  @Parameters(
      index = "0",
      paramLabel = "FILE",
      description = "A workload file, gzipped or not. Its format is found from its content.")
  private String name = "";

  @Option(
      names = "--ranks",
      paramLabel = "N",
      description =
          "The ranks to read it for, as a count or a shape such as 4x8 (default: the file's own, or 8).")
  private @Nullable String shape;

  @Mixin private Overrides overrides = new Overrides();

  /** {@code toRun} refuses a file that lacks something a run needs. */
  Standalone read(boolean toRun, Output output, FileGuard guard) {
    for (String key : overrides.keys()) {
      if (!key.startsWith("workload.")) {
        throw Origin.named("--set " + key).error("only keys under workload apply here.");
      }
    }
    Scenario scenario =
        ScenarioAccess.with(
            Arguments.emptyScenario(guard),
            "workload.file",
            new Node.Scalar(name, true, Origin.named("command line")));
    Field workload = ScenarioAccess.resolve(overrides.applyTo(scenario)).root().get("workload");
    Standalone file = Workloads.standalone(workload, dimensionSizes(), toRun);
    if (file.ranksAssumed()) {
      output.note(
          "The file does not say how many ranks it is for, so %s are taken. --ranks changes that."
              .formatted(file.ranks()));
    }
    file.graph().notes().forEach(output::note);
    return file;
  }

  private List<Integer> dimensionSizes() {
    if (shape == null) {
      return List.of();
    }
    Origin origin = Origin.named("--ranks");
    List<Integer> sizes =
        Arrays.stream(shape.split("[xX]", -1))
            .map(size -> new Field("", new Node.Scalar(size, false, origin)).integer(1, RANK_LIMIT))
            .toList();
    if (sizes.stream().mapToDouble(size -> size).reduce(1, (a, b) -> a * b) > RANK_LIMIT) {
      throw origin.error(shape + " is over the limit of " + RANK_LIMIT + " ranks.");
    }
    return sizes;
  }
}
