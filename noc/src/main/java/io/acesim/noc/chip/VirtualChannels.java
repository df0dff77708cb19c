package io.acesim.noc.chip;

import java.util.Arrays;

/** The links and their virtual channels, and the flits and credits on the wires. */
final class VirtualChannels {
  /** A cycle to drive an injection or ejection link, and one on it. */
  static final int EDGE_CYCLES = 2;

  final int vcBits;
  final RouterLink[] links;
  final VirtualChannel[] all;
  final Packets packets = new Packets();

  /** A bit for each channel that has a flit in its buffer. */
  final long[] occupied;

  /** A bit for each link whose source found no credit, and has had none since. */
  final long[] starved;

  private final int longestCreditCycles;
  private final DelayLine flitsOnWires;
  private final DelayLine creditsOnWires;
  private long creditedCycle;

  VirtualChannels(NocConfig config, NocLinks wiring) {
    vcBits = Integer.SIZE - Integer.numberOfLeadingZeros(config.virtualChannels() - 1);
    links = new RouterLink[wiring.links()];
    Arrays.setAll(links, id -> new RouterLink(id, wiring.allVcs(), 1 + config.linkCycles()));
    for (int node = 0; node < wiring.nodes(); node++) {
      links[wiring.injectionLink(node)].creditCycles = EDGE_CYCLES;
      links[wiring.ejectionLink(node)].creditCycles = config.sinkCreditLoopCycles();
    }
    all = new VirtualChannel[links.length << vcBits];
    Arrays.setAll(all, id -> new VirtualChannel(id, links[id >>> vcBits], config.bufferFlits()));
    occupied = new long[((wiring.ejectionLink(0) << vcBits) + Long.SIZE - 1) / Long.SIZE];
    starved = new long[(links.length + Long.SIZE - 1) / Long.SIZE];
    longestCreditCycles = Math.max(1 + config.linkCycles(), config.sinkCreditLoopCycles());
    flitsOnWires = new DelayLine(config.hopCycles(), links.length);
    creditsOnWires = new DelayLine(longestCreditCycles, links.length);
  }

  /** Spends a credit on a flit, which reaches the channel's buffer in the given cycle. */
  void sendFlit(VirtualChannel channel, long arrivalCycle) {
    channel.credits--;
    flitsOnWires.add(arrivalCycle, channel.id);
  }

  /** Spends a credit on a flit for a node, which returns the credit as the flit arrives. */
  void ejectFlit(VirtualChannel channel, long cycle) {
    channel.credits--;
    returnCredit(channel, cycle);
  }

  void removeFlit(VirtualChannel channel, long cycle) {
    long emptied = (--channel.bufferedFlits - 1L) >>> 63;
    occupied[channel.id >>> 6] &= ~(emptied << channel.id);
    returnCredit(channel, cycle);
  }

  void receiveFlits(long cycle) {
    for (int i = flitsOnWires.start(cycle), end = flitsOnWires.take(cycle); i < end; i++) {
      int id = flitsOnWires.item(i);
      all[id].bufferedFlits++;
      occupied[id >>> 6] |= 1L << id;
    }
  }

  /** Hands over the credits due by a cycle, those that arrived while the network slept included. */
  void receiveCredits(long cycle) {
    long last = Math.min(cycle, creditedCycle + longestCreditCycles);
    for (long due = creditedCycle + 1; due <= last; due++) {
      for (int i = creditsOnWires.start(due), end = creditsOnWires.take(due); i < end; i++) {
        int id = creditsOnWires.item(i);
        all[id].credits++;
        starved[id >>> vcBits >>> 6] &= ~(1L << (id >>> vcBits));
      }
    }
    creditedCycle = cycle;
  }

  private void returnCredit(VirtualChannel channel, long cycle) {
    creditsOnWires.add(cycle + channel.link.creditCycles, channel.id);
  }
}
