package io.acesim.noc.chip;

/** A link, which is an output of the router that it leaves and an input of the one it enters. */
final class RouterLink {
  final int id;

  /** From a flit's leaving its buffer until the sender has the credit. */
  int creditCycles;

  /** Of the packets that have crossed it. */
  long flits;

  /** A mask of the channels that no packet holds. */
  int freeVcs;

  /** The channel allocator's list of those that want one. */
  int firstBidder = ChannelAllocator.NONE;

  // The switch allocator's: two as an output, and three as an input.
  int grantPointer;
  int bestBid = SwitchAllocator.NO_BID;
  int acceptPointer;
  int vcPointer;
  int bestGrant = SwitchAllocator.NO_BID;

  RouterLink(int id, int freeVcs, int creditCycles) {
    this.id = id;
    this.freeVcs = freeVcs;
    this.creditCycles = creditCycles;
  }
}
