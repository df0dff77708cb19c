package io.acesim.aceengine.algorithm;

import java.util.List;

/**
 * An exchange on every rail whose traffic really takes only some of them. Each rail's link is given
 * the time that those few need.
 */
record NarrowedExchange(Exchange whole, double linkLoad) implements Exchange {
  @Override
  public int places() {
    return whole.places();
  }

  @Override
  public int slices() {
    return whole.slices();
  }

  @Override
  public int steps() {
    return whole.steps();
  }

  @Override
  public boolean symmetric() {
    return whole.symmetric();
  }

  @Override
  public List<Transfer> sends(int place) {
    return whole.sends(place);
  }

  @Override
  public List<Transfer> receives(int place) {
    return whole.receives(place);
  }

  @Override
  public Exchange reversed() {
    return new NarrowedExchange(whole.reversed(), linkLoad);
  }
}
