package io.acesim.simulator.sampled;

import io.acesim.aceengine.endpoint.DataPath;
import io.acesim.core.ContentionCause;
import io.acesim.core.Traffic;
import io.acesim.core.compute.KernelPlan;
import io.acesim.core.probe.Probes;
import io.acesim.simulator.flow.FlowHardware;
import io.acesim.simulator.flow.Pacer;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.Hardware;
import io.acesim.simulator.run.KernelLaunch;
import io.acesim.simulator.run.Limit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Flow, with each rate multiplied by what its situation's windows found. It also times those. */
final class SampledHardware implements Hardware, Hardware.Listener, Pacer {
  private static final class Rank {
    @Nullable Situation situation;
    long sincePs;

    /** Those of its kernel, while that has had no other beside it. */
    @Nullable TileWaves waves;

    boolean kernelIsNew;
  }

  private final Bench bench;
  private final Situations situations;
  private final FlowHardware flow;
  private final List<Rank> ranks;

  SampledHardware(Bench bench, Situations situations) {
    this.bench = bench;
    this.situations = situations;
    situations.all().forEach(each -> each.timePs = 0);
    ranks = Stream.generate(Rank::new).limit(bench.placement().ranks()).toList();
    flow =
        new FlowHardware(
            new Bench(
                bench.steps(),
                bench.placement(),
                bench.policy(),
                bench.loop(),
                bench.ledgers(),
                this),
            this);
  }

  @Override
  public void pace(
      int rank,
      int heldUnits,
      List<KernelPace> kernels,
      List<CollectivePace> collectives,
      double[] lostShares) {
    Chip chip = bench.placement().chip(rank);
    // Kernels without a unit wait, and leave the chip to communication.
    List<KernelPace> running = heldUnits < chip.compute().units() ? kernels : List.of();
    var beside = new ArrayList<CollectivePace>();
    var company = new ArrayList<Situations.Transfer>();
    for (CollectivePace each : collectives) {
      Optional<Situations.Transfer> transfer = situations.of(each.launch());
      each.speed().accept(transfer.map(Situations.Transfer::speed).orElse(1.0));
      if (transfer.isPresent()
          && beside.stream().noneMatch(other -> team(other) == team(each))
          && (running.isEmpty() || !isFree(each.launch(), chip))) {
        beside.add(each);
        company.add(transfer.get());
      }
    }
    List<LoneKernel> alone = running.stream().map(each -> situations.of(each.launch())).toList();
    boolean missesUnits =
        !company.isEmpty()
            || running.stream()
                .anyMatch(k -> k.plan().width() > chip.compute().units() - heldUnits);
    Situation situation =
        alone.isEmpty() && company.isEmpty()
            ? null
            : situations.of(
                rank, alone, missesUnits ? heldUnits : chip.endpoints().reservedUnits(), company);
    enter(rank, situation);
    Optional<Situation.Rates> rates = Optional.ofNullable(situation).flatMap(Situation::rates);
    for (int i = 0; rates.isPresent() && i < beside.size(); i++) {
      beside.get(i).speed().accept(company.get(i).speed() * rates.get().collectiveSpeeds().get(i));
    }
    if (running.size() == 1) {
      pace(rank, running.get(0), chip.compute().units() - heldUnits, rates, lostShares);
    } else {
      ranks.get(rank).waves = null;
      kernels.forEach(each -> each.speed().accept(situations.of(each.launch()).speed()));
    }
    ranks.get(rank).kernelIsNew = false;
  }

  private void pace(
      int rank,
      KernelPace kernel,
      int units,
      Optional<Situation.Rates> rates,
      double[] flowShares) {
    double aloneSpeed = situations.of(kernel.launch()).speed();
    if (kernel.rate() == 0) {
      kernel.speed().accept(aloneSpeed);
      return;
    }
    Rank state = ranks.get(rank);
    if (state.kernelIsNew) {
      state.waves =
          kernel.donePs() == 0 && kernel.plan() instanceof KernelPlan.Tiled tiled
              ? new TileWaves(tiled, kernel.soloPs())
              : null;
    }
    double cap =
        state.waves == null
            ? kernel.cap()
            : state.waves.cap(kernel.donePs(), units).orElse(kernel.cap());
    double speed =
        Math.min(
            aloneSpeed / kernel.rate(),
            rates.map(Situation.Rates::kernelSpeed).orElse(aloneSpeed) * cap / kernel.cap());
    kernel.speed().accept(speed);
    double lostShare = Math.max(0, 1 - kernel.rate() * speed / aloneSpeed);
    double[] causes =
        rates
            .map(own -> own.causeShares().stream().mapToDouble(share -> share).toArray())
            .filter(own -> sum(own) > 0)
            .orElse(flowShares);
    double total = sum(causes);
    double[] shares = new double[ContentionCause.values().length];
    if (total > 0) {
      Arrays.setAll(shares, cause -> lostShare * causes[cause] / total);
    } else if (cap < kernel.cap()) {
      shares[ContentionCause.UNITS.ordinal()] = lostShare;
    }
    bench.ledgers().get(rank).setLostShares(bench.loop().nowPs(), shares);
  }

  private static double sum(double[] shares) {
    return Arrays.stream(shares).sum();
  }

  private static int team(CollectivePace collective) {
    return collective.launch().team().index();
  }

  private static boolean isFree(CollectiveLaunch launch, Chip chip) {
    return DataPath.isFree(launch.team().members().get(0).execution(launch.use()).design(chip));
  }

  private void enter(int rank, @Nullable Situation next) {
    Rank state = ranks.get(rank);
    if (state.situation != null) {
      state.situation.timePs +=
          (double) (bench.loop().nowPs() - state.sincePs) * bench.placement().weight(rank);
    }
    state.situation = next;
    state.sincePs = bench.loop().nowPs();
  }

  @Override
  public void finished(KernelLaunch kernel, double soloPs, double hbmBytes) {
    ranks.get(kernel.rank()).waves = null;
    bench.listener().finished(kernel, soloPs / situations.of(kernel).speed(), hbmBytes);
  }

  @Override
  public void finished(CollectiveLaunch collective, double soloPs, Limit limit) {
    double speed = situations.of(collective).map(Situations.Transfer::speed).orElse(1.0);
    double tookPs = (double) (bench.loop().nowPs() - collective.startPs());
    bench.listener().finished(collective, Math.min(tookPs, soloPs / speed), limit);
  }

  @Override
  public void start(KernelLaunch kernel) {
    ranks.get(kernel.rank()).kernelIsNew = true;
    flow.start(kernel);
  }

  @Override
  public void start(CollectiveLaunch collective) {
    flow.start(collective);
  }

  @Override
  public void hold(int rank, int units) {
    flow.hold(rank, units);
  }

  @Override
  public void settle() {
    flow.settle();
  }

  /** A part that is faster at cycle than flow allows is full, and no more. */
  @Override
  public void offer(int rank, Probes probes) {
    flow.offer(rank, probes);
    probes
        .loads()
        .replaceAll(
            load ->
                new Probes.Load(
                    load.component(),
                    load.instance(),
                    owner -> {
                      double allPs =
                          load.busyPs().applyAsDouble(Traffic.COMPUTE)
                              + load.busyPs().applyAsDouble(Traffic.COMMUNICATION);
                      double nowPs = (double) bench.loop().nowPs();
                      return load.busyPs().applyAsDouble(owner)
                          * (allPs > nowPs ? nowPs / allPs : 1);
                    }));
  }

  @Override
  public void close() {
    for (int rank = 0; rank < ranks.size(); rank++) {
      enter(rank, null);
    }
  }
}
