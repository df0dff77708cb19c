package io.acesim.noc.fabric;

import org.jspecify.annotations.Nullable;

/** One message's passage over one link. Its packets keep their order, so counts describe them. */
final class Hop implements Comparable<Hop> {
  final int id;
  int link;
  int index;

  /** The link whose far buffer its packets wait in; negative at the sender. */
  int upstream;

  /** The free places that a packet must find in this link's far buffer. */
  int placesNeeded;

  @Nullable Hop next;
  long grant;
  long order;
  long bytesLeft;
  long packetsLeft;
  long packetsWaiting;
  int leftHandler;
  int arrivedHandler;
  long payload;

  Hop(int id) {
    this.id = id;
  }

  @Override
  public int compareTo(Hop other) {
    if (grant != other.grant) {
      return Long.compare(grant, other.grant);
    }
    return order != other.order ? Long.compare(order, other.order) : other.index - index;
  }
}
