package io.acesim.aceengine.library;

import static java.util.Objects.requireNonNull;

import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a library from the {@code machine.endpoint} keys. */
public final class LibraryReader {
  private static final String NONE = "none";

  /** What the machine's {@code channels} describe; the two names mean the same. */
  private static final List<String> OWN = List.of("nccl", "rccl");

  private static final Type<Integer> COUNT = Types.integer(1, 1 << 16);
  private static final String A100 = "assumed: about A100's";
  private static final String FITTED = "fitted once, to the measured collectives of all machines";

  /** Endpoints of other kinds leave the library's keys alone. */
  public static final Condition IN_USE =
      new Condition(
          "with a library, which machine.endpoint.library names",
          List.of("machine.endpoint.library", "machine.endpoint.kind"),
          scenario ->
              !Condition.has(scenario, "machine.endpoint.library", NONE)
                  || !Condition.has(scenario, "machine.endpoint.kind", "sm"));

  public static final Section KEYS = new Section("machine.endpoint");

  private static final Section SM = KEYS.only(Condition.allowed("to the sm endpoint"));
  private static final Section USED = KEYS.only(IN_USE);
  private static final Key<String> LIBRARY =
      SM.key(
          "library",
          Types.openChoice(List.of(NONE, "nccl", "rccl")),
          "nccl or rccl, which channels describes; one of other_libraries; or none for bare kernels",
          NONE,
          "units move data as fast as their ports");
  private static final Key<Map<String, Field>> OTHERS =
      SM.key(
          "other_libraries",
          Types.of("a mapping", Field::entries),
          "by name: rate, as a share of channels.rate, and start, the time it adds to each collective",
          "{deepep: {rate: 0.7, start: 45 us}, mscclpp-1024: {rate: 0.78}, mscclpp-512: {rate: 0.44}}",
          "fitted: DeepEP on H100, and MSCCL++ with 1024 and 512 threads a block on A100");
  private static final Key<Double> RATE =
      USED.key(
          "channels.rate",
          Types.BYTES_PER_SECOND,
          "what one channel moves in a step, with the Simple protocol",
          "13 GB/s",
          A100);
  private static final Key<Double> LL_RATE =
      USED.key(
          "channels.ll_rate", Types.SHARE, "the same with LL, as a share of that", "0.28", FITTED);
  private static final Key<Double> LL128_RATE =
      USED.key("channels.ll128_rate", Types.SHARE, "the same with LL128", "0.76", FITTED);
  private static final Key<Double> STORE_EFFICIENCY =
      USED.key(
          "channels.store_efficiency",
          Types.SHARE,
          "the share of a node link's payload rate that a unit's stores attain",
          "0.9",
          A100);
  private static final Key<Double> KNEE =
      USED.key(
          "channels.knee",
          Types.number(1, 1000),
          "how sharply the rate turns from the channels' to the links'; 1 adds their times",
          "6",
          FITTED);
  private static final Key<Integer> PER_NIC =
      USED.key(
          "channels.per_nic",
          COUNT,
          "across nodes, the channels for each NIC in use",
          "4",
          "assumed: NCCL finds two rings through a NIC and doubles them");
  private static final Key<Integer> IN_SWITCH =
      USED.key(
          "channels.in_switch",
          COUNT,
          "the channels used when the switch reduces",
          "16",
          "NCCL's logs on H100");
  private static final Key<Integer> UNIT_MULTIPLE =
      USED.key(
          "channels.unit_multiple",
          COUNT,
          "computation loses units in multiples of this, where blocks are dealt evenly to so many groups",
          "1",
          "any free unit takes the next block");
  private static final Key<Long> SLICE =
      USED.key(
          "channels.slice",
          Types.bytes(0, 1L << 40),
          "what a channel moves before its peer can begin",
          "352 KiB",
          FITTED);
  private static final Key<Long> DRIFT =
      USED.key(
          "channels.drift",
          Types.bytes(1, 1L << 40),
          "what each channel stores of its own share before the others keep the links busy meanwhile",
          "7.4 MiB",
          FITTED);
  private static final Key<Long> STEP =
      USED.key(
          "channels.step",
          Types.LATENCY_PS,
          "what polling adds to each crossing of a link in a node",
          "600 ns",
          A100);
  private static final Key<Long> PROXY =
      USED.key(
          "channels.proxy",
          Types.LATENCY_PS,
          "the host's part in each step that uses a NIC",
          "2.5 us",
          A100);
  private static final Key<Long> NETWORK_START =
      USED.key(
          "channels.network_start",
          Types.LATENCY_PS,
          "the extra start-up time of a collective that leaves the node",
          "22 us",
          FITTED);
  private static final Key<Long> SWITCH_START =
      USED.key(
          "channels.switch_start",
          Types.LATENCY_PS,
          "the same for one that the switch reduces",
          "47 us",
          FITTED);

  /** Another library: its rate as a share of the machine's own, and the time it takes to start. */
  private record Other(double rateShare, long startPs) {
    static Other read(Field keys) {
      keys.allowOnly("rate", "start");
      return new Other(
          keys.get("rate").number(0.001, 1000),
          keys.find("start").map(Field::latencyPs).orElse(0L));
    }
  }

  private LibraryReader() {}

  /** Empty for {@code library: none}; the other keys are checked even then. */
  public static Optional<Library> read(Field keys, int mostChannels) {
    var known = new LinkedHashMap<String, Other>();
    Stream.concat(Stream.of(NONE), OWN.stream()).forEach(name -> known.put(name, new Other(1, 0)));
    OTHERS.in(keys).forEach((name, own) -> known.put(name, Other.read(own)));
    String name = LIBRARY.field(keys).choice(known.keySet());
    Other chosen = requireNonNull(known.get(name));
    var library =
        new Library(
            new Library.Channels(
                mostChannels,
                PER_NIC.in(keys),
                IN_SWITCH.in(keys),
                UNIT_MULTIPLE.in(keys),
                new Library.Rates(
                    chosen.rateShare() * RATE.in(keys), LL_RATE.in(keys), LL128_RATE.in(keys)),
                STORE_EFFICIENCY.in(keys),
                KNEE.in(keys),
                SLICE.in(keys),
                DRIFT.in(keys)),
            new Library.Delays(
                chosen.startPs(),
                STEP.in(keys),
                PROXY.in(keys),
                NETWORK_START.in(keys),
                SWITCH_START.in(keys)));
    return name.equals(NONE) ? Optional.empty() : Optional.of(library);
  }
}
