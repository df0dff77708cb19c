package io.acesim.simulator.tuning;

import io.acesim.aceengine.endpoint.DataPath;
import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.topology.Dimension;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.scenario.Resolved;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The keys that a programmer could change without changing the chip, and the values to try. */
final class SoftwareKeys {
  private static final String ALGORITHM = "collectives.algorithm";
  private static final String LIBRARY = "machine.endpoint.library";
  private static final String EXPERTS_VIA = "workload.via.ep";
  private static final String UNITS = "machine.endpoint.sms";
  private static final String ACROSS_NODES = "machine.endpoint.channels.across_nodes";
  private static final String CHUNK = "collectives.chunk";
  private static final String ORDER = "collectives.order";

  /** NCCL's MAXCHANNELS. */
  private static final int MOST_CHANNELS = 64;

  /** Beyond this, the routes of all pairs cost more to work out than the run that they serve. */
  private static final int MOST_DIRECT_PLACES = 16;

  record Setting(String key, String value) {}

  /** Settings that are tried together. */
  record Trial(List<Setting> settings) {
    Trial(String key, Object value) {
      this(List.of(new Setting(key, value.toString())));
    }
  }

  /**
   * One choice to make, among series of trials.
   *
   * @param series each is followed for as long as it gains
   * @param opposed whether they lead opposite ways, so that a gain along one rules out the rest
   */
  record Decision(List<List<Trial>> series, boolean opposed) {
    static Decision among(Stream<Trial> trials) {
      return new Decision(trials.map(List::of).toList(), false);
    }
  }

  private final Scenario scenario;
  private final Field root;
  private final Machine machine;
  private final List<Endpoint> endpoints;
  private final Map<String, Result.Collectives> collectives;

  SoftwareKeys(Scenario scenario, Result asGiven) {
    this.scenario = scenario;
    Resolved resolved = ScenarioAccess.resolve(scenario);
    root = resolved.root();
    machine = resolved.machine();
    endpoints = ScenarioAccess.endpoints(asGiven);
    collectives = asGiven.collectives();
  }

  /** Those that are open, the likeliest to matter first. */
  List<Decision> decisions() {
    return Stream.of(experts(), library(), algorithms(), units(), chunks(), protocols(), order())
        .map(
            decision ->
                new Decision(
                    decision.series().stream()
                        .map(series -> series.stream().filter(this::isOpen).toList())
                        .filter(series -> !series.isEmpty())
                        .toList(),
                    decision.opposed()))
        .toList();
  }

  private boolean isOpen(Trial trial) {
    return trial.settings().stream()
        .noneMatch(
            each ->
                ScenarioAccess.isGiven(scenario, each.key())
                    || root.findDotted(each.key())
                        .filter(now -> now.text().equalsIgnoreCase(each.value()))
                        .isPresent());
  }

  /** An engine sends a token once to each node, so the library must be allowed to as well. */
  private Decision experts() {
    boolean exchanges =
        root.findDotted("workload.ep").filter(ep -> !ep.text().equals("1")).isPresent();
    return Decision.among(
        Stream.of(new Trial(EXPERTS_VIA, "deepep"))
            .filter(
                unused -> exchanges && hasLibrary() && !text(LIBRARY).equalsIgnoreCase("deepep")));
  }

  private Decision library() {
    return Decision.among(
        Stream.of(new Trial(LIBRARY, "nccl-symmetric"))
            .filter(unused -> hasLibrary() && text(LIBRARY).matches("(?i)[nr]ccl")));
  }

  private Decision algorithms() {
    var trials = new ArrayList<Trial>();
    List<Dimension> dimensions =
        machine.fabric().topology().dimensions().stream().filter(each -> each.size() > 1).toList();
    if (hasLibrary() && dimensions.size() > 1) {
      trials.add(new Trial(ALGORITHM, "hierarchical"));
    } else if (!hasLibrary()) {
      trials.add(new Trial(ALGORITHM, "ring"));
      boolean few = dimensions.stream().allMatch(each -> each.size() <= MOST_DIRECT_PLACES);
      trials.add(new Trial(ALGORITHM, few ? "direct" : "halving-doubling"));
    }
    if (collectives.containsKey(Names.of(CollectiveKind.ALL_REDUCE))) {
      if (machine.switchEfficiency() > 0) {
        trials.add(new Trial(ALGORITHM, "nvls"));
      }
      if (dimensions.size() > 2 && !hasLibrary()) {
        trials.add(new Trial("collectives.hierarchy", "five-phase"));
      }
    }
    return Decision.among(trials.stream());
  }

  /** Fewer units spare computation, and more hasten communication. */
  private Decision units() {
    int now =
        endpoints.stream()
            .filter(each -> !each.fromPlugin())
            .mapToInt(Endpoint::maxUnits)
            .max()
            .orElse(0);
    int chipUnits = machine.chipOf(0).compute().units();
    int most = Math.min(chipUnits - 1, hasLibrary() ? MOST_CHANNELS : chipUnits);
    return new Decision(
        List.of(
            Stream.of(now / 2, now / 4, now / 8)
                .filter(units -> units > 0)
                .map(units -> new Trial(UNITS, units))
                .toList(),
            Stream.of(2 * now, 4 * now)
                .map(units -> Math.min(units, most))
                .filter(units -> units > now)
                .distinct()
                .map(this::moreUnits)
                .toList()),
        true);
  }

  /** A library's limit across nodes is a default too, which must give way to more channels. */
  private Trial moreUnits(int units) {
    var own = new Setting(UNITS, Integer.toString(units));
    boolean limited =
        hasLibrary()
            && machine.ranks() > machine.fabric().topology().dimensions().get(0).size()
            && !ScenarioAccess.isGiven(scenario, ACROSS_NODES)
            && field(ACROSS_NODES).integer(1, Integer.MAX_VALUE) < units;
    return new Trial(limited ? List.of(own, new Setting(ACROSS_NODES, own.value())) : List.of(own));
  }

  private Decision chunks() {
    if (endpoints.stream()
        .allMatch(each -> each.library().isPresent() || DataPath.isFree(each.design()))) {
      return Decision.among(Stream.empty());
    }
    long now = field(CHUNK).bytes();
    return new Decision(
        List.of(List.of(chunk(4 * now), chunk(16 * now)), List.of(chunk(now / 4))), true);
  }

  private static Trial chunk(long bytes) {
    return new Trial(CHUNK, Units.formatBinaryBytes((double) bytes).replace(" ", ""));
  }

  /** LL is left to the library, which takes it for whatever is small enough to gain by it. */
  private Decision protocols() {
    return Decision.among(
        Stream.of("simple", "ll128")
            .filter(unused -> hasLibrary())
            .map(name -> new Trial("collectives.protocol", name)));
  }

  private Decision order() {
    boolean several =
        collectives.values().stream().mapToDouble(Result.Collectives::count).sum() > 1;
    return Decision.among(
        Stream.of("fifo", "lifo").filter(unused -> several).map(name -> new Trial(ORDER, name)));
  }

  private boolean hasLibrary() {
    return endpoints.stream().anyMatch(each -> each.library().isPresent());
  }

  private String text(String key) {
    return field(key).text();
  }

  private Field field(String key) {
    return root.findDotted(key).orElseThrow();
  }
}
