package io.acesim.aceengine.cycle;

import io.acesim.core.port.SerialResource;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;

/** Lanes, each of which handles one message at a time. */
final class Server extends Station {
  private final Clock clock;
  private final DoubleSupplier speed;
  private final SerialResource[] lanes;

  /** {@code speed} is the share of their rate that they have at the moment. */
  Server(Clock clock, int lanes, DoubleSupplier speed) {
    this.clock = clock;
    this.speed = speed;
    this.lanes = Stream.generate(SerialResource::new).limit(lanes).toArray(SerialResource[]::new);
  }

  @Override
  boolean start(Message message) {
    long nowPs = clock.nowPs();
    for (SerialResource lane : lanes) {
      if (lane.isFree(nowPs)) {
        long endPs =
            lane.occupy(nowPs, message.bytes * message.stop().perByte() / speed.getAsDouble());
        clock.loop().schedule(endPs, clock.served(), message.id);
        return true;
      }
    }
    return false;
  }

  @Override
  double busyPs() {
    double totalPs = 0;
    for (SerialResource lane : lanes) {
      totalPs += lane.busyPs(clock.nowPs());
    }
    return totalPs / lanes.length;
  }
}
