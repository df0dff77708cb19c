package io.acesim.noc.chip;

import java.util.Arrays;

/**
 * The virtual channels of every link, with their buffers and credits, and the flits and credits on
 * the wires. A channel's number is its link's above {@link #vcBits} bits. Flits are only counted: a
 * channel's queue of packets says whose they are.
 */
final class VirtualChannels {
  /** A cycle to drive an injection or ejection link, and one on it. */
  static final int EDGE_CYCLES = 2;

  final int vcBits;
  final int count;
  final Packets packets;

  /** By channel: the free buffer slots that its sender knows of. */
  final int[] credits;

  /** A bit for each channel that has a flit in its buffer. */
  final long[] occupied;

  /** A bit for each link whose source found no credit, and has had none since. */
  final long[] starved;

  /** By link: the flits of the packets that have crossed it. */
  final long[] linkFlits;

  private final int[] buffered;
  private final int[] creditCycles;
  private final int longestCreditCycles;
  private final DelayLine flitsOnWires;
  private final DelayLine creditsOnWires;
  private long creditedCycle;

  VirtualChannels(NocConfig config, NocLinks wiring) {
    int links = wiring.links();
    vcBits = Integer.SIZE - Integer.numberOfLeadingZeros(config.virtualChannels() - 1);
    count = links << vcBits;
    packets = new Packets(wiring.ejectionLink(0) << vcBits);
    credits = new int[count];
    Arrays.fill(credits, config.bufferFlits());
    buffered = new int[count];
    occupied = new long[((wiring.ejectionLink(0) << vcBits) + Long.SIZE - 1) / Long.SIZE];
    starved = new long[(links + Long.SIZE - 1) / Long.SIZE];
    linkFlits = new long[links];
    creditCycles = new int[links];
    Arrays.fill(creditCycles, 1 + config.linkCycles());
    for (int node = 0; node < wiring.nodes(); node++) {
      creditCycles[wiring.injectionLink(node)] = EDGE_CYCLES;
      creditCycles[wiring.ejectionLink(node)] = config.sinkCreditLoopCycles();
    }
    longestCreditCycles = Math.max(1 + config.linkCycles(), config.sinkCreditLoopCycles());
    flitsOnWires = new DelayLine(config.hopCycles(), links);
    creditsOnWires = new DelayLine(longestCreditCycles, links);
  }

  /** Spends a credit on a flit, which reaches the channel's buffer in the given cycle. */
  void sendFlit(int channel, long arrivalCycle) {
    credits[channel]--;
    flitsOnWires.add(arrivalCycle, channel);
  }

  /** Spends a credit on a flit for a node, which returns the credit as the flit arrives. */
  void ejectFlit(int channel, long cycle) {
    credits[channel]--;
    returnCredit(channel, cycle);
  }

  void removeFlit(int channel, long cycle) {
    long emptied = (--buffered[channel] - 1L) >>> 63;
    occupied[channel >>> 6] &= ~(emptied << channel);
    returnCredit(channel, cycle);
  }

  void receiveFlits(long cycle) {
    for (int i = flitsOnWires.start(cycle), end = flitsOnWires.take(cycle); i < end; i++) {
      int channel = flitsOnWires.item(i);
      buffered[channel]++;
      occupied[channel >>> 6] |= 1L << channel;
    }
  }

  /** Hands over the credits due by a cycle, those that arrived while the network slept included. */
  void receiveCredits(long cycle) {
    long last = Math.min(cycle, creditedCycle + longestCreditCycles);
    for (long due = creditedCycle + 1; due <= last; due++) {
      for (int i = creditsOnWires.start(due), end = creditsOnWires.take(due); i < end; i++) {
        int channel = creditsOnWires.item(i);
        credits[channel]++;
        starved[channel >>> vcBits >>> 6] &= ~(1L << (channel >>> vcBits));
      }
    }
    creditedCycle = cycle;
  }

  private void returnCredit(int channel, long cycle) {
    creditsOnWires.add(cycle + creditCycles[channel >>> vcBits], channel);
  }
}
