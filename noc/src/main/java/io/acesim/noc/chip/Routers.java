package io.acesim.noc.chip;

/**
 * The pipelines of all routers, stepped together. A stage is a pass over a bit set of channels, so
 * an empty router costs a few bits of a word.
 */
final class Routers implements ChannelAllocator.Matches {
  private final NocLinks wiring;
  private final VirtualChannels channels;
  private final RouterLink[] links;
  private final VirtualChannel[] all;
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

  /** The channels from this one on lead to nodes, and have credits to spare. */
  private final int firstUncreditedChannel;

  /** A bit for each channel whose front packet holds a channel on its next link. */
  private final long[] connected;

  /** A bit for each channel whose head was already at the front a cycle ago. */
  private final long[] routed;

  /** Packets are put in {@code ejected} under the cycle in which their tail reaches the node. */
  Routers(NocConfig config, NocLinks wiring, VirtualChannels channels, DelayLine ejected) {
    this.wiring = wiring;
    this.channels = channels;
    this.ejected = ejected;
    links = channels.links;
    all = channels.all;
    packets = channels.packets;
    vcBits = channels.vcBits;
    channelAllocator = new ChannelAllocator(channels);
    switchAllocator = new SwitchAllocator(channels);
    firstEjectionChannel = wiring.ejectionLink(0) << vcBits;
    hopCycles = config.hopCycles();
    exitCycles = config.exitCycles();
    routesAhead = config.routerCycles() <= 3;
    speculates = config.routerCycles() == 2;
    firstUncreditedChannel =
        config.bufferFlits() < config.sinkCreditLoopCycles() ? all.length : firstEjectionChannel;
    connected = new long[channels.occupied.length];
    routed = new long[channels.occupied.length];
  }

  void step(long cycle) {
    bidForSwitches();
    bidForChannels();
    channelAllocator.allocate(this);
    traverseSwitches(switchAllocator.grant(), cycle);
  }

  private void bidForSwitches() {
    for (int word = 0; word < connected.length; word++) {
      for (long bits = channels.occupied[word] & connected[word]; bits != 0; bits &= bits - 1) {
        VirtualChannel channel = all[word << 6 | Long.numberOfTrailingZeros(bits)];
        if (hasCredit(channel.next)) {
          switchAllocator.bid(channel, links[channel.next >>> vcBits], SwitchAllocator.FIRM);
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
        VirtualChannel channel = all[word << 6 | Long.numberOfTrailingZeros(bits)];
        RouterLink link = links[channel.wantedLink];
        int vcs = link.freeVcs & channel.allowedVcs;
        if (vcs != 0) {
          channelAllocator.bid(channel, link);
          if (speculates && anyHasCredit(link, vcs)) {
            switchAllocator.bid(channel, link, SwitchAllocator.SPECULATIVE);
          }
        }
      }
    }
  }

  private boolean hasCredit(int channel) {
    return channel >= firstUncreditedChannel || all[channel].credits > 0;
  }

  private boolean anyHasCredit(RouterLink link, int vcs) {
    for (; vcs != 0; vcs &= vcs - 1) {
      if (hasCredit(link.id << vcBits | Integer.numberOfTrailingZeros(vcs))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void assign(VirtualChannel channel, VirtualChannel next) {
    int packet = channel.front;
    next.link.freeVcs ^= 1 << (next.id - (next.link.id << vcBits));
    connected[channel.id >>> 6] |= 1L << channel.id;
    channel.next = next.id;
    channel.flitsLeft = packets.flits(packet);
    if (next.id < firstEjectionChannel) {
      wiring.route(packets, packet, next.link.id);
      packets.enqueue(next, packet);
    }
  }

  private void traverseSwitches(int winners, long cycle) {
    for (int i = 0; i < winners; i++) {
      VirtualChannel channel = all[switchAllocator.accept(i)];
      int next = channel.next;
      if (speculates
          && ((connected[channel.id >>> 6] & (1L << channel.id)) == 0 || !hasCredit(next))) {
        continue;
      }
      channels.removeFlit(channel, cycle);
      if (next < firstEjectionChannel) {
        channels.sendFlit(all[next], cycle + hopCycles);
      } else if (next < firstUncreditedChannel) {
        channels.ejectFlit(all[next], cycle);
      }
      if (--channel.flitsLeft == 0) {
        release(channel, next, cycle);
      }
    }
  }

  private void release(VirtualChannel channel, int next, long cycle) {
    int packet = packets.dequeue(channel);
    RouterLink link = links[next >>> vcBits];
    link.freeVcs ^= 1 << (next - (link.id << vcBits));
    link.flits += packets.flits(packet);
    connected[channel.id >>> 6] &= ~(1L << channel.id);
    if (next >= firstEjectionChannel) {
      ejected.add(cycle + exitCycles, packet);
    }
  }
}
