package io.acesim.core;

import java.util.Locale;

/** What sets the pace of a kernel, a collective or a wait. */
public enum Bound {
  MATRIX("the matrix units"),
  VECTOR("the vector units"),
  /** One unit's path to memory: its port's width, and the requests that it keeps in flight. */
  UNIT_PORTS("the units' memory ports"),
  CACHE("the cache's bandwidth"),
  NOC("the on-chip network"),
  DIE_LINKS("the links between dies"),
  HBM("HBM bandwidth"),
  /** A kernel's start-up, with its first read and last write. */
  LAUNCH("kernel launch"),
  /** The clock that the governor takes away. */
  POWER("the power limit"),
  /** The links of the innermost dimension, or of a graph. */
  FABRIC("the fabric's innermost links"),
  /** The links of the other dimensions. */
  NETWORK("the fabric's outer links"),
  /** Links with a bandwidth of their own. */
  LISTED_LINKS("the links in machine.fabric.links"),
  ENDPOINT("the endpoint"),
  /** What collectives take to start, to signal and to cross the links, however small they are. */
  LATENCY("the latency of collectives"),
  HOST("the host"),
  TIMED("operations known only by their duration");

  private final String description;

  Bound(String description) {
    this.description = description;
  }

  /** Such as "the on-chip network". */
  public String description() {
    return description;
  }

  /** Its name in results, such as {@code die_links}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
