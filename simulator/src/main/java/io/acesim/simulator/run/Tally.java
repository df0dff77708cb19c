package io.acesim.simulator.run;

import io.acesim.core.Bound;
import io.acesim.core.compute.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the operations of one iteration did, summed over all the machine's ranks. */
public final class Tally {
  /** Collectives of one kind, counted once for each rank that takes part. */
  public record Collectives(double count, double bytes, double timePs, double soloPs) {
    Collectives plus(Collectives other) {
      return new Collectives(
          count + other.count, bytes + other.bytes, timePs + other.timePs, soloPs + other.soloPs);
    }
  }

  /** The collectives that agree in kind, limit and algorithm. There are few such sets. */
  private static final class Sum {
    final String kind;
    final Limit limit;
    final String algorithm;
    double count;
    double bytes;
    double timePs;
    double soloPs;

    Sum(String kind, Limit limit, String algorithm) {
      this.kind = kind;
      this.limit = limit;
      this.algorithm = algorithm;
    }

    void add(double times, double count, double bytes, double timePs, double soloPs) {
      this.count += times * count;
      this.bytes += times * bytes;
      this.timePs += times * timePs;
      this.soloPs += times * soloPs;
    }
  }

  private final List<Sum> sums = new ArrayList<>();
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
    sum(launch.step().kind(), limit, algorithm)
        .add(ranks, 1, (double) launch.bytes(), (double) (nowPs - launch.startPs()), soloPs);
  }

  private Sum sum(String kind, Limit limit, String algorithm) {
    for (Sum sum : sums) {
      if (sum.kind.equals(kind) && sum.algorithm.equals(algorithm) && sum.limit.equals(limit)) {
        return sum;
      }
    }
    sums.add(new Sum(kind, limit, algorithm));
    return sums.get(sums.size() - 1);
  }

  /** Counts all that {@code other} has counted, so many times. */
  void add(Tally other, double times) {
    for (Sum each : other.sums) {
      sum(each.kind, each.limit, each.algorithm)
          .add(times, each.count, each.bytes, each.timePs, each.soloPs);
    }
    computeBytes += times * other.computeBytes;
    readBytes += times * other.readBytes;
    writeBytes += times * other.writeBytes;
    sentBytes += times * other.sentBytes;
    kernelPs += times * other.kernelPs;
    timedKernelPs += times * other.timedKernelPs;
  }

  /** The tally that this is a part of, or else itself. */
  Tally whole() {
    return whole == null ? this : whole;
  }

  /** Makes its collectives as many times slower than alone as those of {@code other} were. */
  void slowLike(Tally other) {
    for (Sum each : sums) {
      Sum theirs = other.sum(each.kind, each.limit, each.algorithm);
      each.timePs = theirs.soloPs > 0 ? each.soloPs * (theirs.timePs / theirs.soloPs) : each.timePs;
    }
  }

  /** The algorithms that ran the collectives of a kind. */
  public List<String> algorithms(String kind) {
    return sums.stream()
        .filter(sum -> sum.kind.equals(kind))
        .map(sum -> sum.algorithm)
        .distinct()
        .sorted()
        .toList();
  }

  public Map<String, Collectives> collectives() {
    var byKind = new TreeMap<String, Collectives>();
    for (Sum sum : sums) {
      byKind.merge(
          sum.kind,
          new Collectives(sum.count, sum.bytes, sum.timePs, sum.soloPs),
          Collectives::plus);
    }
    return byKind;
  }

  /** What bounds the greater part of the collectives' solo time. */
  public Optional<String> mainLimit() {
    return mainLimit(bound -> true);
  }

  /** The same among some kinds of limit. */
  public Optional<String> mainLimit(Predicate<Bound> among) {
    var soloPsByWords = new TreeMap<String, Double>();
    sums.stream()
        .filter(sum -> among.test(sum.limit.bound()))
        .forEach(sum -> soloPsByWords.merge(sum.limit.words(), sum.soloPs, Double::sum));
    return soloPsByWords.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey);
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
