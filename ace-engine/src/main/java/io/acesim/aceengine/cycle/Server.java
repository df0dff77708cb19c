package io.acesim.aceengine.cycle;

import io.acesim.core.port.SerialResource;
import java.util.stream.Stream;

/** Lanes of a fixed rate, each of which handles one message at a time. */
final class Server extends Station {
  private final Clock clock;
  private final double psPerByte;
  private final SerialResource[] lanes;

  Server(Clock clock, int lanes, double psPerByte) {
    this.clock = clock;
    this.psPerByte = psPerByte;
    this.lanes = Stream.generate(SerialResource::new).limit(lanes).toArray(SerialResource[]::new);
  }

  @Override
  boolean start(Message message) {
    long nowPs = clock.nowPs();
    for (SerialResource lane : lanes) {
      if (lane.isFree(nowPs)) {
        long endPs = lane.occupy(nowPs, psPerByte * message.bytes * message.stop().passes());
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
