package io.acesim.noc.chip;

/**
 * Each node's queue of packets, which enter one at a time, taking the injection channels in turn. A
 * source that has run out of credits sleeps until one comes back.
 */
final class Sources {
  private static final class Source {
    /** A ring of the packets that have not begun to enter. Its length is a power of two. */
    int[] sent = new int[4 * Packets.SENT_FIELDS];

    int front;
    int waiting;
    int nextVc;

    // Of the packet that is entering.
    int channel;
    int flitsLeft;
    int flits;

    /** Returns where the next packet goes. */
    int add() {
      if (waiting * Packets.SENT_FIELDS == sent.length) {
        int[] larger = new int[2 * sent.length];
        System.arraycopy(sent, front, larger, 0, sent.length - front);
        System.arraycopy(sent, 0, larger, sent.length - front, front);
        sent = larger;
        front = 0;
      }
      return (front + waiting++ * Packets.SENT_FIELDS) & (sent.length - 1);
    }

    void remove() {
      // An emptied ring starts again at its beginning, which the host has cached.
      waiting--;
      front = (front + Packets.SENT_FIELDS) & (sent.length - 1) & (-waiting >> 31);
    }
  }

  private final NocLinks wiring;
  private final VirtualChannels channels;
  private final Packets packets;
  private final int vcs;

  // These two are by injection link.
  private final Source[] sources;
  private final long[] backlogged;

  Sources(NocConfig config, NocLinks wiring, VirtualChannels channels) {
    this.wiring = wiring;
    this.channels = channels;
    packets = channels.packets;
    vcs = config.virtualChannels();
    sources = new Source[wiring.ejectionLink(0)];
    backlogged = new long[(sources.length + Long.SIZE - 1) / Long.SIZE];
    for (int node = 0; node < wiring.nodes(); node++) {
      sources[wiring.injectionLink(node)] = new Source();
    }
  }

  void add(int node, int destination, int flits, int owner, int token, long cycle) {
    int link = wiring.injectionLink(node);
    Source source = sources[link];
    int at = source.add();
    Packets.describe(source.sent, at, node, destination, flits, owner, token, cycle);
    backlogged[link >>> 6] |= 1L << link;
  }

  int queued(int node) {
    Source source = sources[wiring.injectionLink(node)];
    return source.waiting + Integer.signum(source.flitsLeft);
  }

  void inject(long cycle) {
    for (int word = 0; word < backlogged.length; word++) {
      for (long bits = backlogged[word] & ~channels.starved[word]; bits != 0; bits &= bits - 1) {
        int link = word << 6 | Long.numberOfTrailingZeros(bits);
        inject(sources[link], link, cycle);
      }
    }
  }

  private void inject(Source source, int link, long cycle) {
    if (source.flitsLeft == 0 && Packets.sentAfter(source.sent, source.front, cycle)) {
      return;
    }
    if (source.flitsLeft > 0
        ? channels.all[source.channel].credits == 0
        : !startPacket(source, link, cycle)) {
      channels.starved[link >>> 6] |= 1L << link;
      return;
    }
    VirtualChannel channel = channels.all[source.channel];
    channels.sendFlit(channel, cycle + VirtualChannels.EDGE_CYCLES);
    long ended = (--source.flitsLeft - 1L) >> 63;
    channel.link.flits += source.flits & ended;
    backlogged[link >>> 6] &= ~((ended & (source.waiting - 1L)) >>> 63 << link);
  }

  private boolean startPacket(Source source, int link, long cycle) {
    int vc = source.nextVc;
    for (int tried = 0; tried < vcs; tried++) {
      VirtualChannel channel = channels.all[link << channels.vcBits | vc];
      vc = (vc + 1) & ((vc + 1 - vcs) >> 31);
      if (channel.credits > 0) {
        int packet = packets.inject(source.sent, source.front, cycle);
        source.remove();
        source.nextVc = vc;
        source.channel = channel.id;
        source.flits = packets.flits(packet);
        source.flitsLeft = source.flits;
        wiring.route(packets, packet, link);
        packets.enqueue(channel, packet);
        return true;
      }
    }
    return false;
  }
}
