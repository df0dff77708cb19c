package io.acesim.aceengine.endpoint;

import java.util.List;

/** Facilities in a row, which the messages of one step stream through. */
final class StepPipeline {
  /**
   * One facility's part.
   *
   * @param headPs from its start to the first message's reaching the next
   * @param tailPs from its end to the last message's reaching the next
   * @param throughPs the least from the last message's coming to its reaching the next
   * @param gracePs how late an older chunk comes on average, for want of being able to interrupt a
   *     message in the stage before
   */
  record Leg(
      ReservationTable reservations,
      double busyPs,
      double headPs,
      double tailPs,
      double throughPs,
      double gracePs) {}

  private final Leg[] legs;

  /** Where on each leg's reservations the last chunk came. */
  private final int[] places;

  /** How far that was from the chunk before; once the phases are full it hardly changes. */
  private final int[] strides;

  StepPipeline(List<Leg> legs) {
    this.legs = legs.toArray(Leg[]::new);
    places = new int[this.legs.length];
    strides = new int[this.legs.length];
  }

  /** Takes the facilities for a step that is ready at {@code readyPs}, and returns its end. */
  double run(double readyPs) {
    double firstPs = readyPs;
    double lastPs = readyPs;
    for (int i = 0; i < legs.length; i++) {
      Leg leg = legs[i];
      int place = leg.reservations().placeOf(firstPs, places[i] + strides[i]);
      strides[i] = place - places[i];
      places[i] = place;
      double startPs = leg.reservations().freePs(place, firstPs);
      double endPs =
          leg.busyPs() > 0
              ? leg.reservations().take(place, startPs, leg.busyPs(), leg.gracePs())
              : startPs;
      firstPs = startPs + leg.headPs();
      lastPs = Math.max(endPs + leg.tailPs(), lastPs + leg.throughPs());
    }
    return lastPs;
  }
}
