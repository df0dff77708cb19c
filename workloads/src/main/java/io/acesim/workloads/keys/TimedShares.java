package io.acesim.workloads.keys;

import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What a kernel known only by its duration is assumed to use when it runs alone. */
public record TimedShares(double units, double hbm) {
  private static final String ASSUMED = "an assumption: a duration says nothing about demand";
  private static final Key<Double> UNITS =
      new Key<>(
          "timed.sm",
          "1.0",
          "share of the compute units that a kernel known only by its duration uses",
          ASSUMED,
          Types.number(0, 1));
  private static final Key<Double> HBM =
      new Key<>(
          "timed.hbm",
          "0.5",
          "share of attainable HBM bandwidth that such a kernel uses",
          ASSUMED,
          Types.number(0, 1));

  /** A workload's own keys, followed by those of the shares. */
  public static List<Key<?>> keysWith(Key<?>... own) {
    return Stream.<Key<?>>concat(Arrays.stream(own), Stream.of(UNITS, HBM)).toList();
  }

  /** The shares that a workload's {@code timed} key gives. */
  public static TimedShares in(Field workload) {
    return new TimedShares(UNITS.in(workload), HBM.in(workload)).overriddenBy(workload);
  }

  /** These shares, but for any that the {@code timed} key of {@code owner} gives. */
  public TimedShares overriddenBy(Field owner) {
    owner.find("timed").ifPresent(timed -> timed.allowOnly("sm", "hbm"));
    return new TimedShares(UNITS.find(owner).orElse(units), HBM.find(owner).orElse(hbm));
  }

  /** A kernel whose bytes, if they are not 0, stand in for the share of HBM. */
  public Kernel.Timed kernel(long durationPs, long hbmBytes, double flops) {
    return new Kernel.Timed(durationPs, units, hbm, hbmBytes, flops);
  }

  public Kernel.Timed kernel(long durationPs) {
    return new Kernel.Timed(durationPs, units, hbm);
  }
}
