package io.acesim.aceengine.library;

import io.acesim.core.Division;

/**
 * A library's channels. Each is a block of threads with a compute unit to itself.
 *
 * @param storeEfficiency the share of a node link's payload rate that a unit's stores attain
 * @param driftBytes with Simple, what each sends in one step of a ring while they stay in step
 */
public record Channels(
    Counts counts, Rates rates, double storeEfficiency, long driftBytes, Delays delays) {
  /**
   * How many it uses.
   *
   * @param perNic across nodes, for each NIC in use, and at most {@code acrossNodes} in all
   * @param inSwitch when the switch reduces
   * @param treeNics the most NICs of a node that trees use
   * @param unitsEach those that a channel keeps from computation if it starts on an idle chip
   * @param unitMultiple computation loses units in multiples of this
   */
  public record Counts(
      int most,
      int perNic,
      int acrossNodes,
      int inSwitch,
      int treeNics,
      int unitsEach,
      int unitMultiple) {
    /** The units that computation loses when channels take so many. */
    public int heldUnits(int channels) {
      return (int) Division.ceil(channels, unitMultiple) * unitMultiple;
    }
  }

  /**
   * One channel's rate with the Simple protocol, and as shares of it with the others and in a tree.
   */
  public record Rates(double bytesPerSecond, double llShare, double ll128Share, double treeShare) {
    Rates times(double share) {
      return new Rates(share * bytesPerSecond, llShare, ll128Share, treeShare);
    }

    double of(Protocol protocol) {
      return bytesPerSecond
          * switch (protocol) {
            case LL -> llShare;
            case LL128 -> ll128Share;
            case SIMPLE -> 1;
          };
    }
  }

  /**
   * Latencies beyond those of the links and of memory.
   *
   * @param startPs once, with the launch
   * @param stepPs to see a flag, in every step
   * @param barrierPs for a block's threads to meet, in every step of LL128 and twice in Simple's
   * @param proxyPs the host's part in each channel's send through a NIC
   * @param networkStartPs once, if it leaves the node
   * @param switchStartPs once, if staged kernels reduce in the switch
   */
  public record Delays(
      long startPs,
      long stepPs,
      long barrierPs,
      long proxyPs,
      long networkStartPs,
      long switchStartPs) {
    Delays startingAfter(long ps) {
      return new Delays(ps, stepPs, barrierPs, proxyPs, networkStartPs, switchStartPs);
    }

    long signalPs(Protocol protocol) {
      return stepPs
          + barrierPs
              * switch (protocol) {
                case LL -> 0;
                case LL128 -> 1;
                case SIMPLE -> 2;
              };
    }
  }
}
