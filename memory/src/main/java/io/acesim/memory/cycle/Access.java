package io.acesim.memory.cycle;

import io.acesim.core.Traffic;
import org.jspecify.annotations.Nullable;

/**
 * A read or write of at most one line, on its way through cache and HBM. Its sender owns and reuses
 * it.
 */
public class Access {
  /** Unique among the accesses of one chip, and small: they are counted from 0. */
  public final int id;

  public long address;
  public int bytes;
  public boolean write;
  public Traffic owner = Traffic.COMPUTE;

  /** Whether it passes the cache without using or filling it. */
  public boolean uncached;

  /** The die of its sender. */
  public int die;

  int channel;
  int homeDie;

  /** The banks that it looks in; they may be one. */
  int slice;

  int home;

  /** The ways that it is fetching a line for. */
  int sliceWay;

  int homeWay;
  SharedMemory.Stage stage = SharedMemory.Stage.IN_SLICE;

  /** For a line that is written back: the write that waits for its place. */
  @Nullable Access replacedBy;

  int burstsToOffer;
  int burstsToServe;
  long queuedPs;
  long dataPs;

  /** Whether a plugin's arbiter has let it go next. */
  boolean chosen;

  /** The next in the queue that it waits in. */
  @Nullable Access next;

  /** Reads that wait for the line that this one is fetching. */
  final AccessQueue sliceWaiters = new AccessQueue();

  final AccessQueue homeWaiters = new AccessQueue();

  public Access(int id) {
    this.id = id;
  }
}
