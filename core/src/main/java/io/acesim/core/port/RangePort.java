package io.acesim.core.port;

import io.acesim.core.Traffic;

/**
 * An agent's way to given addresses. The range is copied at once, and the event is scheduled when
 * its last byte has arrived or been stored.
 */
public interface RangePort {
  void read(AddressRange range, Traffic owner, int handler, long payload);

  void write(AddressRange range, Traffic owner, int handler, long payload);
}
