package io.acesim.noc.chip;

import java.util.Arrays;

/**
 * The packets inside a network, and the channels that they queue in. A long packet is in several
 * queues at once, but only in the one that holds its tail can another follow it, so one link each
 * is enough. A packet's fields lie together in one array, and it is named by its index there.
 *
 * <p>Only the low 32 bits of a cycle are kept, which is enough to subtract it from a later one.
 */
final class Packets {
  static final int NONE = 0;

  /** What a sender gives: the first fields of a packet, and all that it has at its source. */
  static final int SENT_FIELDS = 4;

  private static final int ADDRESSES = 0;
  private static final int FLITS = 1;
  private static final int TOKEN = 2;
  private static final int CREATED = 3;
  private static final int INJECTED = 4;
  private static final int NEXT_LINK = 5;
  private static final int ALLOWED_VCS = 6;
  private static final int FOLLOWER = 7;
  private static final int FIELDS = 8;

  private static final int NODE_BITS = Integer.numberOfTrailingZeros(NodeGeometry.MAX_NODES);
  private static final int NODE_MASK = NodeGeometry.MAX_NODES - 1;

  private int[] fields = new int[FIELDS];
  private int free = NONE;

  /** Writes the {@link #SENT_FIELDS} of a packet from {@code at} on. */
  static void describe(
      int[] sent,
      int at,
      int source,
      int destination,
      int flits,
      int owner,
      int token,
      long cycle) {
    sent[at + ADDRESSES] = (owner << NODE_BITS | source) << NODE_BITS | destination;
    sent[at + FLITS] = flits;
    sent[at + TOKEN] = token;
    sent[at + CREATED] = (int) cycle;
  }

  static boolean sentAfter(int[] sent, int at, long cycle) {
    return sent[at + CREATED] == (int) (cycle + 1);
  }

  /** Makes a packet that has been described, as its head enters the network. */
  int inject(int[] sent, int at, long cycle) {
    if (free == NONE) {
      grow();
    }
    int packet = free;
    free = fields[packet + FOLLOWER];
    fields[packet + ADDRESSES] = sent[at + ADDRESSES];
    fields[packet + FLITS] = sent[at + FLITS];
    fields[packet + TOKEN] = sent[at + TOKEN];
    fields[packet + CREATED] = sent[at + CREATED];
    fields[packet + INJECTED] = (int) cycle;
    fields[packet + FOLLOWER] = NONE;
    return packet;
  }

  void discard(int packet) {
    fields[packet + FOLLOWER] = free;
    free = packet;
  }

  int source(int packet) {
    return fields[packet + ADDRESSES] >>> NODE_BITS & NODE_MASK;
  }

  int destination(int packet) {
    return fields[packet + ADDRESSES] & NODE_MASK;
  }

  int owner(int packet) {
    return fields[packet + ADDRESSES] >>> (2 * NODE_BITS);
  }

  int flits(int packet) {
    return fields[packet + FLITS];
  }

  int token(int packet) {
    return fields[packet + TOKEN];
  }

  long cyclesSinceSent(int packet, long cycle) {
    return Integer.toUnsignedLong((int) cycle - fields[packet + CREATED]);
  }

  long cyclesSinceInjected(int packet, long cycle) {
    return Integer.toUnsignedLong((int) cycle - fields[packet + INJECTED]);
  }

  /** A mask of the virtual channels that it may take on its next link. */
  int allowedVcs(int packet) {
    return fields[packet + ALLOWED_VCS];
  }

  /** Sets the link by which the head will leave the router that it is on its way to. */
  void route(int packet, int nextLink, int allowedVcs) {
    fields[packet + NEXT_LINK] = nextLink;
    fields[packet + ALLOWED_VCS] = allowedVcs;
  }

  /** Joins a channel's queue, with the way on from there already chosen. */
  void enqueue(VirtualChannel channel, int packet) {
    // Whether the queue is empty is a coin toss, so both stores are made; NONE has spare fields.
    int emptyMask = (channel.front - 1) >> 31;
    fields[(channel.back & ~emptyMask) + FOLLOWER] = packet;
    channel.back = packet;
    bringToFront(channel, channel.front | (packet & emptyMask));
  }

  int dequeue(VirtualChannel channel) {
    int packet = channel.front;
    bringToFront(channel, fields[packet + FOLLOWER]);
    fields[packet + FOLLOWER] = NONE;
    return packet;
  }

  private void bringToFront(VirtualChannel channel, int packet) {
    channel.front = packet;
    channel.allowedVcs = fields[packet + ALLOWED_VCS];
    channel.wantedLink = fields[packet + NEXT_LINK];
  }

  private void grow() {
    int used = fields.length;
    fields = Arrays.copyOf(fields, Math.max(256 * FIELDS, 2 * used));
    for (int packet = fields.length - FIELDS; packet >= used; packet -= FIELDS) {
      discard(packet);
    }
  }
}
