package io.acesim.simulator.placement;

import io.acesim.noc.fabric.Fabric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Each link's load in one phase, per byte of a chunk, from chunks going each way round. An
 * all-to-all crosses links hundreds of millions of times, so they are kept in pages, not a map.
 */
final class LinkLoads implements IntConsumer {
  private static final int PAGE_BITS = 8;

  /** One link, and the first member to send over it. */
  static final class Load {
    final int link;
    final int sender;
    double upward;
    double downward;

    Load(int link, int sender) {
      this.link = link;
      this.sender = sender;
    }
  }

  private static final Load[] UNUSED = {};

  private final @Nullable Load[][] pages;
  private final List<Load> all = new ArrayList<>();
  private int sender;
  private int direction;
  private double share;

  LinkLoads(Fabric fabric) {
    pages = new Load[((fabric.topology().ranks() * fabric.ports()) >> PAGE_BITS) + 1][];
    Arrays.fill(pages, UNUSED);
  }

  /** Sets what is added to each link from now on. */
  void carry(int member, int way, double shareOfChunk) {
    sender = member;
    direction = way;
    share = shareOfChunk;
  }

  @Override
  public void accept(int link) {
    @Nullable Load[] page = pages[link >> PAGE_BITS];
    if (page.length == 0) {
      page = new Load[1 << PAGE_BITS];
      pages[link >> PAGE_BITS] = page;
    }
    Load load = page[link & (page.length - 1)];
    if (load == null) {
      load = new Load(link, sender);
      page[link & (page.length - 1)] = load;
      all.add(load);
    }
    if (direction == 0) {
      load.upward += share;
    } else {
      load.downward += share;
    }
  }

  List<Load> all() {
    return all;
  }
}
