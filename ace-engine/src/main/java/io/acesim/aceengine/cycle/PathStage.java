package io.acesim.aceengine.cycle;

/**
 * One station on a message's path.
 *
 * @param perByte what a byte of the message asks of it: picoseconds of a server, or bytes of memory
 * @param writes whether a station that reaches memory writes, instead of reading
 * @param stagedShare the share of its reads that are of data which the collective has written
 */
record PathStage(Station station, double perByte, boolean writes, double stagedShare) {
  PathStage(Station station, double perByte, boolean writes) {
    this(station, perByte, writes, 0);
  }
}
