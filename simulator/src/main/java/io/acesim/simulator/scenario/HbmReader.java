package io.acesim.simulator.scenario;

import io.acesim.core.Traffic;
import io.acesim.core.Units;
import io.acesim.core.extension.Addition;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.memory.Arbitration;
import io.acesim.memory.HbmConfig;
import java.util.List;
import java.util.stream.Stream;

/** Reads HBM's rates and how they are shared; {@link DramReader} reads its stacks. */
final class HbmReader {

  private HbmReader() {}

  /** What {@code machine.hbm.arbitration} can name. */
  static List<String> arbitrations() {
    return Stream.concat(
            Stream.of("shared", "partitioned", "priority"),
            Context.DEFAULT.additions().arbiters().stream().map(Addition::name))
        .toList();
  }

  static HbmConfig read(Field keys, Field endpoint) {
    Field shares = keys.get("efficiency");
    var efficiency =
        new HbmConfig.Efficiency(
            MachineReader.share(shares.get("stream")),
            MachineReader.share(shares.get("mixed")),
            MachineReader.share(shares.get("random")));
    Field reserved = endpoint.get("hbm_bandwidth");
    var partitioned =
        new Arbitration.Partitioned(
            reserved.bytesPerSecond(), endpoint.get("hbm_budget").choice(Arbitration.Budget.class));
    var priority = new Arbitration.Priority(keys.get("priority").choice(Traffic.class));
    String mode = keys.get("arbitration").choice(arbitrations());
    Arbitration arbitration =
        switch (mode) {
          case "shared" -> new Arbitration.Shared();
          case "partitioned" -> partitioned;
          case "priority" -> priority;
          default ->
              new Arbitration.Designed(
                  mode,
                  Context.DEFAULT.additions().arbiters().stream()
                      .filter(each -> each.name().equals(mode))
                      .findFirst()
                      .orElseThrow()
                      .design(keys));
        };
    var hbm =
        new HbmConfig(
            keys.get("bandwidth").bytesPerSecond(),
            keys.get("latency").latencyPs(),
            efficiency,
            arbitration,
            keys.get("capacity").bytes(1, 1L << 50));
    if (hbm.unreservedShare() <= 0) {
      throw reserved.error(
          "%s leaves nothing for computation: HBM attains %s of its %s peak."
              .formatted(
                  reserved.text(),
                  Units.formatBytesPerSecond(hbm.streamBytesPerSecond()),
                  keys.get("bandwidth").text()));
    }
    return hbm;
  }
}
