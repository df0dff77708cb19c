package io.acesim.noc.chip;

/**
 * Gives waiting heads a virtual channel on their next link, by one iteration of iSLIP (McKeown,
 * 1999): each free channel grants the first bidder from its pointer, each bidder accepts the first
 * grant from its own, and an acceptance moves both pointers on. One instance serves every router,
 * since a link is only ever bid for from within one.
 */
final class ChannelAllocator {
  static final int NONE = -1;

  private final int vcBits;
  private final RouterLink[] links;
  private final VirtualChannel[] channels;
  private final int[] bidLinks;
  private int bidLinkCount;

  /** Who receives the matches. */
  interface Matches {
    void assign(VirtualChannel channel, VirtualChannel next);
  }

  ChannelAllocator(VirtualChannels network) {
    vcBits = network.vcBits;
    links = network.links;
    channels = network.all;
    bidLinks = new int[links.length + 1];
  }

  /** Bids for any free channel of a link that the bidder is allowed. There must be one. */
  void bid(VirtualChannel bidder, RouterLink link) {
    int previous = link.firstBidder;
    bidder.nextBidder = previous;
    link.firstBidder = bidder.id;
    bidLinks[bidLinkCount] = link.id;
    bidLinkCount += previous >>> 31;
  }

  void allocate(Matches matches) {
    for (int i = 0; i < bidLinkCount; i++) {
      RouterLink link = links[bidLinks[i]];
      VirtualChannel first = channels[link.firstBidder];
      if (first.nextBidder == NONE) {
        matches.assign(first, accept(first, link, link.freeVcs & first.allowedVcs));
      } else {
        settle(link, matches);
      }
      link.firstBidder = NONE;
    }
    bidLinkCount = 0;
  }

  private void settle(RouterLink link, Matches matches) {
    int free = link.freeVcs;
    if ((free & (free - 1)) == 0) {
      // The usual case on a busy link.
      VirtualChannel bidder = channels[granted(link, Integer.numberOfTrailingZeros(free))];
      matches.assign(bidder, accept(bidder, link, free));
      return;
    }
    for (; free != 0; free &= free - 1) {
      int bidder = granted(link, Integer.numberOfTrailingZeros(free));
      if (bidder != NONE) {
        channels[bidder].grantedVcs |= free & -free;
      }
    }
    for (int id = link.firstBidder; id != NONE; id = channels[id].nextBidder) {
      VirtualChannel bidder = channels[id];
      if (bidder.grantedVcs != 0) {
        matches.assign(bidder, accept(bidder, link, bidder.grantedVcs));
        bidder.grantedVcs = 0;
      }
    }
  }

  /** The bidder that a free channel grants, or {@link #NONE} if none is allowed it. */
  private int granted(RouterLink link, int vc) {
    int pointer = channels[link.id << vcBits | vc].grantPointer;
    int nearest = Integer.MAX_VALUE;
    int allowed = 0;
    for (int id = link.firstBidder; id != NONE; id = channels[id].nextBidder) {
      int bit = (channels[id].allowedVcs >>> vc) & 1;
      allowed |= bit;
      nearest = Math.min(nearest, ((id - pointer) | (bit - 1)) & Integer.MAX_VALUE);
    }
    return allowed == 0 ? NONE : (pointer + nearest) & Integer.MAX_VALUE;
  }

  private VirtualChannel accept(VirtualChannel bidder, RouterLink link, int grants) {
    int base = link.id << vcBits;
    int past = bidder.acceptPointer - base;
    int firstVc = past >>> vcBits == 0 ? past : 0;
    int vc = (firstVc + Integer.numberOfTrailingZeros(Integer.rotateRight(grants, firstVc))) & 31;
    VirtualChannel accepted = channels[base | vc];
    bidder.acceptPointer = accepted.id + 1;
    accepted.grantPointer = bidder.id + 1;
    return accepted;
  }
}
