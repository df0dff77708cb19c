package io.acesim.aceengine.cycle;

import io.acesim.aceengine.algorithm.Phase;
import io.acesim.aceengine.algorithm.Transfer;

/**
 * Real values for a collective to carry, so that a test can check its result. The buffer is cut
 * into equal blocks, one for each member unless no phase slices it.
 */
public interface Payload {
  /** The chunk that is made of these bytes of every block. */
  Contents chunk(long offset, long bytes);

  /** One chunk's values on every member. */
  interface Contents {
    void load(int member);

    /** Reads part of a slice now, and returns what puts it into the receiver. */
    Runnable pack(int member, Phase phase, Transfer transfer, long offset, long bytes);

    void store(int member);
  }
}
