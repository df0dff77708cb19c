package io.acesim.simulator;

import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.input.Documents;
import io.acesim.simulator.machine.Machine;
import io.acesim.workloads.graph.ModelFacts;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a run of a transformer achieved.
 *
 * @param flopsUtilisation the matrix work that the tokens need, as a share of what all the ranks
 *     could do in the time at their 16-bit peak
 * @param capacityBytes of the rank that needs most
 */
public record ModelFigures(
    ModelFacts facts, double tokensPerSecond, double flopsUtilisation, long capacityBytes) {
  static ModelFigures of(ModelFacts facts, Machine machine, double seconds, long capacityBytes) {
    double peakFlops = 0;

    for (Machine.RankClass ranks : machine.classes()) {
      ComputeConfig compute = ranks.chip().compute();
      peakFlops +=
          (double) ranks.ranks().cardinality()
              * compute.units()
              * ranks.chip().power().ratedHz()
              * compute.matrix().flopsPerCycle();
    }
    return new ModelFigures(
        facts,
        (double) facts.tokens() / seconds,
        facts.flops() / (seconds * peakFlops),
        capacityBytes);
  }

  /** Whether the rank that needs most memory has enough. */
  public boolean fits() {
    return facts.memory().total() <= (double) capacityBytes;
  }

  /** What that rank holds, in bytes by purpose. */
  public Map<String, Double> memoryBytes() {
    ModelFacts.Memory memory = facts.memory();
    var parts = new LinkedHashMap<String, Double>();
    parts.put("weights", memory.weights());
    parts.put("gradients", memory.gradients());
    parts.put("optimiser", memory.optimiser());
    parts.put("activations", memory.activations());
    parts.put("kv_cache", memory.kvCache());
    return parts;
  }

  Map<String, Object> toData() {
    var memory = new LinkedHashMap<String, Object>();
    memoryBytes().forEach((part, bytes) -> memory.put(part, Math.round(bytes)));
    memory.putAll(
        Documents.map("total", Math.round(facts.memory().total()), "capacity", capacityBytes));
    return Documents.map(
        "parameters",
        facts.parameters(),
        "active_parameters",
        facts.activeParameters(),
        "tokens",
        facts.tokens(),
        "flops",
        facts.flops(),
        "tokens_per_s",
        tokensPerSecond,
        "flops_utilisation",
        flopsUtilisation,
        "memory_bytes_per_rank",
        memory,
        "fits",
        fits());
  }
}
