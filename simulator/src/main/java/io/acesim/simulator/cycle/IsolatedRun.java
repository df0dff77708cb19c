package io.acesim.simulator.cycle;

import io.acesim.aceengine.cycle.Collective;
import io.acesim.core.Traffic;
import io.acesim.core.compute.cycle.RunningKernel;
import io.acesim.core.compute.cycle.TileProgram;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.EndpointPorts;
import io.acesim.memory.Occupancy;
import io.acesim.memory.dram.Dram;
import io.acesim.simulator.cycle.collective.CycleCollectives;
import io.acesim.simulator.machine.Chip;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.GraphRunner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One rank's chip outside any graph, on which the caller runs kernels one by one. Collectives may
 * run beside them, each starting again when it ends; their other members' chips compute nothing.
 */
public final class IsolatedRun implements AutoCloseable {
  /** Told whenever a collective, numbered as it was given, has come further. */
  public interface Watcher {
    /** Both counts are of all its runs so far, and the bytes of all its simulated members. */
    void advanced(int collective, long nowPs, double sentBytes, long chunksEnded);

    void ended(int collective, long nowPs);
  }

  /** Between kernels' data and communication's. */
  private static final long EARLIER_OUTPUT_ADDRESS = Dram.ADDRESS_LIMIT / 16 * 5;

  /** Lines are hashed to sets, so some sets fill only after more than the capacity. */
  public static final double OVERFILL = 1.5;

  private final class Repeated {
    final CollectiveLaunch launch;
    final int number = company.size();
    Collective run;
    double earlierBytes;
    long earlierChunks;
    double sentBytes;

    Repeated(CollectiveLaunch launch) {
      this.launch = launch;
      run = collectives.orElseThrow().start(launch);
    }

    void look() {
      double bytes = earlierBytes;
      for (int member = 0; member < launch.team().members().size(); member++) {
        bytes += run.moved(member, Collective.Flow.SENT);
      }
      if (bytes > sentBytes) {
        sentBytes = bytes;
        watcher
            .orElseThrow()
            .advanced(number, loop.nowPs(), bytes, earlierChunks + run.chunksEnded());
      }
    }

    void restart() {
      look();
      watcher.orElseThrow().ended(number, loop.nowPs());
      earlierBytes = sentBytes;
      earlierChunks += run.chunksEnded();
      run = collectives.orElseThrow().start(launch);
    }
  }

  private final EventLoop loop = new EventLoop();
  private final Chip config;
  private final Chips chips;
  private final ChipProcess process;
  private final List<Repeated> company = new ArrayList<>();
  private final int woken = loop.register((nowPs, unused) -> wake());
  private Optional<CycleCollectives> collectives = Optional.empty();
  private Optional<Watcher> watcher = Optional.empty();
  private Optional<Waits> beforeKernels = Optional.empty();
  private long earlierInputAddress = Dram.ADDRESS_LIMIT / 4;
  private double clockShare;
  private boolean waiting;

  /** A chip by itself. */
  public IsolatedRun(Chip chip) {
    this(List.of(chip));
  }

  private IsolatedRun(List<Chip> configs) {
    config = configs.get(0);
    clockShare = config.clockShare();
    chips = new Chips(configs, loop, 1);
    process = chips.get(0);
  }

  /**
   * Starts {@code launches}, each of which must take time, and keeps {@code heldUnits} from the
   * rank's kernels. The placement must have every rank, unless each launch {@linkplain
   * CycleCollectives#canFold(CollectiveLaunch) can fold}.
   */
  public static IsolatedRun beside(
      Placement placement,
      CollectivePolicy policy,
      int rank,
      int heldUnits,
      List<CollectiveLaunch> launches,
      Watcher watcher) {
    List<Integer> ranks = ranks(rank, launches);
    var run = new IsolatedRun(ranks.stream().map(placement::chip).toList());
    List<ChipPorts> own =
        IntStream.range(0, ranks.size()).mapToObj(i -> new ChipPorts(run.chips, i)).toList();
    // Other ranks only forward packets, so they need no chip.
    var ports = new ArrayList<EndpointPorts>(Collections.nCopies(placement.ranks(), own.get(0)));
    IntStream.range(0, ranks.size()).forEach(i -> ports.set(ranks.get(i), own.get(i)));
    var collectives =
        new CycleCollectives(
            placement,
            policy,
            run.loop,
            ports,
            each -> each == rank ? run.clockShare : placement.chip(each).clockShare(),
            ended -> run.company.get(launches.indexOf(ended)).restart());
    run.collectives = Optional.of(collectives);
    run.watcher = Optional.of(watcher);
    collectives.hold(rank, heldUnits);
    launches.forEach(launch -> run.company.add(run.new Repeated(launch)));
    return run;
  }

