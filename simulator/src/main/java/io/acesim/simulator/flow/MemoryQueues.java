package io.acesim.simulator.flow;

import io.acesim.aceengine.endpoint.EndpointCost;
import io.acesim.aceengine.endpoint.Requesters;
import io.acesim.core.Time;
import io.acesim.simulator.machine.Chip;

/**
 * The queues that an endpoint's own requests form, at HBM's channels and on the links to its
 * compute units. It keeps only so many bytes in flight, so their latency bounds its rate. Each is
 * an M/D/1 queue, whose customers are the blocks that addresses are interleaved by.
 */
final class MemoryQueues {
  private static final int BISECTIONS = 50;

  private final Chip chip;
  private final EndpointCost cost;
  private final double readPs;
  private final double writePs;
  private final double channelBlockPs;
  private final double linkBlockPs;

  /** What a request waits for a busy channel to turn round, times the chance that it must. */
  private final double turnPs;

  /**
   * The share of a unit's blocks in flight that one of them can find ahead of it: all but itself.
   */
  private final double otherBlocks;

  // These three are per byte of the buffer.
  private final double hbmPs;
  private final double unitLinkPs;
  private final double unitPortPs;

  MemoryQueues(ChipModel model, EndpointCost cost) {
    this.cost = cost;
    chip = model.chip();
    readPs = model.host().readLatencyPs(cost.memory());
    writePs = model.host().staging().latencyPs();
    double blockBytes = Math.max(chip.stacks().shape().interleaveBytes(), chip.cache().lineBytes());
    double linkPsPerByte =
        Time.PS_PER_SECOND / (chip.layout().config().linkBytesPerSecond() * chip.nocEfficiency());
    channelBlockPs = chip.stacks().shape().channels() * chip.hbm().busyPs(blockBytes, 0, 0);
    linkBlockPs = blockBytes * linkPsPerByte;
    otherBlocks = Math.max(0, 1 - blockBytes / chip.compute().bytesInFlight());
    hbmPs = chip.hbm().busyPs(cost.memory().hbmReads(), cost.memory().writes(), 0);
    double bytes = cost.memory().hbmReads() + cost.memory().writes();
    turnPs =
        bytes == 0
            ? 0
            : chip.stacks().shape().device().turnaroundPs()
                * 2
                * cost.memory().hbmReads()
                * cost.memory().writes()
                / (bytes * bytes);
    double readsOfAUnit = cost.memory().unitReads() / Math.max(1, cost.units());
    unitLinkPs = readsOfAUnit * linkPsPerByte;
    unitPortPs = readsOfAUnit * chip.compute().portPsPerByte();
  }

  /** How long a byte of the buffer keeps a unit's port, or its link if that is slower. */
  double unitPs() {
    return Math.max(unitLinkPs, unitPortPs);
  }

  /**
   * The least time for a byte, from {@code leastPs} up, that the requests in flight keep up with.
   */
  double sustainedPs(double leastPs) {
    if (requestsPs(leastPs) <= leastPs) {
      return leastPs;
    }
    double tooFastPs = leastPs;
    double slowPs = 2 * Math.max(leastPs, Math.max(hbmPs, unitLinkPs));
    slowPs = Math.max(slowPs, requestsPs(slowPs));
    for (int i = 0; i < BISECTIONS; i++) {
      double middlePs = (tooFastPs + slowPs) / 2;
      if (requestsPs(middlePs) > middlePs) {
        tooFastPs = middlePs;
      } else {
        slowPs = middlePs;
      }
    }
    return slowPs;
  }

  /** How long a byte keeps the requests in flight, when bytes come {@code psPerByte} apart. */
  double requestsPs(double psPerByte) {
    double queuePs = queuePs(psPerByte);
    if (hbmPs == 0 || Double.isInfinite(queuePs)) {
      return hbmPs == 0 ? 0 : queuePs;
    }
    return 1 / Requesters.bufferBytes(cost.requesters(), readPs + queuePs, writePs + queuePs);
  }

  /** How much longer than their ports the units take, when bytes come {@code psPerByte} apart. */
  double unitSlowdown(double psPerByte) {
    if (unitPortPs == 0) {
      return 1;
    }
    double requested = cost.memory().unitReads() + cost.memory().unitWrites();
    double latencyPs =
        (cost.memory().unitReads() * readPs + cost.memory().unitWrites() * writePs) / requested;
    double waitingPs =
        (latencyPs + queuePs(psPerByte))
            * requested
            / cost.units()
            / chip.compute().bytesInFlight();
    return Math.max(unitPs(), waitingPs) / unitPortPs;
  }

  private double queuePs(double psPerByte) {
    return waitPs(channelBlockPs, hbmPs / psPerByte)
        + turnPs * Math.min(1, hbmPs / psPerByte)
        + waitPs(linkBlockPs, otherBlocks * unitLinkPs / psPerByte);
  }

  private static double waitPs(double servicePs, double load) {
    return load < 1 ? servicePs / 2 * load / (1 - load) : Double.POSITIVE_INFINITY;
  }
}
