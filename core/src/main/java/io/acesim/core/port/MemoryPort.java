package io.acesim.core.port;

/**
 * An agent's way to HBM, through the on-chip network and the cache. Jobs are cut into requests, of
 * which only so many bytes are in flight; reads start in order, and so do writes. When a job's last
 * byte has arrived or been stored, its event is scheduled on the loop.
 */
public interface MemoryPort {
  void read(long bytes, int handler, long payload);

  /** Reads again the bytes that communication has written last, on any of the chip's ports. */
  void readBack(long bytes, int handler, long payload);

  void write(long bytes, int handler, long payload);
}
