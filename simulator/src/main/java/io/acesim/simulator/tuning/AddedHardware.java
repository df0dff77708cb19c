package io.acesim.simulator.tuning;

import io.acesim.aceengine.endpoint.Endpoint;
import io.acesim.simulator.Scenario;
import io.acesim.simulator.ScenarioAccess;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a variant adds to the chip, as far as the cheaper of two can be told.
 *
 * @param areaMm2 of its engines; the other kinds have no estimate
 */
public record AddedHardware(Kind kind, double areaMm2) {
  static final Comparator<AddedHardware> CHEAPEST_FIRST =
      Comparator.comparing(AddedHardware::kind).thenComparingDouble(AddedHardware::areaMm2);

  /** From the least change to the most. */
  public enum Kind {
    NOTHING,
    DMA_ADDERS,
    MEMORY_ADDERS,
    ENGINE
  }

  /** Keys that are software, that only say how to simulate, or whose cost is counted here. */
  private static final Pattern PRICED =
      Pattern.compile(
          "given|compare|plan|description|overlap|fold|collectives|workload\\.via"
              + "|workload\\.([tpce]p|cp_exchange|expert_tp|micro_batch|pipeline_schedule|virtual_stages"
              + "|ep_overlap|zero|shards|recompute|tp_chunks|split_tokens)"
              + "|machine\\.hbm\\.(arbitration|priority)"
              + "|machine\\.endpoint\\.(kind|library|sms|reserve_sms|staging|hbm_bandwidth|hbm_budget"
              + "|channels\\.(per_nic|across_nodes|in_switch)|sram|sram_split|fsms|alus|alu_width)");

  /** Empty if it has a plugin's endpoint, of which nothing says what it is made. */
  static Optional<AddedHardware> of(Tuned variant, String ownKind) {
    List<Endpoint> endpoints = ScenarioAccess.endpoints(variant.result());
    double areaMm2 = variant.result().cost().engineAreaMm2();
    return endpoints.stream().anyMatch(Endpoint::fromPlugin)
        ? Optional.empty()
        : endpoints.stream()
            .map(each -> new AddedHardware(kindOf(each.kind(), ownKind), areaMm2))
            .max(CHEAPEST_FIRST);
  }

  /** Two variants can be ranked by what they add only if this is the same for both. */
  static Map<String, Object> everythingElse(Scenario scenario) {
    var values = new LinkedHashMap<String, Object>();
    scenario.resolved().forEach((key, value) -> collect(key, value, values));
    return values;
  }

  /** Every chip has compute units and copy engines. An engine's area counts even if it is there. */
  private static Kind kindOf(String endpoint, String ownKind) {
    return switch (endpoint) {
      case "ace" -> Kind.ENGINE;
      case "reducing-dma" -> endpoint.equals(ownKind) ? Kind.NOTHING : Kind.DMA_ADDERS;
      case "near-memory" -> endpoint.equals(ownKind) ? Kind.NOTHING : Kind.MEMORY_ADDERS;
      default -> Kind.NOTHING;
    };
  }

  private static void collect(String path, Object value, Map<String, Object> values) {
    if (PRICED.matcher(path).matches()) {
      return;
    }
    if (value instanceof Map<?, ?> mapping) {
      mapping.forEach((key, inner) -> collect(path + "." + key, inner, values));
    } else {
      values.put(path, value);
    }
  }
}
