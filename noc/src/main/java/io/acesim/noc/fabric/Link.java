package io.acesim.noc.fabric;

import io.acesim.core.port.SerialResource;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** One directed link: the packets that wait for it, and the transit buffer at its far end. */
final class Link {
  /** A packet that ends at the far rank goes straight into the room reserved for it. */
  static final int TO_END = 0;

  static final int TO_CONTINUE = 1;

  /** Entering a dimension leaves a place free, so a ring's buffers never all fill. */
  static final int TO_ENTER = 2;

  /** Beyond the round trip: a packet coming in, one going out, and what entering needs. */
  private static final int EXTRA_PLACES = 2 + TO_ENTER;

  final double psPerByte;
  final long latencyPs;
  final long places;
  final SerialResource wire = new SerialResource();

  /** Free places in the far buffer, as this end knows them. */
  long credits;

  /** Packets that are in the far buffer now. */
  long buffered;

  boolean hasNews;

  private final List<PriorityQueue<Hop>> waitingByNeed =
      List.of(new PriorityQueue<>(), new PriorityQueue<>(), new PriorityQueue<>());

  Link(double psPerByte, long latencyPs, int packetBytes) {
    this.psPerByte = psPerByte;
    this.latencyPs = latencyPs;
    places = (long) Math.ceil(2.0 * latencyPs / (packetBytes * psPerByte)) + EXTRA_PLACES;
    credits = places;
  }

  void add(Hop hop, long packets) {
    if (hop.packetsWaiting == 0) {
      waitingByNeed.get(hop.placesNeeded).add(hop);
    }
    hop.packetsWaiting += packets;
  }

  /** Takes a packet of the oldest message that has room ahead, if any has. */
  @Nullable Hop takePacket() {
    Hop oldest = null;
    for (int need = TO_END; need <= TO_ENTER && (need == TO_END || need <= credits); need++) {
      Hop first = waitingByNeed.get(need).peek();
      if (first != null && (oldest == null || first.compareTo(oldest) < 0)) {
        oldest = first;
      }
    }
    if (oldest != null && --oldest.packetsWaiting == 0) {
      waitingByNeed.get(oldest.placesNeeded).remove();
    }
    return oldest;
  }
}
