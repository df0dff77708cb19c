package io.acesim.aceengine.endpoint;

import static io.acesim.core.plugin.Stage.Chip.BUS_IN;
import static io.acesim.core.plugin.Stage.Chip.BUS_OUT;
import static io.acesim.core.plugin.Stage.Chip.READ_HBM;
import static io.acesim.core.plugin.Stage.Chip.UNIT_READ;
import static io.acesim.core.plugin.Stage.Chip.UNIT_WRITE;
import static io.acesim.core.plugin.Stage.Chip.WRITE_HBM;

import io.acesim.aceengine.library.LibraryReader;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.core.plugin.Control;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.EndpointDesign.Hold;
import io.acesim.core.plugin.EndpointDesign.Split;
import io.acesim.core.plugin.EndpointDesign.Step;
import io.acesim.core.plugin.Stage;
import io.acesim.core.plugin.Stage.Unit.Kind;
import java.util.List;
import java.util.Optional;

/** The designs that come with acesim, each beside its keys. */
public final class BuiltInEndpoints {
  public static final Section KEYS = new Section("machine.endpoint");

  private static final Section SM = only("the sm endpoint");
  private static final Section ACE = only("the ace endpoint");
  private static final Section COPYING = only("dma, reducing-dma and near-memory");
  private static final Type<Integer> COUNT = Types.integer(1, 1 << 16);
  private static final Type<Long> SIZE = Types.bytes(1, 1L << 40);
  private static final Type<Long> WIDTH = Types.bytes(1, 1 << 16);

  static final Key<Optional<Integer>> SMS =
      only("the sm and dma endpoints")
          .key(
              "sms",
              COUNT.or("all"),
              "sm: the units it holds (a library's most channels); dma: the most it borrows to reduce");
  private static final Key<Boolean> RESERVE_SMS =
      SM.key(
          "reserve_sms",
          Types.BOOLEAN,
          "whether it holds them even when no collective runs",
          "false",
          "as NCCL does; the ACE paper reserves");
  private static final Key<Long> STAGING =
      KEYS.only(LibraryReader.NOT_IN_CHARGE)
          .key("staging", SIZE, "the chunks that each phase can have in its HBM buffers");
  private static final Key<Integer> COPY_ENGINES =
      COPYING.key("copy_engines", COUNT, "how many copy engines there are");
  private static final Key<Double> COPY_BANDWIDTH =
      COPYING.key("copy_bandwidth", Types.BYTES_PER_SECOND, "the rate of one copy engine");
  private static final Key<Double> MEMORY_ADDER =
      only("the near-memory endpoint")
          .key(
              "memory_adder",
              Types.BYTES_PER_SECOND,
              "what the adders beside memory sum together",
              "2800 GB/s",
              "MTIA 300 (Meta's engineering blog, August 2026)");
  static final Key<Long> SRAM = ACE.key("sram", SIZE, "the engine's memory");
  private static final Key<String> SRAM_SPLIT =
      ACE.key(
          "sram_split",
          Types.choice(List.of("residence", "paper")),
          "how SRAM is divided among phases",
          "residence",
          "ours; the ACE paper's rule leaves the outer rings short of chunks");
  private static final Key<Integer> SRAM_BANKS = ACE.key("sram_banks", COUNT, "SRAM banks");
  private static final Key<Long> SRAM_WIDTH =
      ACE.key(
          "sram_width",
          WIDTH,
          "what one bank reads, and writes, in a cycle",
          "256 B",
          "assumed: one packet a cycle");
  static final Key<Integer> FSMS =
      ACE.key("fsms", COUNT, "state machines, each working on one chunk at a time");
  private static final Key<Integer> ALUS = ACE.key("alus", COUNT, "ALUs");
  private static final Key<Long> ALU_WIDTH =
      ACE.key(
          "alu_width", WIDTH, "what one ALU reduces in a cycle", "64 B", "ACE paper (unconfirmed)");

  private static final Cost IN_LAUNCH = new Cost("0 ns", "it is part of launch");
  private static final Cost PREPARED = new Cost("0 ns", "assumed: descriptors are prepared ahead");
  private static final Cost DOORBELL =
      new Cost(
          "2 us",
          "assumed, from 0.8 us (a doorbell on MTIA 300) to 5 us (a command, doorbell and completion on MI300X; DMA-Latte)");
  private static final ControlKeys SM_CONTROL =
      new ControlKeys(
          "sm",
          IN_LAUNCH,
          new Cost("0 ns", "threads store to all peers at once"),
          new Cost("300 ns", "assumed: a flag is polled in the cache"));
  private static final ControlKeys DMA_CONTROL =
      new ControlKeys(
          "dma",
          IN_LAUNCH,
          new Cost(
              "2 us",
              "assumed: commands queued ahead, which DMA-Latte finds 2.9x quicker than 5 us"),
          new Cost("2 us", "assumed: as long as a command, for a semaphore's release and wait"));
  private static final ControlKeys REDUCING_DMA_CONTROL =
      new ControlKeys(
          "reducing-dma",
          DOORBELL,
          PREPARED,
          new Cost(
              "700 ns", "derived: a hop takes 1 to 2 us on Trainium2, with its link and memory"));
  private static final ControlKeys NEAR_MEMORY_CONTROL =
      new ControlKeys(
          "near-memory",
          DOORBELL,
          PREPARED,
          new Cost(
              "700 ns", "assumed: as reducing-dma, since a tracker starts a prepared DMA (T3)"));
  private static final ControlKeys ACE_CONTROL =
      new ControlKeys(
          "ace",
          DOORBELL,
          PREPARED,
          new Cost("50 ns", "assumed, from 10 to 500 ns: a state machine sees its SRAM fill"));

