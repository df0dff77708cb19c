package io.acesim.aceengine.endpoint;

import io.acesim.aceengine.algorithm.Sums;
import io.acesim.aceengine.algorithm.Transfer;
import java.util.List;

/**
 * Reads one member's transfers in order of step, and counts the slices that its endpoint handles.
 */
final class SliceCounts {
  int messages;
  double sent;
  double forwarded;
  double received;
  double reduced;
  double kept;

  /** What lands in another slice than it left could overwrite one that is yet to be sent. */
  boolean inPlace = true;

  private final List<Transfer> sends;
  private final List<Transfer> receives;
  private final Sums sums;
  private int send;
  private int receive;
  private int firstStep = Integer.MAX_VALUE;
  private int lastStep = -1;

  SliceCounts(List<Transfer> sends, List<Transfer> receives, Sums sums) {
    this.sends = sends;
    this.receives = receives;
    this.sums = sums;
  }

  boolean remain() {
    return send < sends.size() || receive < receives.size();
  }

  /** From the first step that it has read to the last; one if there was none. */
  int steps() {
    return lastStep < 0 ? 1 : lastStep + 1 - firstStep;
  }

  /** Counts afresh, over the unread transfers of this step and those before it. */
  void countUpTo(int step) {
    messages = 0;
    sent = forwarded = received = reduced = kept = 0;
    for (; send < sends.size() && sends.get(send).step() <= step; send++) {
      double size = read(sends.get(send));
      if (!sums.replicated().get(send)) {
        messages++;
        sent += size;
      }
      forwarded += sums.forwarded().get(send) ? size : 0;
    }
    for (; receive < receives.size() && receives.get(receive).step() <= step; receive++) {
      Transfer transfer = receives.get(receive);
      double size = read(transfer);
      if (!sums.merged().get(receive)) {
        received += size;
        reduced += transfer.reduces() ? size : 0;
      }
      kept += sums.kept().get(receive) ? size : 0;
      inPlace &= transfer.slice() == transfer.intoSlice();
    }
  }

  private double read(Transfer transfer) {
    firstStep = Math.min(firstStep, transfer.step());
    lastStep = Math.max(lastStep, transfer.step());
    return transfer.size();
  }
}
