package io.acesim.aceengine.library;

import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.core.plugin.EndpointDesign;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Reads a library from the {@code machine.endpoint} keys. */
public final class LibraryReader {
  private static final String NONE = "none";

  /** What the machine's {@code channels} describe; the two names mean the same. */
  private static final List<String> OWN = List.of("nccl", "rccl");

  private static final String SYMMETRIC = "nccl-symmetric";

  private static final Type<Integer> COUNT = Types.integer(1, 1 << 16);
  private static final String A100 = "assumed: about A100's";
  private static final String FITTED = "fitted once, to the measured collectives of all machines";

  /** Whatever the endpoint's kind, since a scenario may hold the keys of every kind. */
  public static final Condition IN_USE =
      new Condition(
          "with a library, which machine.endpoint.library names",
          List.of("machine.endpoint.library"),
          scenario -> !Condition.has(scenario, "machine.endpoint.library", NONE));

  /** Where a library runs every collective, and so cuts and stages them by its own rules. */
  public static final Condition NOT_IN_CHARGE =
      new Condition(
          "without a library, which cuts and stages collectives by its own rules (machine.endpoint.library: none)",
          List.of("machine.endpoint.library", "machine.endpoint.kind"),
          scenario ->
              Condition.has(scenario, "machine.endpoint.library", NONE)
                  || !Condition.has(scenario, "machine.endpoint.kind", "sm"));

  public static final Section KEYS = new Section("machine.endpoint");

  private static final Section SM = KEYS.only(Condition.allowed("to the sm endpoint"));
  private static final Section USED = KEYS.only(IN_USE);
  private static final Key<String> LIBRARY =
      SM.key(
          "library",
          Types.openChoice(List.of(NONE, "nccl", "rccl", SYMMETRIC)),
          "nccl or rccl, which channels describes; nccl-symmetric, the same on registered buffers; one of other_libraries; or none for bare kernels",
          NONE,
          "units move data as fast as their ports");
  private static final Key<Map<String, Field>> OTHERS =
      SM.key(
          "other_libraries",
          Types.of("a mapping", Field::entries),
          "by name: rate, as a share of channels.rate, and start, the time it adds to each collective; for one that has only all-to-alls, experts: store_efficiency, sum_rate and low_latency_start",
          "{deepep: {rate: 0.68, start: 45 us, experts: {store_efficiency: 0.77, sum_rate: 0.69, low_latency_start: 15 us}}, trtllm-two-sided: {rate: 1, experts: {store_efficiency: 0.6}}, mscclpp-1024: {rate: 0.78}, mscclpp-512: {rate: 0.44}}",
          "fitted: DeepEP on H100 and H800, the links' share of TensorRT-LLM's exchange on GB200, and MSCCL++ with 1024 and 512 threads a block on A100");
  private static final Key<Double> RATE =
      USED.key(
          "channels.rate",
          Types.BYTES_PER_SECOND,
          "what one channel moves in a step, with the Simple protocol",
          "13 GB/s",
          A100);
  private static final Key<Double> LL_RATE =
      USED.key(
          "channels.ll_rate", Types.SHARE, "the same with LL, as a share of that", "0.385", FITTED);
  private static final Key<Double> LL128_RATE =
      USED.key("channels.ll128_rate", Types.SHARE, "the same with LL128", "0.736", FITTED);
  private static final Key<Double> TREE_RATE =
      USED.key(
          "channels.tree_rate",
          Types.SHARE,
          "the share of those rates in a tree, whose threads are split between the ways up and down",
          "0.494",
          FITTED);
  private static final Key<Double> STORE_EFFICIENCY =
      USED.key(
          "channels.store_efficiency",
          Types.SHARE,
          "the share of a node link's payload rate that a unit's stores attain",
          "0.9",
          A100);

  private static final Key<Integer> PER_NIC =
      USED.key(
          "channels.per_nic",
          COUNT,
          "across nodes, the channels for each NIC in use",
          "4",
          "assumed: NCCL finds two rings through a NIC and doubles them");
  private static final Key<Integer> ACROSS_NODES =
      USED.key(
          "channels.across_nodes",
          COUNT,
          "the most channels of a collective that leaves the node",
          "16",
          "NCCL's graph/connect.cc");
  private static final Key<Integer> TREE_NICS =
      USED.key(
          "channels.tree_nics",
          COUNT,
          "the most NICs of a node that trees use",
          "8",
          "fitted to the measured all-reduces across GB200 racks");
  private static final Key<Integer> IN_SWITCH =
      USED.key(
          "channels.in_switch",
          COUNT,
          "the channels used when the switch reduces",
          "16",
          "NCCL's logs on H100");
  private static final Key<Integer> UNITS_EACH =
      USED.key(
          "channels.units_each",
          COUNT,
          "the compute units that one channel keeps from computation if it starts while no kernel runs, and so is placed first",
          "1",
          "NCCL gives a block an SM to itself");
  private static final Key<Integer> UNIT_MULTIPLE =
      USED.key(
          "channels.unit_multiple",
          COUNT,
          "computation loses units in multiples of this, where blocks are dealt evenly to so many groups",
          "1",
          "any free unit takes the next block");

