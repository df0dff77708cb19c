package io.acesim.core.compute.cycle;

import io.acesim.core.port.AddressRange;

/** What a unit fetches into one of its buffers, and then works on. */
final class Slab {
  final AddressRange[] reads = {new AddressRange(), new AddressRange()};
  final AddressRange[] writes = {new AddressRange(), new AddressRange()};
  double mathPs;

  void clear() {
    for (int i = 0; i < reads.length; i++) {
      reads[i].set(0, 0);
      writes[i].set(0, 0);
    }
  }

  boolean writesAnything() {
    return writes[0].bytes() + writes[1].bytes() > 0;
  }
}
