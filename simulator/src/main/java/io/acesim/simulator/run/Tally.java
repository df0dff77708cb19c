package io.acesim.simulator.run;

import static java.util.Objects.requireNonNull;

import io.acesim.core.Bound;
import io.acesim.core.compute.Kernel;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the operations of one iteration did, summed over all the machine's ranks. */
public final class Tally {
  /** Collectives of one kind, counted once for each rank that takes part. */
  public record Collectives(double count, double bytes, double timePs, double soloPs) {
    Collectives times(double factor) {
      return new Collectives(factor * count, factor * bytes, factor * timePs, factor * soloPs);
    }

    Collectives plus(Collectives other) {
      return new Collectives(
          count + other.count, bytes + other.bytes, timePs + other.timePs, soloPs + other.soloPs);
    }
  }

  private final Map<String, Collectives> collectives = new TreeMap<>();
  private final Map<Limit, Double> soloPsByLimit =
      new TreeMap<>(Comparator.comparing(Limit::words));
  private final Map<String, Set<String>> algorithmsByKind = new HashMap<>();
  private final Map<String, Double> counters = new TreeMap<>();
  private double computeBytes;
  private double readBytes;
  private double writeBytes;
  private double sentBytes;
  private double kernelPs;
  private double timedKernelPs;

  /** Counts all that this one does, too. */
  private @Nullable Tally whole;

  /** A tally of some of the operations, which this one still counts. */
  Tally part() {
    var part = new Tally();
    part.whole = this;
    return part;
  }

  /** Counts a finished kernel on {@code ranks} ranks. */
  void addKernel(KernelLaunch kernel, int ranks, double soloPs, double hbmBytes) {
    if (whole != null) {
      whole.addKernel(kernel, ranks, soloPs, hbmBytes);
    }
    computeBytes += ranks * hbmBytes;
    kernelPs += ranks * soloPs;
    if (kernel.work().kernel() instanceof Kernel.Timed timed
        && !timed.idle()
        && timed.hbmBytes() == 0) {
      timedKernelPs += ranks * soloPs;
    }
  }

  /** Counts the bytes that a collective moved on each of {@code ranks} ranks. */
  public void addTraffic(int ranks, double hbmRead, double hbmWritten, double sent) {
    if (whole != null) {
      whole.addTraffic(ranks, hbmRead, hbmWritten, sent);
    }
    readBytes += ranks * hbmRead;
    writeBytes += ranks * hbmWritten;
    sentBytes += ranks * sent;
  }

  /** Counts a finished collective; {@code limit} names what bounds it when it runs alone. */
  void addCollective(
      CollectiveLaunch launch,
      int ranks,
      long nowPs,
      double soloPs,
      Limit limit,
      String algorithm) {
    if (whole != null) {
      whole.addCollective(launch, ranks, nowPs, soloPs, limit, algorithm);
    }
    var one =
        new Collectives(
            ranks,
            (double) ranks * launch.bytes(),
            (double) ranks * (nowPs - launch.startPs()),
            ranks * soloPs);
    collectives.merge(launch.step().kind(), one, Collectives::plus);
    soloPsByLimit.merge(limit, ranks * soloPs, Double::sum);
    algorithmsByKind
        .computeIfAbsent(launch.step().kind(), unused -> new TreeSet<>())
        .add(algorithm);
  }

  /** Counts all that {@code other} has counted, so many times. */
  void add(Tally other, long times) {
    other.collectives.forEach(
        (kind, sum) -> collectives.merge(kind, sum.times((double) times), Collectives::plus));
    other.soloPsByLimit.forEach((limit, ps) -> soloPsByLimit.merge(limit, times * ps, Double::sum));
    other.algorithmsByKind.forEach(
        (kind, names) ->
            algorithmsByKind.computeIfAbsent(kind, unused -> new TreeSet<>()).addAll(names));
    computeBytes += times * other.computeBytes;
    readBytes += times * other.readBytes;
    writeBytes += times * other.writeBytes;
    sentBytes += times * other.sentBytes;
    kernelPs += times * other.kernelPs;
    timedKernelPs += times * other.timedKernelPs;
  }

  /** The algorithms that ran the collectives of a kind. */
  public List<String> algorithms(String kind) {
    return List.copyOf(requireNonNull(algorithmsByKind.get(kind)));
  }

  public Map<String, Collectives> collectives() {
    return collectives;
  }

  /** What bounds the greater part of the collectives' solo time. */
  public Optional<String> mainLimit() {
    return mainLimit(bound -> true);
  }

  /** The same among some kinds of limit. */
  public Optional<String> mainLimit(Predicate<Bound> among) {
    return soloPsByLimit.entrySet().stream()
        .filter(each -> among.test(each.getKey().bound()))
        .max(Map.Entry.comparingByValue())
        .map(each -> each.getKey().words());
  }

  /** What plugins' endpoints and algorithms have counted. */
  public Map<String, Double> counters() {
    return counters;
  }

  public double computeBytes() {
    return computeBytes;
  }

  public double readBytes() {
    return readBytes;
  }

  public double writeBytes() {
    return writeBytes;
  }

  public double sentBytes() {
    return sentBytes;
  }

  /** The share of kernels' solo time in kernels known only by their duration. */
  public double timedShare() {
    return kernelPs == 0 ? 0 : timedKernelPs / kernelPs;
  }
}
