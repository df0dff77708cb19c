package io.acesim.simulator.scenario;

import io.acesim.aceengine.algorithm.Selection;
import io.acesim.aceengine.library.Layout;
import io.acesim.aceengine.library.Wish;
import io.acesim.core.QueueOrder;
import io.acesim.core.Time;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.output.RelativePaths;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.machine.Splitting;
import java.util.List;
import java.util.Optional;

/** Turns the resolved {@code collectives} keys into a policy. */
public final class PolicyReader {
  private static final int SPLIT_LIMIT = 1 << 16;
  private static final int ACTIVE_LIMIT = 256;

  /** A reduction reads both terms and writes the sum. */
  private static final int REDUCE_PASSES = 3;

  private PolicyReader() {}

  public static CollectivePolicy read(Field root, Machine machine) {
    Field keys = root.get("collectives");
    var choice = AlgorithmChoice.read(keys, machine);
    Selection selection = Selection.read(keys, choice.algorithm());
    Optional<Splitting> splitting = splitting(keys);
    if (splitting.isPresent() && machine.library().isPresent()) {
      throw keys.get("splits")
          .error(
              "this machine's library cuts collectives up by itself. Take machine.endpoint.library away, or choose another endpoint.");
    }
    return new CollectivePolicy(
        selection,
        keys.get("order").choice(QueueOrder.class),
        keys.get("chunk").bytes(256, 1L << 40),
        keys.get("message").bytes(64, 1L << 30),
        root.get("overlap").bool(),
        selection.spellsOut()
            ? new Wish(Optional.of(Layout.GIVEN), choice.wish().protocol())
            : choice.wish(),
        splitting);
  }

  /** The scenario with its MSCCL files named so that they are found from any folder. */
  public static Node.Mapping withAbsolutePaths(Node.Mapping scenario) {
    Field files = new Field("", scenario).get("collectives").get("msccl");
    List<Node> absolute =
        files.items().stream()
            .<Node>map(
                file ->
                    new Node.Scalar(
                        RelativePaths.absolute(file.file()).toString(), true, scenario.origin()))
            .toList();
    return Trees.with(
        scenario, List.of("collectives", "msccl"), new Node.Sequence(absolute, scenario.origin()));
  }

  private static Optional<Splitting> splitting(Field keys) {
    Optional<Field> memory = keys.find("reduce_bandwidth");
    var splitting =
        new Splitting(
            keys.get("splits").integer(0, SPLIT_LIMIT),
            keys.get("active_splits").integer(1, ACTIVE_LIMIT),
            keys.get("endpoint_delay").latencyPs(),
            memory
                .map(rate -> REDUCE_PASSES * (double) Time.PS_PER_SECOND / rate.bytesPerSecond())
                .orElse(0.0));
    if (splitting.splits() > 0) {
      return Optional.of(splitting);
    } else if (splitting.active() > 1 || splitting.endpointDelayPs() > 0 || memory.isPresent()) {
      throw memory
          .orElse(keys.get(splitting.active() > 1 ? "active_splits" : "endpoint_delay"))
          .error("this needs collectives.splits to be 1 or more.");
    }
    return Optional.empty();
  }
}
