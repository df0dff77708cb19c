package io.acesim.aceengine.endpoint;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.library.LibraryReader;
import io.acesim.core.extension.Addition;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.key.Condition;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Type;
import io.acesim.core.key.Types;
import io.acesim.core.plugin.EndpointDesign;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** The kinds that {@code machine.endpoint.kind} can name, each reading its own keys. */
public final class Endpoints {
  public static final Section KEYS = new Section("machine.endpoint");

  private static final Section ACE = KEYS.only(Condition.allowed("to the ace endpoint"));
  private static final Section DMA = KEYS.only(Condition.allowed("to the dma endpoint"));
  private static final Section SM = KEYS.only(Condition.allowed("to the sm endpoint"));
  private static final Section STAGED = KEYS.only(Condition.allowed("to the sm and dma endpoints"));
  private static final Type<Integer> COUNT = Types.integer(1, 1 << 16);
  private static final Type<Long> SIZE = Types.bytes(1, 1L << 40);
  private static final Type<Long> WIDTH = Types.bytes(1, 1 << 16);

  public static final Key<String> KIND =
      KEYS.key("kind", Types.openChoice(builtIn().keySet()), "what executes collectives");
  public static final Key<Long> LAUNCH =
      KEYS.key(
          "launch", Types.LATENCY_PS, "the start-up time of each collective, except with ideal");
  public static final Key<Double> BUS_BANDWIDTH =
      KEYS.key(
          "bus_bandwidth",
          Types.BYTES_PER_SECOND,
          "between the chip and its fabric interface, each way");
  public static final Key<Long> BYTES_IN_FLIGHT =
      KEYS.key(
          "bytes_in_flight",
          SIZE,
          "memory requests one DMA or copy engine keeps outstanding; its weight at a busy HBM");
  private static final Key<Optional<Integer>> SMS =
      STAGED.key(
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
      STAGED.key("staging", SIZE, "the chunks that each phase can have in its HBM buffers");
  private static final Key<Integer> COPY_ENGINES =
      DMA.key("copy_engines", COUNT, "how many copy engines there are");
  private static final Key<Double> COPY_BANDWIDTH =
      DMA.key("copy_bandwidth", Types.BYTES_PER_SECOND, "the rate of one copy engine");
  private static final Key<Long> SRAM = ACE.key("sram", SIZE, "the engine's memory");
  private static final Key<AceEndpoint.Split> SRAM_SPLIT =
      ACE.key(
          "sram_split",
          Types.choice(AceEndpoint.Split.class),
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
  private static final Key<Integer> FSMS =
      ACE.key("fsms", COUNT, "state machines, each working on one chunk at a time");
  private static final Key<Integer> ALUS = ACE.key("alus", COUNT, "ALUs");
  private static final Key<Long> ALU_WIDTH =
      ACE.key(
          "alu_width", WIDTH, "what one ALU reduces in a cycle", "64 B", "ACE paper (unconfirmed)");

  /** A kind of endpoint, and how to read one from its keys and the chip's count of units. */
  public record Kind(String description, BiFunction<Field, Integer, Endpoint> reader) {}

  private Endpoints() {}

  /** Those built in, then those of the context's plugins. */
  public static Map<String, Kind> byName(Context context) {
    Map<String, Kind> kinds = builtIn();
    for (Addition<EndpointDesign> each : context.additions().endpoints()) {
      kinds.put(
          each.name(),
          new Kind(
              each.description(),
              (keys, units) -> new DesignedEndpoint(each.name(), each.design(keys))));
    }
    return kinds;
  }

  /**
   * Reads the kind named, for a chip of {@code units} compute units. The others' keys are checked
   * too, so a slip does not wait to be found.
   */
  public static Endpoint read(Field keys, int units, Context context) {
    Map<String, Kind> kinds = byName(context);
    kinds.values().forEach(kind -> requireNonNull(kind.reader().apply(keys, units)));
    Endpoint endpoint =
        requireNonNull(kinds.get(KIND.field(keys).choice(kinds.keySet())))
            .reader()
            .apply(keys, units);
    if (endpoint.maxUnits() > units) {
      throw SMS.field(keys).error("the chip has only " + units + " compute units.");
    } else if (endpoint.reservedUnits() == units) {
      throw SMS.field(keys)
          .error("reserving all " + units + " compute units leaves none for computation.");
    }
    return endpoint;
  }

  private static Map<String, Kind> builtIn() {
    var kinds = new LinkedHashMap<String, Kind>();
    kinds.put(
        "sm", new Kind("kernels on compute units, with every step staged in HBM", Endpoints::sm));
    kinds.put(
        "dma",
        new Kind("copy engines, staged in HBM; reductions borrow compute units", Endpoints::dma));
    kinds.put(
        "ace",
        new Kind(
            "a collectives engine: each byte is read and written once",
            (keys, units) -> ace(keys)));
    kinds.put(
        "ideal",
        new Kind(
            "no cost on the chip; only the fabric limits it",
            (keys, units) -> new IdealEndpoint()));
    return kinds;
  }

  private static Endpoint sm(Field keys, int units) {
    int sms = SMS.in(keys).orElse(units);
    return new SmEndpoint(
        sms, RESERVE_SMS.in(keys), new Staging(STAGING.in(keys)), LibraryReader.read(keys, sms));
  }

  private static Endpoint dma(Field keys, int units) {
    return new DmaEndpoint(
        COPY_ENGINES.in(keys),
        COPY_BANDWIDTH.in(keys),
        SMS.in(keys).orElse(units),
        new Staging(STAGING.in(keys)));
  }

  private static Endpoint ace(Field keys) {
    return new AceEndpoint(
        SRAM.in(keys),
        SRAM_SPLIT.in(keys),
        SRAM_BANKS.in(keys),
        SRAM_WIDTH.in(keys),
        FSMS.in(keys),
        ALUS.in(keys),
        ALU_WIDTH.in(keys));
  }
}
