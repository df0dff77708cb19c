package io.acesim.core;

/**
 * Why communication slowed a kernel. Each cause is a part of one {@link ChipResource}'s contention.
 * The first four are in the resources' order, and hold what the later ones do not.
 */
public enum ContentionCause {
  /** Compute units were held or reserved. */
  UNITS(ChipResource.SM),
  /** Requests waited at the cache. */
  CACHE_BANDWIDTH(ChipResource.L2),
  /** Requests waited in the on-chip network. */
  NOC_BANDWIDTH(ChipResource.NOC),
  /** Requests waited at HBM, or some of it was reserved. */
  HBM_BANDWIDTH(ChipResource.HBM),
  /** Communication's watts made the governor lower the clock. */
  CLOCK(ChipResource.SM),
  /** Communication pushed a kernel's data out of the cache. */
  EVICTION(ChipResource.L2),
  /** Requests waited on the links between dies. */
  DIE_LINKS(ChipResource.NOC);

  private final ChipResource resource;

  ContentionCause(ChipResource resource) {
    this.resource = resource;
  }

  /** The resource that it is charged to. */
  public ChipResource resource() {
    return resource;
  }
}
