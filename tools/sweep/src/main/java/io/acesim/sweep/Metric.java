package io.acesim.sweep;

import io.acesim.core.ChipResource;
import io.acesim.core.ContentionCause;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.ModelFigures;
import io.acesim.simulator.Result;
import io.acesim.sweep.space.Column;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The figures that are kept of each point's result. */
enum Metric {
  TIME("time_s", "s", Result::seconds),
  COMPUTE("compute_s", "s", result -> result.breakdown().compute()),
  SM("contention_sm_s", "s", contention(ChipResource.SM)),
  L2("contention_l2_s", "s", contention(ChipResource.L2)),
  NOC("contention_noc_s", "s", contention(ChipResource.NOC)),
  HBM("contention_hbm_s", "s", contention(ChipResource.HBM)),
  EXPOSED("exposed_communication_s", "s", result -> result.breakdown().exposedCommunication()),
  IDLE("idle_s", "s", result -> result.breakdown().idle()),
  COLLECTIVES("collectives_s", "s", collectives(Result.Collectives::seconds)),
  COLLECTIVES_SOLO("collectives_solo_s", "s", collectives(Result.Collectives::soloSeconds)),
  COMPUTE_BYTES("hbm_compute_bytes", "B", result -> result.bytesPerRank().hbmCompute()),
  READ_BYTES(
      "hbm_communication_read_bytes", "B", result -> result.bytesPerRank().hbmCommunicationRead()),
  WRITE_BYTES(
      "hbm_communication_write_bytes",
      "B",
      result -> result.bytesPerRank().hbmCommunicationWrite()),
  SENT_BYTES("fabric_sent_bytes", "B", result -> result.bytesPerRank().fabricSent()),
  SENT_RATE(
      "fabric_bytes_per_s", "B/s", result -> result.bytesPerRank().fabricSent() / result.seconds()),
  UNITS_BUSY("units_busy", "", busy(Probes.UNITS)),
  HBM_BUSY("hbm_busy", "", busy(Probes.HBM)),
  FABRIC_BUSY("fabric_busy", "", busy(Probes.FABRIC)),
  RANKS("ranks", "", Result::ranks),
  ENGINE_AREA("engine_area_mm2", "mm²", result -> result.cost().engineAreaMm2()),
  AREA("area_mm2", "mm²", result -> result.cost().engineAreaMm2() + result.cost().unitsAreaMm2()),
  ENGINE_POWER("engine_power_w", "W", result -> result.cost().engineWatts()),
  ENERGY("energy_j", "J", result -> result.cost().energy().total()),
  UNITS_ENERGY("energy_units_j", "J", result -> result.cost().energy().units()),
  ENGINE_ENERGY("energy_engine_j", "J", result -> result.cost().energy().engine()),
  HBM_ENERGY("energy_hbm_j", "J", result -> result.cost().energy().hbm()),
  NOC_ENERGY("energy_noc_j", "J", result -> result.cost().energy().noc()),
  FABRIC_ENERGY("energy_fabric_j", "J", result -> result.cost().energy().fabric()),
  FITS(Row.FITS, "", result -> result.memoryBytes().isPresent() ? 1 : Double.NaN),
  MEMORY(
      "memory_bytes",
      "B",
      result -> result.memoryBytes().stream().asDoubleStream().findFirst().orElse(Double.NaN)),
  TOKENS("tokens_per_s", "", model(ModelFigures::tokensPerSecond)),
  UTILISATION("flops_utilisation", "", model(ModelFigures::flopsUtilisation)),
  IDLE_ENERGY("energy_idle_j", "J", result -> result.cost().energy().idle()),
  POWER("power_w", "W", result -> result.power().meanWatts()),
  CLOCK("clock_hz", "Hz", result -> result.power().clockHz()),
  LOST_CLOCK("contention_clock_s", "s", cause(ContentionCause.CLOCK)),
  EVICTION("contention_eviction_s", "s", cause(ContentionCause.EVICTION)),
  DIE_LINKS("contention_die_links_s", "s", cause(ContentionCause.DIE_LINKS));

  static final List<Column> COLUMNS =
      Arrays.stream(values()).map(metric -> new Column(metric.name, metric.unit)).toList();

  /** The parts that sum to the time. */
  static final List<Column> BREAKDOWN = COLUMNS.subList(COMPUTE.ordinal(), IDLE.ordinal() + 1);

  /** Those that only a model has. */
  static final List<Column> OF_MODELS = COLUMNS.subList(FITS.ordinal(), UTILISATION.ordinal() + 1);

  /** Those that are empty for a chip without areas and energies. */
  static final List<String> OF_COSTS =
      Stream.concat(
              EnumSet.range(ENGINE_AREA, FABRIC_ENERGY).stream(), Stream.of(IDLE_ENERGY, POWER))
          .map(metric -> metric.name)
          .toList();

  private final String name;
  private final String unit;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda that captures nothing mutable.
  private final ToDoubleFunction<Result> reader;

  Metric(String name, String unit, ToDoubleFunction<Result> reader) {
    this.name = name;
    this.unit = unit;
    this.reader = reader;
  }

  /** In the order of {@link #COLUMNS}. */
  static List<Double> all(Result result) {
    return Arrays.stream(values()).map(metric -> metric.reader.applyAsDouble(result)).toList();
  }

  /** What is known of a model that does not fit, in the same order. */
  static List<Double> misfit(long neededBytes) {
    return Arrays.stream(values())
        .map(metric -> metric == FITS ? 0 : metric == MEMORY ? (double) neededBytes : Double.NaN)
        .toList();
  }

  private static ToDoubleFunction<Result> model(ToDoubleFunction<ModelFigures> figure) {
    return result -> result.model().map(figure::applyAsDouble).orElse(Double.NaN);
  }

  private static ToDoubleFunction<Result> contention(ChipResource resource) {
    return result -> result.breakdown().contention().getOrDefault(resource, 0.0);
  }

  private static ToDoubleFunction<Result> cause(ContentionCause cause) {
    return result -> result.contentionCauses().getOrDefault(cause, 0.0);
  }

  private static ToDoubleFunction<Result> collectives(ToDoubleFunction<Result.Collectives> part) {
    return result -> result.collectives().values().stream().mapToDouble(part).sum();
  }

  private static ToDoubleFunction<Result> busy(String component) {
    return result -> {
      Result.Utilisation shares = result.utilisation().get(component);
      return shares == null ? 0 : shares.compute() + shares.communication();
    };
  }
}
