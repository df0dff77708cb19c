package io.acesim.simulator.cycle;

import io.acesim.aceengine.cycle.Collective;
import io.acesim.aceengine.endpoint.Chunks;
import io.acesim.core.event.EventLoop;
import io.acesim.core.port.EndpointPorts;
import io.acesim.simulator.cycle.collective.CycleCollectives;
import io.acesim.simulator.machine.CollectivePolicy;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.GraphRunner;
import io.acesim.simulator.run.Tally;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A collective on idle chips of its own, timed until it ends or its rate has settled.
 *
 * @param bytes how much of the buffer was timed
 * @param ps what that took, without the start
 * @param psPerByte the rate from there on, if it settled
 */
record LoneReplay(double bytes, double ps, OptionalDouble psPerByte, List<PartLoads.Load> loads) {
  /** The rate is taken each time that the count of finished chunks doubles, from this many on. */
  private static final long FIRST_CHUNKS = 4;

  /** Two rates in a row that differ by no more than this have settled. */
  private static final double TOLERANCE = 0.02;

  /** Chunks that run side by side end together; a rate must span this share of the time so far. */
  private static final double LEAST_SPAN = 0.3;

  /** Builds its chips and plan now. What is returned shares no state, and may run on any thread. */
  static Supplier<LoneReplay> prepare(
      Placement placement, CollectivePolicy policy, CollectiveLaunch real, Chunks chunks) {
    var launch =
        new CollectiveLaunch(
            real.team(),
            real.step(),
            real.work(),
            real.bytes(),
            real.turn(),
            real.iteration(),
            0,
            new Tally(),
            real.piece());
    List<Integer> ranks = launch.team().members().stream().map(Team.Member::rank).toList();
    var loop = new EventLoop();
    var chips = new Chips(ranks.stream().map(placement::chip).toList(), loop, 1);
    List<ChipPorts> members =
        IntStream.range(0, ranks.size()).mapToObj(member -> new ChipPorts(chips, member)).toList();
    // Other ranks only forward packets, so they need no chip.
    var ports =
        new ArrayList<EndpointPorts>(Collections.nCopies(placement.ranks(), members.get(0)));
    for (int member = 0; member < ranks.size(); member++) {
      ports.set(ranks.get(member), members.get(member));
    }
    var collectives = new CycleCollectives(placement, policy, loop, ports, rank -> 1, unused -> {});
    Collective collective = collectives.start(launch);
    var loads =
        new PartLoads(
            placement,
            launch.team(),
            collective,
            (rank, probes) -> {
              chips.offer(ranks.indexOf(rank), probes);
              collectives.offer(rank, probes);
            });
    return () -> time(real, chunks, loop, collectives, collective, loads);
  }

  private static LoneReplay time(
      CollectiveLaunch real,
      Chunks chunks,
      EventLoop loop,
      CycleCollectives collectives,
      Collective collective,
      PartLoads loads) {
    double bytes = 0;
    double ps = 0;
    double psPerByte = 0;
    for (long next = FIRST_CHUNKS; ; next *= 2) {
      while (collective.chunksEnded() < Math.min(next, chunks.count())) {
        collectives.settle();
        if (!loop.runInstant()) {
          throw new IllegalStateException(real.step().name() + " does not end alone");
        }
        GraphRunner.stopIfInterrupted(real.startPs());
      }
      double nowPs = (double) loop.nowPs();
      if (collective.chunksEnded() == chunks.count()) {
        return new LoneReplay(
            (double) chunks.totalBytes(), nowPs, OptionalDouble.empty(), loads.busiest(nowPs));
      }
      double nowBytes = collective.chunksEnded() * chunks.bytes();
      if (nowBytes > bytes) {
        double latest = (nowPs - ps) / (nowBytes - bytes);
        if (nowPs - ps >= LEAST_SPAN * nowPs
            && Math.abs(latest - psPerByte) <= TOLERANCE * latest) {
          return new LoneReplay(nowBytes, nowPs, OptionalDouble.of(latest), loads.busiest(nowPs));
        }
        psPerByte = latest;
        bytes = nowBytes;
        ps = nowPs;
      }
    }
  }

  /** The time of a buffer of at least its own size. */
  double timePs(long bufferBytes) {
    return ps + psPerByte.orElse(0) * (bufferBytes - bytes);
  }
}
