package io.acesim.noc.chip;

import java.util.Arrays;

/**
 * The pipelines of all routers, stepped together. A stage is a pass over a bit set of channels, so
 * an empty router costs a few bits of a word.
 */
final class Routers implements ChannelAllocator.Matches {
  private final NocLinks wiring;
  private final VirtualChannels channels;
  private final Packets packets;
  private final ChannelAllocator channelAllocator;
  private final SwitchAllocator switchAllocator;
  private final DelayLine ejected;
  private final int vcBits;
  private final int firstEjectionChannel;
  private final int hopCycles;
  private final int exitCycles;
  private final boolean routesAhead;
  private final boolean speculates;
  private final boolean sinkCreditsCanRunOut;

  /** A bit for each channel whose front packet holds a channel on its next link. */
  private final long[] connected;

  /** A bit for each channel whose head was already at the front a cycle ago. */
  private final long[] routed;

  private final int[] nextChannel;
  private final int[] flitsLeft;
  private final int[] freeVcs;

  /** Packets are put in {@code ejected} under the cycle in which their tail reaches the node. */
  Routers(NocConfig config, NocLinks wiring, VirtualChannels channels, DelayLine ejected) {
    this.wiring = wiring;
    this.channels = channels;
    this.ejected = ejected;
    packets = channels.packets;
    vcBits = channels.vcBits;
    channelAllocator = new ChannelAllocator(wiring.links(), vcBits);
    switchAllocator = new SwitchAllocator(wiring.links(), vcBits);
    firstEjectionChannel = wiring.ejectionLink(0) << vcBits;
    hopCycles = config.hopCycles();
    exitCycles = config.exitCycles();
    routesAhead = config.routerCycles() <= 3;
    speculates = config.routerCycles() == 2;
    sinkCreditsCanRunOut = config.bufferFlits() < config.sinkCreditLoopCycles();
    connected = new long[channels.occupied.length];
    routed = new long[channels.occupied.length];
    nextChannel = new int[firstEjectionChannel];
    flitsLeft = new int[firstEjectionChannel];
    freeVcs = new int[wiring.links()];
    Arrays.fill(freeVcs, wiring.allVcs());
  }

  void step(long cycle) {
    bidForSwitches();
    bidForChannels();
    channelAllocator.allocate(this);
    traverseSwitches(switchAllocator.allocate(), cycle);
  }

  private void bidForSwitches() {
    for (int word = 0; word < connected.length; word++) {
      for (long bits = channels.occupied[word] & connected[word]; bits != 0; bits &= bits - 1) {
        int channel = word << 6 | Long.numberOfTrailingZeros(bits);
        int next = nextChannel[channel];
        if (channels.credits[next] > 0) {
          switchAllocator.bid(channel, next >>> vcBits, SwitchAllocator.FIRM);
        }
      }
    }
  }

  private void bidForChannels() {
    for (int word = 0; word < connected.length; word++) {
      long heads = channels.occupied[word] & ~connected[word];
      long bits = routesAhead ? heads : heads & routed[word];
      routed[word] = heads;
      for (; bits != 0; bits &= bits - 1) {
        int channel = word << 6 | Long.numberOfTrailingZeros(bits);
        int packet = packets.front(channel);
        int link = packets.nextLink(packet);
        int vcs = freeVcs[link] & packets.allowedVcs(packet);
        if (vcs != 0) {
          channelAllocator.bid(channel, link, vcs);
          if (speculates && anyHasCredit(link, vcs)) {
            switchAllocator.bid(channel, link, SwitchAllocator.SPECULATIVE);
          }
        }
      }
    }
  }

  private boolean anyHasCredit(int link, int vcs) {
    for (; vcs != 0; vcs &= vcs - 1) {
      if (channels.credits[link << vcBits | Integer.numberOfTrailingZeros(vcs)] > 0) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void assign(int channel, int next) {
    int packet = packets.front(channel);
    int link = next >>> vcBits;
    freeVcs[link] ^= 1 << (next - (link << vcBits));
    connected[channel >>> 6] |= 1L << channel;
    nextChannel[channel] = next;
    flitsLeft[channel] = packets.flits(packet);
    if (next < firstEjectionChannel) {
      packets.enqueue(next, packet);
      wiring.route(packets, packet, link);
    }
  }

  private void traverseSwitches(int winners, long cycle) {
    for (int i = 0; i < winners; i++) {
      int channel = switchAllocator.winner(i);
      int next = nextChannel[channel];
      if (speculates
          && ((connected[channel >>> 6] & (1L << channel)) == 0 || channels.credits[next] == 0)) {
        continue;
      }
      channels.removeFlit(channel, cycle);
      if (next < firstEjectionChannel) {
        channels.sendFlit(next, cycle + hopCycles);
      } else if (sinkCreditsCanRunOut) {
        channels.ejectFlit(next, cycle);
      }
      if (--flitsLeft[channel] == 0) {
        release(channel, next, cycle);
      }
    }
  }

  private void release(int channel, int next, long cycle) {
    int packet = packets.dequeue(channel);
    int link = next >>> vcBits;
    freeVcs[link] ^= 1 << (next - (link << vcBits));
    connected[channel >>> 6] &= ~(1L << channel);
    channels.linkFlits[link] += packets.flits(packet);
    if (next >= firstEjectionChannel) {
      ejected.add(cycle + exitCycles, packet);
    }
  }
}
