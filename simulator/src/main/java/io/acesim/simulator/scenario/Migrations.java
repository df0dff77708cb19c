package io.acesim.simulator.scenario;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import java.util.List;
import java.util.Optional;

/** Rewrites the keys of a file stored by an earlier release, as it is read. */
final class Migrations {
  private Migrations() {}

  static Node.Mapping machine(Node.Mapping machine, boolean longJob) {
    Node.Mapping migrated = Deratings.migrated(timedChannels(machine), longJob);
    for (String list : List.of("unlike", "groups")) {
      if (machine.entries().get(list) instanceof Node.Sequence chips) {
        List<Node> items =
            chips.items().stream()
                .map(chip -> chip instanceof Node.Mapping keys ? machine(keys, longJob) : chip)
                .toList();
        migrated = migrated.with(list, new Node.Sequence(items, chips.origin()));
      }
    }
    return migrated;
  }

  /**
   * A library's time was once a formula, with {@code knee} and {@code slice} to shape it. Its
   * {@code step} held two trips to memory and its {@code proxy} the network's latency, which are
   * now timed by themselves.
   */
  private static Node.Mapping timedChannels(Node.Mapping machine) {
    List<String> path = List.of("endpoint", "channels");
    if (!(Trees.find(machine, path).orElse(null) instanceof Node.Mapping old)
        || !(old.entries().containsKey("knee") || old.entries().containsKey("slice"))) {
      return machine;
    }
    var keys = new Field("machine", machine);
    long memoryPs =
        latencyPs(keys.findDotted("cache.latency")) + latencyPs(keys.findDotted("hbm.latency"));
    long networkPs =
        latencyPs(
            Trees.find(machine, List.of("fabric", "dimensions", "1", "latency"))
                .map(node -> new Field("machine.fabric.dimensions.1.latency", node)));
    Node.Mapping channels = old.without("knee").without("slice");
    Node step = old.entries().get("step");
    if (step != null && Presets.isSaved(keys)) {
      // A saved machine has no preset to take the newer keys from. Its Simple paid two more steps,
      // which are the barriers now, and its trees had their channels' whole rate.
      channels =
          channels
              .with("barrier", step)
              .with("tree_rate", new Node.Scalar("1", false, step.origin()));
    }
    channels = shortened(shortened(channels, "step", 2 * memoryPs), "proxy", networkPs);
    return Trees.with(machine, path, channels);
  }

  private static Node.Mapping shortened(Node.Mapping channels, String key, long byPs) {
    return new Field("machine.endpoint.channels", channels)
        .find(key)
        .map(
            time -> {
              // A fit scales a value, so none is left at zero.
              long ps = Math.max(time.latencyPs() / 100, time.latencyPs() - byPs);
              return channels.with(key, new Node.Scalar(ps + " ps", false, time.node().origin()));
            })
        .orElse(channels);
  }

  /**
   * {@code pointwise_passes} once multiplied the bytes of the kernels between products. From 2 up
   * it stood for software that fuses nothing.
   */
  static Node.Mapping workload(Node.Mapping workload) {
    String old = "pointwise_passes";
    Optional<Field> passes = new Field("workload", workload).find(old);
    Node.Mapping migrated = workload.without(old);
    if (passes.isEmpty()
        || passes.get().text().equalsIgnoreCase("auto")
        || workload.entries().containsKey("fuses")) {
      return migrated;
    }
    String fuses = passes.get().number(1, 100) < 2 ? "all" : "none";
    return migrated.with("fuses", new Node.Scalar(fuses, false, passes.get().node().origin()));
  }

  private static long latencyPs(Optional<Field> field) {
    return field.map(Field::latencyPs).orElse(0L);
  }
}
