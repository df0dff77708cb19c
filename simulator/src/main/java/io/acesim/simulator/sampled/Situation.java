package io.acesim.simulator.sampled;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What runs on a rank at one time, the windows that it rests on, and how long it lasted. */
final class Situation {
  /** The window of all that runs, where that is more than one operation on an idle chip. */
  record Joint(ChipWindow window, Surroundings surroundings) {}

  /**
   * Factors on flow's rates in a situation, as its joint window found them.
   *
   * @param causeShares of what the kernel loses; they sum to 1, or to 0 if it waited for nothing
   * @param collectiveSpeeds beyond each one's factor alone
   */
  record Rates(double kernelSpeed, List<Double> causeShares, List<Double> collectiveSpeeds) {}

  final String name;
  private final List<LoneKernel> kernels;
  private final List<CollectiveWindow> company;
  private final Optional<Joint> joint;
  private final boolean measurable;
  private Optional<Rates> rates = Optional.empty();

  /** Summed over the machine's ranks, in the latest run. */
  double timePs;

  /** One that is not {@code measurable} still takes each of its parts' factors alone. */
  Situation(
      String name,
      List<LoneKernel> kernels,
      List<CollectiveWindow> company,
      Optional<Joint> joint,
      boolean measurable) {
    this.name = name;
    this.kernels = kernels;
    this.company = company;
    this.joint = joint;
    this.measurable = measurable;
  }

  /** The one that times it comes last. */
  List<CycleWindow<?>> windows() {
    var windows = new ArrayList<CycleWindow<?>>(company);
    kernels.forEach(kernel -> windows.add(kernel.window));
    joint.ifPresent(each -> windows.add(each.window()));
    return windows;
  }

  Stream<CycleWindow<?>> unread() {
    return windows().stream().filter(window -> window.reading().isEmpty());
  }

  boolean measurable() {
    return measurable;
  }

  boolean isSampled() {
    return measurable && unread().findAny().isEmpty();
  }

  Optional<Rates> rates() {
    return rates;
  }

  /** How many times as fast its kernel, or else its first collective, is at cycle as at flow. */
  double speed() {
    return kernels.isEmpty()
        ? company.get(0).speed().orElse(1.0)
            * rates.map(r -> r.collectiveSpeeds().get(0)).orElse(1.0)
        : rates.map(Rates::kernelSpeed).orElse(kernels.get(0).speed());
  }

  /** Takes in its windows' latest readings. */
  void update() {
    rates = joint.filter(unused -> isSampled()).map(this::compare);
  }

  private Rates compare(Joint together) {
    ChipWindow.Timing timing = together.window().reading().orElseThrow();
    var trial = new FlowTrial(together.surroundings());
    trial.runFor(Surroundings.WARM_UP_PS);
    trial.measureFromNow();
    double kernelSpeed = 1;
    double[] causes = {};
    if (kernels.isEmpty()) {
      trial.runFor(ChipWindow.WATCH_PS);
    } else {
      LoneKernel kernel = kernels.get(0);
      int runs = kernel.alone.runs();
      for (int run = 0; run < runs; run++) {
        trial.run(kernel.launch);
      }
      kernelSpeed = trial.measuredPs() / runs / timing.ps().value();
      double aloneBytes = kernel.window.reading().orElseThrow().hbmBytes();
      causes = timing.causes().apply(1 - aloneBytes / Math.max(1, timing.hbmBytes()));
    }
    double[] speeds = new double[company.size()];
    Arrays.setAll(
        speeds, i -> speedBeside(company.get(i), timing.spans().get(i), trial.meanRate(i)));
    double total = Arrays.stream(causes).sum();
    return new Rates(
        kernelSpeed,
        Arrays.stream(causes).map(each -> total > 0 ? each / total : 0).boxed().toList(),
        Arrays.stream(speeds).boxed().toList());
  }

  /** A collective is held to the same part of its own run alone, since its steps differ. */
  private static double speedBeside(CollectiveWindow alone, SentBytes.Span span, double flowRate) {
    if (span.ps() < CycleWindow.FIRST_PS / 8.0 || flowRate == 0) {
      // It sent too seldom to show a rate.
      return 1;
    }
    CollectiveWindow.Timing timing = alone.reading().orElseThrow();
    double alonePs = timing.timePs(span.toBytes()) - timing.timePs(span.fromBytes());
    return alonePs <= 0 ? 1 : alonePs / span.ps() / (flowRate / alone.flowRate());
  }
}
