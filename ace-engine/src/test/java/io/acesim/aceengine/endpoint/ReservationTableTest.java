package io.acesim.aceengine.endpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReservationTableTest {
  @Property(seed = "3", tries = 50)
  void matchesTakingOnePicosecondAtATime(@ForAll long seed) {
    var random = new Random(seed);
    var reservations = new ReservationTable();
    var taken = new BitSet();
    for (int job = 0; job < 60; job++) {
      int fromPs = random.nextInt(500);
      int durationPs = 1 + random.nextInt(8);
      assertThat(reservations.freePs(reservations.placeOf(fromPs, 0), fromPs))
          .isEqualTo(taken.nextClearBit(fromPs));
      int endPs = fromPs;
      for (int ps = 0; ps < durationPs; ps++) {
        endPs = taken.nextClearBit(endPs);
        taken.set(endPs++);
      }
      assertThat(reservations.take(reservations.placeOf(fromPs, 99), fromPs, durationPs, 0))
          .isEqualTo(endPs);
    }
  }

  @Test
  void workWithinItsGraceEndsOnTimeButIsStillPaidFor() {
    var reservations = new ReservationTable();
    reservations.take(reservations.placeOf(10, 99), 10, 10, 0);

    assertThat(reservations.take(reservations.placeOf(0, 99), 0, 12, 3)).isEqualTo(12);
    assertThat(reservations.freePs(reservations.placeOf(0, 0), 0)).isEqualTo(22);
  }
}
