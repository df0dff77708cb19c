package io.acesim.core.probe;

import io.acesim.core.Traffic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/**
 * The counters of one rank. Read them on the simulation's thread only; reading allocates nothing
 * and changes nothing. A component has one or more instances, such as HBM's channels.
 */
public final class Probes {
  public static final String UNITS = "units";
  public static final String CACHE = "l2";
  public static final String MEMORY_SIDE = "l2.memory-side";
  public static final String NOC = "noc";
  public static final String DIE_LINKS = "noc.dies";
  public static final String HBM = "hbm";
  public static final String FABRIC = "fabric";

  /** How long an instance has been busy for each owner since the run began. */
  public record Load(String component, int instance, ToDoubleFunction<Traffic> busyPs) {}

  /** How full a queue or a store is now. */
  public record Level(String component, int instance, double capacity, DoubleSupplier value) {}

  /** Every latency since the run began, counted in units of {@code psPerCount}. */
  public record Latency(String component, Traffic owner, double psPerCount, Histogram histogram) {}

  /** How often something that a plugin counts has happened since the run began. */
  public record Counter(String name, DoubleSupplier value) {}

  private final List<Counter> counters = new ArrayList<>();
  private final List<Load> loads = new ArrayList<>();
  private final List<Level> levels = new ArrayList<>();
  private final List<Latency> latencies = new ArrayList<>();

  public List<Load> loads() {
    return loads;
  }

  public List<Counter> counters() {
    return counters;
  }

  public List<Level> levels() {
    return levels;
  }

  public List<Latency> latencies() {
    return latencies;
  }
}
