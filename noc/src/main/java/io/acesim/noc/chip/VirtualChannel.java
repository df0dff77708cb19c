package io.acesim.noc.chip;

/**
 * A virtual channel of a link, with its buffer at the far end. Flits are only counted: its queue of
 * packets says whose they are. What changes is held by number, since storing a reference costs the
 * collector a barrier.
 */
final class VirtualChannel {
  /** Its link's number above {@link VirtualChannels#vcBits} bits. */
  final int id;

  final RouterLink link;

  /** The free buffer slots that its sender knows of. */
  int credits;

  int bufferedFlits;

  /** The ends of its queue of {@link Packets}. */
  int front;

  int back;

  /** Where the front packet's head may go, until it has gone there. */
  int wantedLink;

  int allowedVcs;

  /** The channel that the front packet holds on its next link. */
  int next;

  int flitsLeft;

  // The channel allocator's.
  int grantPointer;
  int acceptPointer;
  int grantedVcs;
  int nextBidder;

  VirtualChannel(int id, RouterLink link, int credits) {
    this.id = id;
    this.link = link;
    this.credits = credits;
  }
}
