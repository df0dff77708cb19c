package io.acesim.validation;

import io.acesim.core.CollectiveKind;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.simulator.Catalog;
import io.acesim.simulator.Result;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import io.acesim.simulator.scenario.Bundle;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The flow fidelity beside the cycle fidelity, on a fixed grid of scenarios on every preset. */
public record Agreement(List<Row> rows) {
  private static final long LARGE_BYTES = 16 << 20;

  /** On the other presets, where cycle costs more for a byte. */
  private static final long PRESET_BYTES = 4 << 20;

  /** Below this share of a run, contention is too small to be held to cycle's. */
  private static final double LEAST_CONTENTION = 0.05;

  /** What runs beside a collective; its size follows the collective's, so that the two overlap. */
  public enum Beside {
    NOTHING,
    /** A square product, bound by arithmetic. */
    GEMM,
    /** Eight times the collective's bytes, half read and half written. */
    STREAM
  }

  /** One scenario. With no {@code kind}, the kernel runs alone. */
  public record Case(
      String machine,
      String endpoint,
      Optional<CollectiveKind> kind,
      long bytes,
      Beside beside,
      String arbitration) {
    /** One on the paper's chip. */
    Case(String endpoint, CollectiveKind kind, long bytes, Beside beside, String arbitration) {
      this(Bundle.BASE_MACHINE, endpoint, Optional.of(kind), bytes, beside, arbitration);
    }

    public String collective() {
      return kind.map(Names::of).orElse("none");
    }

    /** The difference in time that flow is held to. */
    public double allowed() {
      if (!machine.equals(Bundle.BASE_MACHINE)) {
        return 0.07;
      }
      return bytes >= LARGE_BYTES ? 0.05 : 0.15;
    }

    Scenario scenario() {
      int side = bytes > LARGE_BYTES ? 3072 : bytes >= PRESET_BYTES ? 2048 : 1024;
      String kernel =
          switch (beside) {
            case NOTHING -> "";
            case GEMM -> "{id: kernel, op: gemm, m: %s, n: %<s, k: %<s}, ".formatted(side);
            case STREAM -> "{id: kernel, op: compute, bytes: %s}, ".formatted(8 * bytes);
          };
      String collective =
          kind.isEmpty() ? "" : "{id: collective, op: %s, size: %s}".formatted(collective(), bytes);
      Scenario scenario = Scenario.parse("workload: {ops: [%s%s]}".formatted(kernel, collective));
      return machine.equals(Bundle.BASE_MACHINE)
          ? scenario
              .with("collectives.algorithm", "ring")
              .with("machine.endpoint.kind", endpoint)
              .with("machine.hbm.arbitration", arbitration)
          : scenario
              .with("machine.preset", machine)
              .with("machine.ranks", kind.isEmpty() ? "1" : "8")
              .with("machine.endpoint.kind", endpoint);
    }
  }

  /** One scenario's results at both fidelities. */
  public record Row(Case scenario, Result flow, Result cycle) {
    /** As a share of cycle's time; negative when flow is quicker. */
    public double difference() {
      return flow.seconds() / cycle.seconds() - 1;
    }

    /** Whether its time holds, and its contention is within a quarter where that is large. */
    public boolean holds() {
      double lost = cycle.breakdown().totalContention();
      return Math.abs(difference()) <= scenario.allowed()
          && (lost <= LEAST_CONTENTION * cycle.seconds()
              || Math.abs(flow.breakdown().totalContention() - lost) <= lost / 4);
    }

    Map<String, Object> toData() {
      return Documents.map(
          "machine",
          scenario.machine(),
          "endpoint",
          scenario.endpoint(),
          "collective",
          scenario.collective(),
          "bytes",
          scenario.bytes(),
          "beside",
          Names.of(scenario.beside()),
          "arbitration",
          scenario.arbitration(),
          "flow_s",
          flow.seconds(),
          "cycle_s",
          cycle.seconds(),
          "difference",
          difference(),
          "allowed",
          scenario.allowed(),
          "flow_contention_s",
          flow.breakdown().totalContention(),
          "cycle_contention_s",
          cycle.breakdown().totalContention());
    }
  }

  /**
   * Every endpoint, alone and beside each kernel, at two sizes; then other kinds and arbitration
   * modes. Then each other preset, with each kernel alone and beside its own endpoint.
   */
  public static List<Case> grid() {
    var cases = new ArrayList<Case>();
    for (String endpoint : Catalog.endpoints().keySet()) {
      for (long bytes : List.of(1L << 20, LARGE_BYTES)) {
        for (Beside beside : Beside.values()) {
          cases.add(new Case(endpoint, CollectiveKind.ALL_REDUCE, bytes, beside, "shared"));
        }
      }
    }
    for (String endpoint : List.of("sm", "ace")) {
      cases.add(new Case(endpoint, CollectiveKind.ALL_REDUCE, 64L << 20, Beside.NOTHING, "shared"));
      cases.add(new Case(endpoint, CollectiveKind.ALL_REDUCE, 64L << 20, Beside.GEMM, "shared"));
      for (CollectiveKind kind :
          List.of(
              CollectiveKind.ALL_GATHER,
              CollectiveKind.REDUCE_SCATTER,
              CollectiveKind.ALL_TO_ALL)) {
        cases.add(new Case(endpoint, kind, LARGE_BYTES, Beside.STREAM, "shared"));
      }
      for (String arbitration : List.of("partitioned", "priority")) {
        cases.add(
            new Case(endpoint, CollectiveKind.ALL_REDUCE, LARGE_BYTES, Beside.STREAM, arbitration));
      }
    }
    for (String machine : Bundle.MACHINES) {
      Field keys =
          ScenarioAccess.resolve(Scenario.parse("machine: {preset: %s}".formatted(machine)))
              .root()
              .get("machine");
      // A machine of device groups has no chip of its own.
      if (machine.equals(Bundle.BASE_MACHINE) || keys.find("groups").isPresent()) {
        continue;
      }
      String endpoint = keys.get("endpoint").get("kind").text();
      for (Beside beside : List.of(Beside.GEMM, Beside.STREAM)) {
        cases.add(new Case(machine, endpoint, Optional.empty(), PRESET_BYTES, beside, "shared"));
        cases.add(
            new Case(
                machine,
                endpoint,
                Optional.of(CollectiveKind.ALL_REDUCE),
                PRESET_BYTES,
                beside,
                "shared"));
      }
    }
    return cases;
  }

  /** Runs each case at both fidelities through {@code runner}, which keeps their order. */
  public static Agreement run(List<Case> cases, Function<List<Scenario>, List<Result>> runner) {
    Iterator<Result> results =
        runner
            .apply(
                cases.stream()
                    .map(Case::scenario)
                    .flatMap(flow -> Stream.of(flow, flow.with("fidelity", "cycle")))
                    .toList())
            .iterator();
    return new Agreement(
        cases.stream().map(each -> new Row(each, results.next(), results.next())).toList());
  }

  public Map<String, Object> toData() {
    return Documents.map("rows", rows.stream().map(Row::toData).toList());
  }
}
