package io.acesim.memory.cycle;

import io.acesim.core.Traffic;
import io.acesim.core.event.Prefetcher;
import java.util.function.IntFunction;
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

  /** The set of tags that it looks in next. */
  int set;

  /** Where in that set a prefetch found its line. Only a guess. */
  byte likelyWay;

  /** The lines that it is fetching for those banks. */
  @Nullable Fetch sliceFetch;

  @Nullable Fetch homeFetch;
  SharedMemory.Stage stage = SharedMemory.Stage.IN_SLICE;

  /** For a line that is written back: the write that waits for its place. */
  @Nullable Access replacedBy;

  int burstsToOffer;
  int runsToServe;
  long queuedPs;

  /** When HBM gave it its data, or took it. */
  long dataPs;

  /** Whether a plugin's arbiter has let it go next. */
  boolean chosen;

  /** The next in the queue that it waits in. */
  @Nullable Access next;

  public Access(int id) {
    this.id = id;
  }

  /** A {@link Prefetcher} of accesses. */
  public static int prefetch(IntFunction<Access> accesses, int[] ids, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += accesses.apply(ids[i]).readAcross();
    }
    return sum;
  }

  /** Reads a field from each of the host's cache lines that it may lie in. */
  protected int readAcross() {
    return id + set;
  }
}