  /** A default and its source. */
  private record Cost(String fallback, String source) {}

  /** One kind's keys under {@code control}. */
  private record ControlKeys(Key<Long> start, Key<Long> command, Key<Long> signal) {
    ControlKeys(String kind, Cost start, Cost command, Cost signal) {
      this(
          declare(kind, "start", "what it adds to launch", start),
          declare(kind, "command", "for each peer that a step sends to", command),
          declare(kind, "signal", "from a step's data arriving until it is acted on", signal));
    }

    private static Key<Long> declare(String kind, String name, String meaning, Cost cost) {
      return only(kind.equals("sm") ? "sm without a library" : "the " + kind + " endpoint")
          .key(
              "control." + kind + "." + name,
              Types.LATENCY_PS,
              meaning,
              cost.fallback(),
              cost.source());
    }

    Control in(Field keys) {
      return new Control(start.in(keys), command.in(keys), signal.in(keys));
    }
  }

  private BuiltInEndpoints() {}

  /** Units read what is sent, and both addends of a sum. */
  static EndpointDesign sm(Field keys, ComputeConfig compute) {
    return addingOnUnits(keys)
        .on(Step.FETCH, UNIT_READ)
        .holding(
            SMS.in(keys).orElse(compute.units()),
            RESERVE_SMS.in(keys) ? Hold.ALWAYS : Hold.WHILE_RUNNING)
        .controlledBy(SM_CONTROL.in(keys));
  }

  /** Copy engines cannot add, so a collective that reduces borrows compute units. */
  static EndpointDesign dma(Field keys, ComputeConfig compute) {
    return addingOnUnits(keys)
        .on(Step.FETCH, READ_HBM, copyEngines(keys))
        .readingWith(COPY_ENGINES.in(keys))
        .holding(SMS.in(keys).orElse(compute.units()), Hold.AS_NEEDED)
        .controlledBy(DMA_CONTROL.in(keys));
  }

  /** Trainium2's way: an engine reads both addends, and sends or stores their sum. */
  static EndpointDesign reducingDma(Field keys) {
    return staged(keys)
        .on(Step.FETCH, READ_HBM, copyEngines(keys))
        .on(Step.ADD, READ_HBM.times(2), copyEngines(keys))
        .on(Step.KEEP, WRITE_HBM)
        .readingWith(COPY_ENGINES.in(keys))
        .controlledBy(REDUCING_DMA_CONTROL.in(keys));
  }

  /** T3's way: what arrives updates memory in place, so a sum is read back to be sent on. */
  static EndpointDesign nearMemory(Field keys) {
    return staged(keys)
        .on(Step.SEND, READ_HBM, copyEngines(keys), BUS_OUT)
        .on(Step.ADD, new Stage.Unit("adder", MEMORY_ADDER.in(keys), 1, Kind.ADDER))
        .readingWith(COPY_ENGINES.in(keys))
        .controlledBy(NEAR_MEMORY_CONTROL.in(keys));
  }

  /**
   * The Accelerator Collectives Engine of Rashidi et al. (ISCA 2021), on the compute clock. Lines
   * are interleaved over the banks and spread over the ALUs, so a message uses all of either.
   */
  static EndpointDesign ace(Field keys, ComputeConfig compute) {
    double sramRate = compute.clockHz() * SRAM_BANKS.in(keys) * SRAM_WIDTH.in(keys);
    var read = new Stage.Unit("sram-reads", sramRate, 1, Kind.SRAM_PORT);
    var write = new Stage.Unit("sram-writes", sramRate, 1, Kind.SRAM_PORT);
    var alus =
        new Stage.Unit(
            "alus", compute.clockHz() * ALUS.in(keys) * ALU_WIDTH.in(keys), 1, Kind.ADDER);
    Split split = SRAM_SPLIT.in(keys).equals("paper") ? Split.PAPER : Split.RESIDENCE;
    return EndpointDesign.withBuffer(new EndpointDesign.Buffer(SRAM.in(keys), split, FSMS.in(keys)))
        .on(Step.LOAD, READ_HBM, BUS_OUT, write)
        .on(Step.SEND, read)
        .on(Step.RECEIVE, write)
        .on(Step.ADD, read, alus)
        .on(Step.STORE, read, BUS_IN, WRITE_HBM)
        .controlledBy(ACE_CONTROL.in(keys));
  }

  /** The interface writes what arrives to HBM. */
  private static EndpointDesign staged(Field keys) {
    return EndpointDesign.withBuffer(STAGING.in(keys))
        .on(Step.SEND, BUS_OUT)
        .on(Step.RECEIVE, BUS_IN, WRITE_HBM);
  }

  private static EndpointDesign addingOnUnits(Field keys) {
    return staged(keys).on(Step.ADD, UNIT_READ.times(2)).on(Step.KEEP, UNIT_WRITE);
  }

  private static Stage copyEngines(Field keys) {
    return new Stage.Unit(
        "copy-engines", COPY_BANDWIDTH.in(keys), COPY_ENGINES.in(keys), Kind.COPY_ENGINE);
  }

  private static Section only(String kinds) {
    return KEYS.only(Condition.allowed("to " + kinds));
  }
}
