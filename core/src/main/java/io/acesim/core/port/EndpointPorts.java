package io.acesim.core.port;

/** What a chip offers the endpoint that runs its collectives. */
public interface EndpointPorts {
  /**
   * Asks to hold this many compute units, more or fewer than before. Units are given up at tile
   * boundaries; the event is scheduled once all are held, unless another call comes first.
   */
  void holdUnits(int count, int handler, long payload);

  /** The port of a held unit, counted from 0. It moves a port's width each way in a cycle. */
  MemoryPort unit(int index);

  /**
   * The port of a DMA or copy engine at the fabric interface, counted from 0. Each has its own
   * bytes in flight. The bus to the interface is not included.
   */
  MemoryPort engine(int index);

  /** The bytes that finished reads have found in the cache since this was last asked. */
  long takeHitBytes();
}
