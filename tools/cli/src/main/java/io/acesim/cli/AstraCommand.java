package io.acesim.cli;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import io.acesim.simulator.Result;
import io.acesim.simulator.astra.AstraSetup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "astra",
    description =
        "Run an ASTRA-sim set-up (2020, 1.0 or 2.0) from ASTRA-sim's own flags and files. Nothing contends with computation unless asked, and keys that are not honoured are listed.",
    sortOptions = false,
    footer = {
      "",
      "Example: acesim astra --workload-configuration=Resnet50_DataParallel.txt --system-configuration=sample_torus_sys.txt --network-configuration=sample_Torus3D.json --num-passes=2"
    })
final class AstraCommand implements Runnable {
  private static final String ASTRA_FLAG = "astra";

  private @Nullable CommandSpec command;
  @Mixin private Overrides overrides = new Overrides();
  @Mixin private Output output = new Output();
  @Mixin private Runs runs = new Runs();

  /** Adds the flags that {@link AstraSetup} reads, all as text, so that its errors name them. */
  @Spec
  void addFlags(CommandSpec spec) {
    command = spec;
    spec.addOption(
        flag("workload-configuration", "FILE", "A layer table, or the prefix of Chakra files.")
            .required(true)
            .build());
    spec.addOption(flag("system-configuration", "FILE", "The system file.").required(true).build());
    spec.addOption(
        flag("network-configuration", "FILE", "The network file: analytical or Garnet.")
            .required(true)
            .build());
    Stream.of(
            flag(
                    AstraSetup.CONTENTION,
                    "ENDPOINT",
                    "Run collectives on sm (the default), dma or ace, which compete with computation.")
                .arity("0..1")
                .fallbackValue("sm"),
            flag("comm-group-configuration", "FILE", "The process groups of Chakra files."),
            flag(
                "num-passes",
                "N",
                "Iterations of a layer table, which the result covers together (default: 1)."),
            flag("num-queues-per-dim", "N", "With 2 or more, rings run both ways (default: 1)."),
            flag("compute-scale", "X", "Multiplies a layer table's compute times."),
            flag("comm-scale", "X", "Multiplies its collectives' sizes."),
            flag("injection-scale", "X", "Multiplies the endpoint delay."),
            flag("rendezvous-protocol", "BOOL", "")
                .arity("0..1")
                .fallbackValue("true")
                .hidden(true))
        .forEach(option -> spec.addOption(option.build()));
    for (String list : List.of("units-count", "links-count", "link-bandwidth", "link-latency")) {
      spec.addOption(
          flag(list, "X", "Overrides that key of a 1.0 network file.")
              .type(List.class)
              .auxiliaryTypes(String.class)
              .arity("1..*")
              .build());
    }
    for (String unused :
        List.of(
            "remote-memory-configuration",
            "logging-configuration",
            "logging-folder",
            "path",
            "run-name",
            "total-stat-rows",
            "stat-row")) {
      spec.addOption(flag(unused, "X", "").hidden(true).build());
    }
  }

  private static CommandLine.Model.OptionSpec.Builder flag(
      String name, String label, String description) {
    return CommandLine.Model.OptionSpec.builder("--" + name)
        .paramLabel(label)
        .type(String.class)
        .description(description)
        .descriptionKey(ASTRA_FLAG);
  }

  @Override
  public void run() {
    AstraSetup setup = AstraSetup.read(flags(), runs.guard());
    setup.ignored().forEach(output::note);
    runs.run(
        Map.of("astra", overrides.applyTo(setup.scenario())),
        output,
        results -> {
          Result result = results.values().iterator().next();
          result.notes().forEach(output::note);
          Map<String, Object> data = result.toData();
          data.put(
              "notes", Stream.concat(setup.ignored().stream(), result.notes().stream()).toList());
          output.printResult(() -> data, () -> ResultText.of(result) + inCycles(result));
          return () -> data;
        });
  }

  private Node.Mapping flags() {
    var flags = new LinkedHashMap<String, Node>();
    Origin origin = Origin.named("the command line");
    for (CommandLine.Model.OptionSpec option : requireNonNull(command).options()) {
      List<Node> values =
          option.stringValues().stream()
              .<Node>map(text -> new Node.Scalar(text, false, origin))
              .toList();
      if (ASTRA_FLAG.equals(option.descriptionKey()) && !values.isEmpty()) {
        flags.put(
            option.longestName().substring(2),
            option.isMultiValue() ? new Node.Sequence(values, origin) : values.get(0));
      }
    }
    return new Node.Mapping(flags, origin);
  }

  /** The two figures that ASTRA-sim ends on; to it, all that is not compute is exposed. */
  private static String inCycles(Result result) {
    return "\nIn ASTRA-sim's terms: %s cycles, exposed communication %s cycles.\n"
        .formatted(
            Math.round(result.seconds() * 1e9),
            Math.round((result.seconds() - result.breakdown().compute()) * 1e9));
  }
}
