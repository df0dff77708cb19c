package io.acesim.aceengine.endpoint;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.library.LibraryReader;
import io.acesim.core.compute.ComputeConfig;
import io.acesim.core.extension.Addition;
import io.acesim.core.extension.Context;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Section;
import io.acesim.core.key.Types;
import io.acesim.core.plugin.EndpointDesign;
import io.acesim.core.plugin.Stage;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The kinds that {@code machine.endpoint.kind} can name, and the keys that all of them have. */
public final class Endpoints {
  public static final Section KEYS = new Section("machine.endpoint");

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
          Types.bytes(1, 1L << 40),
          "memory requests one DMA or copy engine keeps outstanding; its weight at a busy HBM");

  private static final String SM = "sm";

  /** A kind of endpoint, and how to read its design from the keys of a chip. */
  public record Kind(String description, BiFunction<Field, ComputeConfig, EndpointDesign> reader) {}

  /**
   * What can run collectives on one chip.
   *
   * @param own runs those that name no other
   * @param byName every kind, and the sm kind under each library's name, in lower case
   * @param fitted those that the chip has: its own, and those that the workload names
   */
  public record OnChip(Endpoint own, Map<String, Endpoint> byName, List<Endpoint> fitted) {
    public static final OnChip NONE = new OnChip(Endpoint.IDEAL, Map.of(), List.of());

    public Endpoint via(Optional<String> name) {
      return name.isEmpty() ? own : requireNonNull(byName.get(name.get().toLowerCase(Locale.ROOT)));
    }

    /** With these too. */
    public OnChip with(Collection<String> names) {
      Stream<Endpoint> more = names.stream().map(name -> via(Optional.of(name)));
      return new OnChip(own, byName, Stream.concat(fitted.stream(), more).distinct().toList());
    }

    /** Compute units that computation never gets. Libraries share those of the sm kind. */
    public int reservedUnits() {
      int units = 0;
      for (int i = 0; i < fitted.size(); i++) {
        units = Math.max(units, fitted.get(i).reservedUnits());
      }
      return units;
    }

    /** Whether none costs the chip anything. */
    public boolean allIdeal() {
      return fitted.stream().allMatch(endpoint -> DataPath.isFree(endpoint.design()));
    }

    /** Whether any touches HBM, and so has use for a partition of it. */
    public boolean usesMemory() {
      // Flow asks at every change of rates, so this makes no stream.
      for (Endpoint endpoint : fitted) {
        if (endpoint.usesMemory()) {
          return true;
        }
      }
      return false;
    }
  }

  private Endpoints() {}

  /** Those built in, then those of the context's plugins. */
  public static Map<String, Kind> byName(Context context) {
    Map<String, Kind> kinds = builtIn();
    for (Addition<EndpointDesign> each : context.additions().endpoints()) {
      kinds.put(each.name(), new Kind(each.description(), (keys, compute) -> each.design(keys)));
    }
    return kinds;
  }

  /** Reads every kind, so that a slip in the keys of one does not wait to be found. */
  public static OnChip read(Field keys, ComputeConfig compute, Context context) {
    Map<String, Kind> kinds = byName(context);
    Map<String, Kind> builtIn = builtIn();
    var all = new LinkedHashMap<String, Endpoint>();
    kinds.forEach(
        (name, kind) -> {
          EndpointDesign design = kind.reader().apply(keys, compute);
          if (!DataPath.isFree(design)) {
            design = design.controlledBy(design.control().startingLater(LAUNCH.in(keys)));
          }
          all.put(name, new Endpoint(name, design, Optional.empty(), !builtIn.containsKey(name)));
        });
    EndpointDesign kernels = requireNonNull(all.get(SM)).design();
    LibraryReader.read(keys, kernels, LAUNCH.in(keys))
        .forEach(
            (name, library) ->
                all.putIfAbsent(name, new Endpoint(SM, kernels, Optional.of(library), false)));
    LibraryReader.named(keys).ifPresent(name -> all.put(SM, requireNonNull(all.get(name))));
    Endpoint own = requireNonNull(all.get(KIND.field(keys).choice(kinds.keySet())));
    requireUnits(own, keys, compute.units());
    var byName = new LinkedHashMap<String, Endpoint>();
    all.forEach((name, endpoint) -> byName.putIfAbsent(name.toLowerCase(Locale.ROOT), endpoint));
    return new OnChip(own, byName, List.of(own));
  }

  /** Refuses an endpoint that asks for compute units which the chip cannot give it. */
  public static void requireUnits(Endpoint endpoint, Field keys, int units) {
    Field field = (endpoint.fromPlugin() ? KIND : BuiltInEndpoints.SMS).field(keys);
    if (endpoint.maxUnits() > units) {
      throw field.error("the chip has only " + units + " compute units.");
    } else if (endpoint.reservedUnits() == units) {
      throw field.error("reserving all " + units + " compute units leaves none for computation.");
    } else if (endpoint.maxUnits() == 0
        && endpoint.design().stages().stream()
            .anyMatch(stage -> stage == Stage.Chip.UNIT_READ || stage == Stage.Chip.UNIT_WRITE)) {
      throw field.error(endpoint.kind() + " reads or writes with compute units, but holds none.");
    }
  }

  /** The key to blame for an endpoint that is too small. */
  public static Field blame(Endpoint endpoint, Buffers.Shortfall shortfall, Field keys) {
    if (endpoint.fromPlugin() || shortfall.part() == Part.STAGING) {
      return KIND.field(keys);
    }
    return (shortfall.part() == Part.FSMS ? BuiltInEndpoints.FSMS : BuiltInEndpoints.SRAM)
        .field(keys);
  }

  private static Map<String, Kind> builtIn() {
    var kinds = new LinkedHashMap<String, Kind>();
    kinds.put(
        "sm",
        new Kind("kernels on compute units, with every step staged in HBM", BuiltInEndpoints::sm));
    kinds.put(
        "dma",
        new Kind(
            "copy engines, staged in HBM; reductions borrow compute units", BuiltInEndpoints::dma));
    kinds.put(
        "reducing-dma",
        new Kind(
            "DMA engines that also add, staged in HBM, as on Trainium2",
            (keys, compute) -> BuiltInEndpoints.reducingDma(keys)));
    kinds.put(
        "near-memory",
        new Kind(
            "DMA engines, and adders beside memory that update it in place, as in T3",
            (keys, compute) -> BuiltInEndpoints.nearMemory(keys)));
    kinds.put(
        "ace",
        new Kind(
            "a collectives engine: each byte is read and written once", BuiltInEndpoints::ace));
    kinds.put(
        "ideal",
        new Kind(
            "no cost on the chip; only the fabric limits it",
            (keys, compute) -> Endpoint.IDEAL.design()));
    return kinds;
  }
}
