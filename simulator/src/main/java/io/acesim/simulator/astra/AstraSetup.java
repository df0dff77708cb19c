package io.acesim.simulator.astra;

import io.acesim.core.input.Field;
import io.acesim.core.input.FileGuard;
import io.acesim.core.input.Node;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.workloads.Setting;
import io.acesim.workloads.Workloads;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An ASTRA-sim set-up as a scenario.
 *
 * @param ignored a sentence for each key or flag that is not honoured
 */
public record AstraSetup(Scenario scenario, List<String> ignored) {
  /** The flag, not ASTRA-sim's, that names an endpoint which competes with computation. */
  public static final String CONTENTION = "contention";

  /**
   * Reads the files that {@code flags} name. Its keys are ASTRA-sim's flags without their dashes.
   */
  public static AstraSetup read(Node.Mapping flags, FileGuard guard) {
    var given = new AstraKeys(flags, guard);
    var system =
        new AstraKeys(AstraKeys.parse(file(given.get("system-configuration"), ".txt"), guard));
    var network =
        new AstraKeys(AstraKeys.parse(file(given.get("network-configuration"), ".txt"), guard));
    Node workload = workload(given, Roofline.isOn(system));
    Scenario scenario =
        Roofline.applied(
            system,
            ScenarioAccess.with(
                ScenarioAccess.guarded(scenario(system, network, given), guard),
                "workload",
                workload));

    given
        .find("remote-memory-configuration")
        .filter(AstraSetup::namesAFile)
        .ifPresent(
            field -> {
              Optional<Field> type =
                  new AstraKeys(AstraKeys.parse(field.file(), guard)).find("memory-type");
              if (type.filter(each -> !each.text().equalsIgnoreCase("NO_MEMORY_EXPANSION"))
                  .isPresent()) {
                given.ignore("remote memory is not modelled.", field.path());
              }
            });
    given.ignoreIfOn(
        "a collective starts when all its ranks have reached it, with no handshake.",
        "rendezvous-protocol");
    given.ignore(
        "results go to standard output, and with --out to files.",
        "path",
        "run-name",
        "total-stat-rows",
        "stat-row",
        "logging-configuration",
        "logging-folder");
    if (!network.has("units-count")) {
      given.ignore(
          "it overrides only a network file of ASTRA-sim 1.0.",
          "units-count",
          "links-count",
          "link-bandwidth",
          "link-latency");
    }
    return new AstraSetup(
        scenario,
        Stream.of(system, network, given).flatMap(each -> each.notes().stream()).toList());
  }

  /** A scenario that lacks only its workload, from what the two files and the flags hold. */
  public static Scenario scenario(Node.Mapping system, Node.Mapping network, Node.Mapping flags) {
    return scenario(new AstraKeys(system), new AstraKeys(network), new AstraKeys(flags));
  }

  private static Scenario scenario(AstraKeys system, AstraKeys network, AstraKeys flags) {
    NetworkFile fabric = NetworkFile.read(network, flags);
    Optional<Field> endpoint = flags.find(CONTENTION);
    int queues =
        flags
            .find("num-queues-per-dim")
            .map(field -> field.integer(1, 1024))
            .orElse(fabric.queues());
    boolean reduces = endpoint.filter(kind -> !kind.text().equalsIgnoreCase("ideal")).isPresent();
    Scenario scenario =
        ScenarioAccess.with(
            ScenarioAccess.with(
                Scenario.parse(
                    "machine: {endpoint: {kind: ideal}, hbm: {arbitration: shared}, fabric: {efficiency: 1}}"),
                "machine.fabric.dimensions",
                new Node.Sequence(fabric.dimensions(), network.origin())),
            "collectives",
            SystemFile.read(system, queues, flags.number("injection-scale", 1), reduces));
    return endpoint
        .map(kind -> ScenarioAccess.with(scenario, "machine.endpoint.kind", kind.node()))
        .orElse(scenario);
  }

  /** A layer table, or the prefix of Chakra files. */
  private static Node workload(AstraKeys flags, boolean roofline) {
    Field named = flags.get("workload-configuration");
    Path path = file(named, ".0.et", ".0.et.gz", ".txt");
    var keys = new LinkedHashMap<String, Node>();
    keys.put("file", new Node.Scalar(path.toString(), true, named.node().origin()));
    var workload = new Node.Mapping(keys, named.node().origin());
    Set<String> taken =
        Workloads.settings(new Field("workload", workload, named.guard())).stream()
            .map(Setting::key)
            .collect(Collectors.toSet());

    if (taken.contains("passes")) {
      keys.put("passes", AstraKeys.value(1, named));
    }
    if (roofline && taken.contains("kernels")) {
      keys.put("kernels", AstraKeys.value("modelled", named));
    }
    Map.of(
            "num-passes",
            "passes",
            "compute-scale",
            "compute_scale",
            "comm-scale",
            "comm_scale",
            "comm-group-configuration",
            "groups")
        .forEach(
            (flag, key) ->
                flags
                    .find(flag)
                    .filter(AstraSetup::namesAFile)
                    .ifPresent(
                        field -> {
                          if (taken.contains(key)) {
                            keys.put(key, field.node());
                          } else if (!field.text().matches("1(\\.0*)?")) {
                            flags.ignore("it does not apply to this kind of workload.", flag);
                          }
                        }));
    return workload;
  }

  /** ASTRA-sim's scripts write this word for a file that is left out. */
  private static boolean namesAFile(Field field) {
    return !field.text().equals("empty");
  }

  /** The file named, or else the first there is with one of these endings added. */
  private static Path file(Field named, String... endings) {
    Path path = named.file();
    return Stream.concat(Stream.of(""), Stream.of(endings))
        .map(ending -> Path.of(path + ending))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElseThrow(
            () ->
                named.error(
                    "\"%s\" is no file, even with %s added."
                        .formatted(path, String.join(" or ", endings))));
  }
}
