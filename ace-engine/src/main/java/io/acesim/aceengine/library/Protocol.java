package io.acesim.aceengine.library;

/** How a channel tells its peer that data has arrived. The figures are those of NCCL 2.30. */
public enum Protocol {
  /** A flag beside each word. */
  LL(0.5, 4 << 10, 32 << 10, 0, 1),
  /** A flag in each 128 B line. */
  LL128(120.0 / 128, 16 << 10, 576_000, 0, 1),
  /** A fence, which makes a round trip, and then a counter. */
  SIMPLE(1, 32 << 10, 2 << 20, 2, 3);

  final double payloadShare;

  /** Channels are dropped until each has this much. */
  final int leastChannelBytes;

  /** The most that a channel sends in one step of a ring. */
  final int sliceBytes;

  final int fenceCrossings;

  /** What a send through a NIC costs the host's proxy, beside LL's. */
  final int proxyTurns;

  Protocol(
      double payloadShare,
      int leastChannelBytes,
      int sliceBytes,
      int fenceCrossings,
      int proxyTurns) {
    this.proxyTurns = proxyTurns;
    this.payloadShare = payloadShare;
    this.leastChannelBytes = leastChannelBytes;
    this.sliceBytes = sliceBytes;
    this.fenceCrossings = fenceCrossings;
  }
}
