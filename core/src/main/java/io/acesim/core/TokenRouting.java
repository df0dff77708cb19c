package io.acesim.core;

import java.util.Objects;

/**
 * Says that an all-to-all's buffer holds a copy of each token for each of its experts, which the
 * members hold in equal runs. Copies that go the same way can then travel as one.
 *
 * @param nodeLimit the most nodes that a token goes to; 0 for any number
 */
public record TokenRouting(Phase phase, Form form, int experts, int perToken, int nodeLimit) {
  /** Finding where a token goes takes a time that grows with the cube of this. */
  public static final int MOST_PER_TOKEN = 256;

  /** Which way the tokens go. */
  public enum Phase {
    /** To their experts. */
    DISPATCH,
    /** Back, where the results for one token are added. */
    COMBINE
  }

  /** How many copies travel. */
  public enum Form {
    /** Whichever the endpoint has, and is quicker. */
    AUTO,
    /** One to each node that needs the token, and from there one to each rank that does. */
    BULK,
    /** One for each expert, straight to its rank. */
    LOW_LATENCY
  }

  public TokenRouting {
    if (perToken < 1 || perToken > Math.min(experts, MOST_PER_TOKEN) || nodeLimit < 0) {
      throw new IllegalArgumentException(
          "a token cannot visit " + perToken + " of " + experts + " experts");
    }
  }

  /** The way back, which a gradient takes. */
  public TokenRouting reversed() {
    return new TokenRouting(
        combines() ? Phase.DISPATCH : Phase.COMBINE, form, experts, perToken, nodeLimit);
  }

  public boolean combines() {
    return phase == Phase.COMBINE;
  }

  /** The bytes of one token. In FP8 it has an FP32 scale for each 128 values, as in DeepSeek-V3. */
  public static long tokenBytes(long width, DataType type) {
    return type.bytesOf(width)
        + (type == DataType.FP8 ? Division.ceil(width, 128) * DataType.FP32.bytes() : 0);
  }

  /** A hash that is the same in every run. */
  public int signature() {
    return Objects.hash(phase.ordinal(), form.ordinal(), experts, perToken, nodeLimit);
  }
}
