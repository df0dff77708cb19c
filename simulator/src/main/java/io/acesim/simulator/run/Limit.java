package io.acesim.simulator.run;

import io.acesim.aceengine.endpoint.Part;
import io.acesim.core.Bound;
import io.acesim.noc.fabric.Fabric;

/** What bounds a collective when it runs alone, and the words for that very part or link. */
public record Limit(Bound bound, String words) {
  public static final Limit NOTHING = new Limit(Bound.LATENCY, "nothing");
  public static final Limit LATENCY = new Limit(Bound.LATENCY, "latency");
  public static final Limit HBM_SHARE = new Limit(Bound.HBM, "communication's share of HBM");

  public static Limit of(Bound bound) {
    return new Limit(bound, bound.description());
  }

  public static Limit of(Part part) {
    return new Limit(Bound.ENDPOINT, part.description());
  }

  public static Limit of(Fabric fabric, int link) {
    Bound usual = fabric.dimensionOf(link) == 0 ? Bound.FABRIC : Bound.NETWORK;
    return new Limit(fabric.isException(link) ? Bound.LISTED_LINKS : usual, fabric.describe(link));
  }
}
