package io.acesim.simulator.scenario;

import io.acesim.aceengine.algorithm.Selection;
import io.acesim.aceengine.endpoint.ChunkPipeline;
import io.acesim.aceengine.library.ChannelLayout;
import io.acesim.aceengine.library.LibraryReader;
import io.acesim.aceengine.library.TuningOverrides;
import io.acesim.core.QueueOrder;
import io.acesim.core.Time;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.core.output.RelativePaths;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.machine.Machine;
import io.acesim.simulator.machine.Splitting;
import java.util.List;
import java.util.Optional;

/** Turns the resolved {@code collectives} keys into a policy. */
public final class PolicyReader {
  static final Section KEYS = new Section("collectives");

  private static final Section SPLIT =
      KEYS.only(Condition.allowed("where collectives.splits is 1 or more"));
  private static final Key<Integer> SPLITS =
      KEYS.key(
          "splits",
          Types.integer(0, 1 << 16),
          "if not 0, the parts of a collective that queue at each dimension, as in ASTRA-sim",
          "0",
          "default");
  private static final Key<Integer> ACTIVE_SPLITS =
      SPLIT.key(
          "active_splits",
          Types.integer(1, 256),
          "the splits that one direction of a dimension serves at once",
          "1",
          "default");
  private static final Key<Long> ENDPOINT_DELAY =
      SPLIT.key(
          "endpoint_delay",
          Types.LATENCY_PS,
          "what a split pays at the start of a phase and after each step",
          "0 ns",
          "default");
  private static final Key<Double> REDUCE_BANDWIDTH =
      SPLIT.key(
          "reduce_bandwidth",
          Types.BYTES_PER_SECOND,
          "if given, a split also waits while each sum is read twice and written at this rate");
  private static final Key<QueueOrder> ORDER =
      KEYS.key(
          "order",
          Types.choice(QueueOrder.class),
          "which of a group's waiting collectives goes first",
          "lifo",
          "ASTRA-sim's default");
  private static final Key<Long> CHUNK =
      KEYS.only(LibraryReader.NOT_IN_CHARGE)
          .key(
              "chunk",
              Types.bytes(256, 1L << 40),
              "the largest piece of a collective that pipelines by itself",
              "64 KiB",
              "ACE paper (unconfirmed)");
  private static final Key<Long> MESSAGE =
      KEYS.key(
          "message",
          Types.bytes(64, 1L << 30),
          "the largest piece of a chunk that is sent and reduced in one go",
          "8 KiB",
          "ACE paper (unconfirmed)");

  /** A reduction reads both terms and writes the sum. */
  private static final int REDUCE_PASSES = 3;

  private PolicyReader() {}

  static CollectivePolicy read(Field root, Machine machine, Context context) {
    Field keys = root.get("collectives");
    var choice = AlgorithmChoice.read(keys, machine, context);
    Selection selection =
        Selection.read(
            keys, choice.algorithm(), Condition.has(root, "machine.endpoint.library", "rccl"));
    Optional<Splitting> splitting = splitting(keys);
    if (splitting.isPresent() && machine.library(Optional.empty()).isPresent()) {
      throw SPLITS
          .field(keys)
          .error(
              "this machine's library cuts collectives up by itself. Take machine.endpoint.library away, or choose another endpoint.");
    }
    return new CollectivePolicy(
        selection,
        ORDER.in(keys),
        CHUNK.in(keys),
        MESSAGE.in(keys),
        Resolved.OVERLAP.in(root),
        selection.spellsOut()
            ? new TuningOverrides(Optional.of(ChannelLayout.GIVEN), choice.overrides().protocol())
            : choice.overrides(),
        splitting,
        !context.additions().all().isEmpty(),
        context.cache(ChunkPipeline.Cache.class, ChunkPipeline.Cache::new));
  }

  /** The scenario with its MSCCL files named so that they are found from any folder. */
  public static Node.Mapping withAbsolutePaths(Field root) {
    Node.Mapping scenario = root.mapping();
    Field files = root.get("collectives").get("msccl");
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
    Optional<Field> memory = REDUCE_BANDWIDTH.given(keys);
    var splitting =
        new Splitting(
            SPLITS.in(keys),
            ACTIVE_SPLITS.in(keys),
            ENDPOINT_DELAY.in(keys),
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
