package io.acesim.simulator.astra;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.util.LinkedHashMap;
import java.util.List;

/**
 * The chip that a system file's roofline describes: one peak for all arithmetic, and one memory.
 */
final class Roofline {
  private static final String SWITCH = "roofline-enabled";

  private Roofline() {}

  static boolean isOn(AstraKeys system) {
    return system.find(SWITCH).filter(AstraKeys::isOn).isPresent();
  }

  /** Gives the scenario's chip those rates, with paths on the chip that keep up with its memory. */
  static Scenario applied(AstraKeys system, Scenario scenario) {
    if (!isOn(system)) {
      system.ignore("it applies only with " + SWITCH + ".", "peak-perf");
      return scenario;
    }
    Field peak = system.get("peak-perf");
    Field memory = system.get("local-mem-bw");
    Field machine = ScenarioAccess.resolve(scenario).root().get("machine");
    Field compute = machine.get("compute");
    double flopsPerCycle =
        1e12
            * peak.number(1e-3, 1e6)
            / compute.get("units").integer(1, Integer.MAX_VALUE)
            / compute.get("clock").hertz();
    double bytesPerSecond = 1e9 * memory.number(1e-3, 1e6);
    var keys = new LinkedHashMap<String, Node>();
    keys.put("machine.compute.matrix_flops_per_cycle", AstraKeys.value(flopsPerCycle, peak));
    keys.put("machine.compute.vector_flops_per_cycle", AstraKeys.value(flopsPerCycle, peak));
    keys.put("machine.hbm.bandwidth", AstraKeys.value(memory.text() + " GB/s", memory));
    keys.put("machine.hbm.efficiency.stream", AstraKeys.value(1, memory));
    keys.put("machine.hbm.efficiency.mixed", AstraKeys.value(1, memory));
    keys.put("machine.noc.efficiency", AstraKeys.value(1, memory));
    long wider =
        (long) Math.ceil(bytesPerSecond / machine.get("hbm").get("bandwidth").bytesPerSecond());
    for (String key :
        List.of("compute.port_width", "compute.bytes_in_flight", "cache.slice_width", "noc.flit")) {
      long bytes = wider * machine.findDotted(key).orElseThrow().bytes();
      keys.put("machine." + key, AstraKeys.value(bytes + " B", memory));
    }
    return ScenarioAccess.merged(scenario, keys);
  }
}
