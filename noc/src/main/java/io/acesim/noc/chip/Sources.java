package io.acesim.noc.chip;

/**
 * Each node's queue of packets, which enter one at a time, taking the injection channels in turn.
 */
final class Sources {
  private final NocLinks wiring;
  private final VirtualChannels channels;
  private final Packets packets;
  private final int vcs;
  private final long[] backlogged;
  private final int[] queued;
  private final int[] nextVc;
  private final int[] channelInUse;
  private final int[] flitsLeft;

  Sources(NocConfig config, NocLinks wiring, VirtualChannels channels) {
    this.wiring = wiring;
    this.channels = channels;
    packets = channels.packets;
    vcs = config.virtualChannels();
    int nodes = wiring.nodes();
    backlogged = new long[(nodes + Long.SIZE - 1) / Long.SIZE];
    queued = new int[nodes];
    nextVc = new int[nodes];
    channelInUse = new int[nodes];
    flitsLeft = new int[nodes];
  }

  void add(int node, int packet) {
    packets.enqueue(channels.count + node, packet);
    queued[node]++;
    backlogged[node >>> 6] |= 1L << node;
  }

  int queued(int node) {
    return queued[node];
  }

  void inject(long cycle) {
    for (int word = 0; word < backlogged.length; word++) {
      for (long bits = backlogged[word]; bits != 0; bits &= bits - 1) {
        int node = word << 6 | Long.numberOfTrailingZeros(bits);
        if (flitsLeft[node] > 0
            ? channels.credits[channelInUse[node]] > 0
            : startPacket(node, cycle)) {
          channels.sendFlit(channelInUse[node], cycle + VirtualChannels.EDGE_CYCLES);
          if (--flitsLeft[node] == 0) {
            finishPacket(node);
          }
        }
      }
    }
  }

  private boolean startPacket(int node, long cycle) {
    int packet = packets.front(channels.count + node);
    if (packets.createdCycle[packet] > cycle) {
      return false;
    }
    int link = wiring.injectionLink(node);
    int vc = nextVc[node];
    for (int tried = 0; tried < vcs; tried++) {
      int channel = link << channels.vcBits | vc;
      vc = vc + 1 == vcs ? 0 : vc + 1;
      if (channels.credits[channel] > 0) {
        nextVc[node] = vc;
        channelInUse[node] = channel;
        flitsLeft[node] = packets.flits[packet];
        packets.injectedCycle[packet] = cycle;
        packets.enqueue(channel, packet);
        wiring.route(packets, packet, link);
        return true;
      }
    }
    return false;
  }

  private void finishPacket(int node) {
    int packet = packets.dequeue(channels.count + node);
    channels.linkFlits[wiring.injectionLink(node)] += packets.flits[packet];
    long emptied = (--queued[node] - 1L) >>> 63;
    backlogged[node >>> 6] &= ~(emptied << node);
  }
}