  /** The simulated ranks that need a chip, {@code rank} first. */
  public static List<Integer> ranks(int rank, List<CollectiveLaunch> launches) {
    return Stream.concat(
            Stream.of(rank),
            launches.stream()
                .flatMap(each -> each.team().members().stream())
                .map(Team.Member::rank))
        .distinct()
        .toList();
  }

  public long nowPs() {
    return loop.nowPs();
  }

  /** The chip's own time, for what it calls while it runs. */
  public long chipPs() {
    return process.loop.nowPs();
  }

  /** How long word of a kernel's end takes. */
  public long reportPs() {
    return process.reportPs;
  }

  /** Sets the share of its top clock that the rank's channels run at. */
  public void setClockShare(double share) {
    clockShare = share;
  }

  /** Fills a write-back cache, in no time, with a stream of which this share was written. */
  public void fillCache(double dirtyShare) {
    double bytes = config.cache().writeBack() ? new Occupancy(config.cache()).homeBytes() : 0;
    preload(EARLIER_OUTPUT_ADDRESS, OVERFILL * bytes, dirtyShare);
  }

  /**
   * Passes a stream through the cache in no time, as an earlier kernel would have. What it writes
   * lies from {@code outputAddress} on.
   */
  public void preload(long outputAddress, double bytes, double writtenShare) {
    int lineBytes = config.cache().lineBytes();
    long written = 0;
    for (long line = 0; line < bytes / lineBytes; line++) {
      if (written < writtenShare * (line + 1)) {
        process.chip.memory.shared().preload(outputAddress + lineBytes * written++, true);
      } else {
        process.chip.memory.shared().preload(earlierInputAddress, false);
        earlierInputAddress += lineBytes;
      }
    }
  }

  /** Runs until {@code atPs}, or until {@code enough}. Only the former can be followed by more. */
  public void runUntil(long atPs, BooleanSupplier enough) {
    loop.schedule(atPs, woken, 0);
    await(enough);
  }

  /** Runs a kernel, and returns the time until word of its end. */
  public long run(TileProgram program) {
    long startPs = loop.nowPs();
    chips.send(
        0,
        new ChipRequest() {
          @Override
          void perform() {
            if (beforeKernels.isEmpty()) {
              beforeKernels = Optional.of(Waits.of(process.chip));
            }
            process.chip.units.start(new RunningKernel(program, () -> process.report(this)));
          }
        },
        woken,
        0);
    await(() -> false);
    return loop.nowPs() - startPs;
  }

  /** What its kernels have read from HBM and written to it. */
  public long hbmBytes() {
    return process.chip.memory.shared().hbmBytes(Traffic.COMPUTE);
  }

  /** Weights by cause for what they lost, given the HBM bytes that they owe to evictions. */
  public DoubleFunction<double[]> causes() {
    return Waits.of(process.chip).since(beforeKernels.orElseThrow())::lostPs;
  }

  @Override
  public void close() {
    chips.close();
  }

  private void wake() {
    waiting = false;
  }

  private void await(BooleanSupplier enough) {
    waiting = true;
    while (waiting && !enough.getAsBoolean()) {
      collectives.ifPresent(CycleCollectives::settle);
      if (!loop.runInstant()) {
        throw new IllegalStateException("a kernel does not end in isolation");
      }
      company.forEach(Repeated::look);
      GraphRunner.stopIfInterrupted(loop.nowPs());
    }
  }
}
