package io.acesim.validation.soak;

import static java.util.Objects.requireNonNull;

import io.acesim.aceengine.algorithm.BulkDispatch;
import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Schedule;
import io.acesim.aceengine.algorithm.ScheduleChecker;
import io.acesim.aceengine.algorithm.Sums;
import io.acesim.aceengine.algorithm.Transfer;
import io.acesim.simulator.Result;
import io.acesim.simulator.placement.Placement;
import io.acesim.simulator.placement.Team;
import io.acesim.simulator.run.CollectiveLaunch;
import io.acesim.simulator.run.RunObserver;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Proves each schedule that runs, and works out the bytes that a result must show. */
final class ByteMonitor implements RunObserver {
  /** The checker's cost grows with the cube of the members. */
  private static final int MOST_PROVED_MEMBERS = 16;

  private final Map<Schedule, Double> buffersSent = new HashMap<>();
  private final boolean cycle;
  private @Nullable Placement placement;
  private double scheduledBytes;
  private double leastSentBytes;
  private double leastReadBytes;
  private double leastWrittenBytes;
  private double slackBytes;

  ByteMonitor(boolean cycle) {
    this.cycle = cycle;
  }

  @Override
  public void started(View run) {
    placement = run.placement();
  }

  @Override
  public void finished(CollectiveLaunch launch, long nowPs, double soloPs) {
    double buffers = buffersSent.computeIfAbsent(launch.schedule(), ByteMonitor::prove);
    for (Team.Member member : launch.team().members()) {
      List<Integer> group = member.seat().group().ranks();
      int own = group.get(member.seat().member());
      int weight = requireNonNull(placement).weight(member.rank());
      double bytes = (double) weight * launch.bytes();
      double leaving = bytes * Cut.leaving(launch.work(), group, rank -> rank == own);
      scheduledBytes += bytes * buffers / group.size();
      leastSentBytes += leaving;
      if (requireNonNull(placement)
          .chip(member.rank())
          .endpoints()
          .via(member.seat().group().via())
          .usesMemory()) {
        leastReadBytes += leaving;
        leastWrittenBytes += bytes * Cut.leaving(launch.work(), group, rank -> rank != own);
      }
      // At the cycle fidelity slices are whole elements, and the two ways round differ.
      slackBytes += cycle ? 1e-3 * bytes + 16.0 * weight * group.size() : 0;
    }
  }

  /** Holds the result of a list of operations, which asked for {@code bytesByKind}, to all that. */
  void check(Result result, Map<String, Double> bytesByKind) {
    bytesByKind.forEach(
        (kind, bytes) -> {
          Result.Collectives done = result.collectives().get(kind);
          require(
              "the buffers of " + kind,
              done == null ? -1 : done.bytes() * result.ranks(),
              bytes,
              bytes,
              0);
        });
    double any = Double.POSITIVE_INFINITY;
    Result.BytesPerRank moved = result.bytesPerRank();

    require(
        "the bytes sent",
        moved.fabricSent() * result.ranks(),
        Math.max(leastSentBytes, scheduledBytes),
        scheduledBytes,
        slackBytes);
    require(
        "the bytes read",
        moved.hbmCommunicationRead() * result.ranks(),
        leastReadBytes,
        any,
        slackBytes);
    require(
        "the bytes written",
        moved.hbmCommunicationWrite() * result.ranks(),
        leastWrittenBytes,
        any,
        slackBytes);
  }

  /** Returns the buffers that all its members send together. */
  private static double prove(Schedule schedule) {
    // A dispatch by node has the expected traffic of random routing, and no blocks to follow.
    if (schedule.members() <= MOST_PROVED_MEMBERS && !BulkDispatch.isUsedBy(schedule)) {
      ScheduleChecker.findFault(schedule)
          .ifPresent(
              fault -> {
                throw new InvariantViolation(
                    Invariant.BYTES, "in %s, %s", schedule.algorithm(), fault);
              });
    }
    double buffers = 0;
    for (Phase phase : schedule.phases()) {
      int places = phase.exchange().places();
      double slices = 0;
      for (int place = 0; place < places; place++) {
        List<Transfer> sends = phase.exchange().sends(place);
        // What a switch copies is sent once.
        BitSet copied =
            Sums.of(sends, phase.exchange().receives(place), phase.exchange()).replicated();
        slices +=
            IntStream.range(0, sends.size())
                .filter(index -> !copied.get(index))
                .mapToDouble(index -> sends.get(index).size())
                .sum();
      }
      buffers += slices * phase.sliceShare() * schedule.members() / places;
    }
    return buffers;
  }

  private static void require(String what, double found, double least, double most, double slack) {
    double rounding = slack + 1e-9 * least + 1e-6;
    if (!(found >= least - rounding && found <= most + rounding)) {
      throw new InvariantViolation(
          Invariant.BYTES,
          "%s are %.1f, not %s%.1f",
          what,
          found,
          least < most ? "at least " : "",
          least);
    }
  }
}
