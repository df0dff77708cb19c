package io.acesim.noc.chip;

import io.acesim.core.Time;
import io.acesim.core.Traffic;
import io.acesim.core.event.EventLoop;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Loads a chip's two networks with reads alone or writes alone, as a streaming kernel would. Every
 * unit moves the same amount to or from every slice, in random order, and slices answer at once.
 */
public final class SaturationProbe {

  /** Enough that filling and draining the network takes a few per cent of the run. */
  private static final int FLITS_TO_MOVE = 300_000;

  /**
   * A finished run.
   *
   * @param efficiency the share of the run in which the data's busiest link was in use
   * @param flits requests and replies together
   */
  public record Result(double efficiency, long flits) {}

  private final ChipLayout layout;
  private final int requestFlits;
  private final int replyFlits;
  private final EventLoop loop = new EventLoop();
  private final SplittableRandom random = new SplittableRandom(1);
  private final Network requests;
  private final Network replies;
  private final int[] requestsLeft;
  private final int[][] sliceOrder;
  private final long pool;
  private long poolLeft;

  private SaturationProbe(ChipLayout layout, int packetFlits, boolean writes) {
    NocConfig.requireWithin("packet flits", packetFlits, 1, NocProbe.MAX_PACKET_FLITS);
    this.layout = layout;
    requestFlits = writes ? packetFlits : 1;
    replyFlits = writes ? 1 : packetFlits;
    requests = new Network(loop, layout.config(), layout.nodes(), 1, this::answer);
    replies =
        new Network(
            loop,
            layout.config(),
            layout.nodes(),
            2,
            (nowPs, from, to, owner, unit) -> request(unit));
    int each = FLITS_TO_MOVE / layout.units() / (1 + packetFlits);
    // Whole rounds load the slices alike, but a very large chip cannot afford one.
    each = each >= layout.slices() ? each - each % layout.slices() : Math.max(1, each);
    requestsLeft = new int[layout.units()];
    Arrays.fill(requestsLeft, each);
    pool = (long) each * layout.units();
    poolLeft = pool;
    sliceOrder = new int[layout.units()][layout.slices()];
    for (int[] order : sliceOrder) {
      Arrays.setAll(order, layout::sliceNode);
    }
  }

  public static Result reads(ChipLayout layout, int packetFlits, int inFlightPerUnit) {
    return new SaturationProbe(layout, packetFlits, false).finish(inFlightPerUnit);
  }

  public static Result writes(ChipLayout layout, int packetFlits, int inFlightPerUnit) {
    return new SaturationProbe(layout, packetFlits, true).finish(inFlightPerUnit);
  }

  private Result finish(int inFlightPerUnit) {
    NocConfig.requireWithin("requests in flight", inFlightPerUnit, 1, 1 << 16);
    for (int i = 0; i < layout.units() * inFlightPerUnit; i++) {
      request(i % layout.units());
    }
    while (loop.runInstant()) {}
    return new Result(
        requestFlits > 1 ? writeEfficiency() : replies.busiestLinkUtilisation(loop.nowPs()),
        requests.statistics(Traffic.COMPUTE).flits() + replies.statistics(Traffic.COMPUTE).flits());
  }

  /** Against the time that the busiest link needs if all units write alike. */
  private double writeEfficiency() {
    double share =
        layout.busiestLinks().stream().mapToDouble(LinkLoad::unitWrite).max().orElseThrow();
    return Math.min(
        1,
        share
            * pool
            * requestFlits
            / layout.config().clockHz()
            / Time.seconds((double) loop.nowPs()));
  }

  private void request(int unit) {
    // Writers take from one pool, as a kernel's units do, so a saturated network stays saturated.
    if (requestFlits > 1 ? poolLeft-- <= 0 : requestsLeft[unit] == 0) {
      return;
    }
    // One step of a Fisher-Yates shuffle: each round visits each slice once.
    int[] order = sliceOrder[unit];
    int last = Math.floorMod(--requestsLeft[unit], order.length);
    int chosen = random.nextInt(last + 1);
    int sliceNode = order[chosen];
    order[chosen] = order[last];
    order[last] = sliceNode;
    requests.send(layout.unitNode(unit), sliceNode, requestFlits, Traffic.COMPUTE, unit);
  }

  private void answer(long nowPs, int unitNode, int sliceNode, Traffic owner, int unit) {
    replies.send(sliceNode, unitNode, replyFlits, owner, unit);
  }
}