  private static final Key<Long> DRIFT =
      USED.key(
          "channels.drift",
          Types.bytes(1 << 10, 1L << 40),
          "with Simple, what each channel of a ring sends in a step before the channels fall out of step",
          "5.53 MiB",
          FITTED);
  private static final Key<Long> STEP =
      USED.key(
          "channels.step",
          Types.LATENCY_PS,
          "what it takes to see a flag, in each step",
          "20 ns",
          "assumed: next to nothing, as the trips to memory and the link are timed apart from it");
  private static final Key<Long> BARRIER =
      USED.key(
          "channels.barrier",
          Types.LATENCY_PS,
          "what it takes for a block's threads to meet: once in each step of LL128, and twice in Simple's",
          "1 us",
          A100);
  private static final Key<Long> PROXY =
      USED.key(
          "channels.proxy",
          Types.LATENCY_PS,
          "the host's part in each channel's send through a NIC",
          "0.42 us",
          FITTED);
  private static final Key<Long> NETWORK_START =
      USED.key(
          "channels.network_start",
          Types.LATENCY_PS,
          "the extra start-up time of a collective that leaves the node",
          "23.1 us",
          FITTED);
  private static final Key<Long> SWITCH_START =
      USED.key(
          "channels.switch_start",
          Types.LATENCY_PS,
          "the same for one whose staged kernels reduce in the switch",
          "78.8 us",
          FITTED);
  private static final Key<Double> SYMMETRIC_LAUNCH =
      USED.key(
          "channels.symmetric_launch",
          Types.SHARE,
          "the share of launch that a symmetric kernel takes to start",
          "0.6",
          "derived: NCCL's tuner has 4.5 us for a small symmetric all-reduce on Hopper, with its one step");

  private LibraryReader() {}

  /** The library that {@code machine.endpoint.library} names; empty for none. */
  public static Optional<String> named(Field keys) {
    String name =
        LIBRARY
            .field(keys)
            .choice(Stream.concat(Stream.of(NONE), known(keys).keySet().stream()).toList());
    return name.equals(NONE) ? Optional.empty() : Optional.of(name);
  }

  /** Every library by name, on the units and the path of these bare {@code kernels}. */
  public static Map<String, Library> read(Field keys, EndpointDesign kernels, long launchPs) {
    var counts =
        new Channels.Counts(
            kernels.heldUnits().count(),
            PER_NIC.in(keys),
            ACROSS_NODES.in(keys),
            IN_SWITCH.in(keys),
            TREE_NICS.in(keys),
            UNITS_EACH.in(keys),
            UNIT_MULTIPLE.in(keys));
    var rates =
        new Channels.Rates(
            RATE.in(keys), LL_RATE.in(keys), LL128_RATE.in(keys), TREE_RATE.in(keys));
    long driftBytes = DRIFT.in(keys);
    double stores = STORE_EFFICIENCY.in(keys);
    var delays =
        new Channels.Delays(
            launchPs,
            STEP.in(keys),
            BARRIER.in(keys),
            PROXY.in(keys),
            NETWORK_START.in(keys),
            SWITCH_START.in(keys));
    OptionalLong symmetricStartPs =
        OptionalLong.of(Math.round(launchPs * SYMMETRIC_LAUNCH.in(keys)));
    var libraries = new LinkedHashMap<String, Library>();
    var channels = new Channels(counts, rates, stores, driftBytes, delays);
    known(keys)
        .forEach(
            (name, other) ->
                libraries.put(
                    name,
                    other.beside(
                        new Library(
                            channels,
                            kernels,
                            name.equals(SYMMETRIC) ? symmetricStartPs : OptionalLong.empty()))));
    return libraries;
  }

  private static Map<String, OtherLibrary> known(Field keys) {
    var known = new LinkedHashMap<String, OtherLibrary>();
    Stream.concat(OWN.stream(), Stream.of(SYMMETRIC))
        .forEach(name -> known.put(name, OtherLibrary.OWN));
    OTHERS.in(keys).forEach((name, own) -> known.put(name, OtherLibrary.read(own)));
    return known;
  }
}
