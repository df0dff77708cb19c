package io.acesim.memory.cycle;

import io.acesim.core.Traffic;
import io.acesim.core.plugin.ArbiterDesign;
import io.acesim.core.probe.Probes;
import io.acesim.memory.Arbitration;
import java.util.Map;
import java.util.TreeMap;

/** One chip's arbiter from a plugin, with its counters. */
final class PluginArbiter {
  private final Map<String, long[]> counts = new TreeMap<>();
  private final ArbiterDesign.Arbiter arbiter;

  PluginArbiter(Arbitration.Designed plugin) {
    arbiter =
        plugin
            .design()
            .arbiter()
            .apply(
                name -> {
                  long[] count =
                      counts.computeIfAbsent(plugin.name() + "." + name, unused -> new long[1]);
                  return () -> count[0]++;
                });
  }

  Access choose(int channel, Access compute, Access communication, long nowPs) {
    return arbiter.next(channel, nowPs - compute.queuedPs, nowPs - communication.queuedPs)
            == Traffic.COMPUTE
        ? compute
        : communication;
  }

  void offer(Probes probes) {
    counts.forEach(
        (name, count) -> probes.counters().add(new Probes.Counter(name, () -> (double) count[0])));
  }
}
