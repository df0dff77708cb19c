package io.acesim.aceengine.cycle;

/**
 * One station on a message's path.
 *
 * @param perByte what a byte of the message asks of it: picoseconds of a server, or bytes of memory
 * @param writes whether a station that reaches memory writes, instead of reading
 */
record PathStage(Station station, double perByte, boolean writes) {}
