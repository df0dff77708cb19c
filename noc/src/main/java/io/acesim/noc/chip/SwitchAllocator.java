package io.acesim.noc.chip;

/**
 * Matches the inputs of every router to its outputs, by one iteration of iSLIP. A bid is ranked by
 * a number made of its distance past the round-robin pointer, its priority and its virtual channel.
 * Arbitration is then a running minimum, which costs the same on a switch of any size.
 */
final class SwitchAllocator {
  private static final int VC_BITS = 5;
  private static final int VC_MASK = (1 << VC_BITS) - 1;
  private static final int LINK_SHIFT = VC_BITS + 1;
  private static final int LINK_MASK = (1 << 24) - 1;
  static final int NO_BID = 1 << 30;

  static final int FIRM = 0;

  /** A head's bid made before it has a virtual channel; it yields only within its input. */
  static final int SPECULATIVE = 1 << VC_BITS;

  private final int vcBits;
  private final RouterLink[] links;
  private final int[] bidOutputs;
  private final int[] grantedInputs;
  private int bidOutputCount;

  SwitchAllocator(VirtualChannels channels) {
    vcBits = channels.vcBits;
    links = channels.links;
    bidOutputs = new int[links.length + 1];
    grantedInputs = new int[links.length + 1];
  }

  void bid(VirtualChannel channel, RouterLink output, int priority) {
    RouterLink input = channel.link;
    int vc = channel.id - (input.id << vcBits);
    int best = output.bestBid;
    output.bestBid =
        Math.min(best, rank(priority, input.id - output.grantPointer, vc - input.vcPointer));
    bidOutputs[bidOutputCount] = output.id;
    bidOutputCount += best >>> 30;
  }

  /** Has each output grant its best bid, and counts the inputs that receive a grant. */
  int grant() {
    int granted = 0;
    for (int i = 0; i < bidOutputCount; i++) {
      RouterLink output = links[bidOutputs[i]];
      int bid = output.bestBid;
      output.bestBid = NO_BID;
      RouterLink input = links[(output.grantPointer + (bid >>> LINK_SHIFT)) & LINK_MASK];
      int best = input.bestGrant;
      input.bestGrant = Math.min(best, rank(FIRM, output.id - input.acceptPointer, bid));
      grantedInputs[granted] = input.id;
      granted += best >>> 30;
    }
    bidOutputCount = 0;
    return granted;
  }

  /** Has one of those inputs accept its best grant, and returns the channel that has won. */
  int accept(int index) {
    RouterLink input = links[grantedInputs[index]];
    int grant = input.bestGrant;
    input.bestGrant = NO_BID;
    int output = (input.acceptPointer + (grant >>> LINK_SHIFT)) & LINK_MASK;
    int vc = (input.vcPointer + grant) & VC_MASK;
    links[output].grantPointer = input.id + 1;
    input.acceptPointer = output + 1;
    input.vcPointer = vc + 1;
    return input.id << vcBits | vc;
  }

  private static int rank(int priority, int linkDistance, int vcDistance) {
    return (linkDistance & LINK_MASK) << LINK_SHIFT | priority | (vcDistance & VC_MASK);
  }
}
