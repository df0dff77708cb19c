package io.acesim.aceengine.algorithm;

import java.util.List;

/**
 * A direct exchange whose sums and copies are made in the switch. The same contributions reach the
 * same places, but an endpoint receives one sum and sends one copy, and the links carry less.
 */
record SwitchExchange(DirectExchange direct, double linkLoad) implements Exchange {
  @Override
  public int places() {
    return direct.places();
  }

  @Override
  public int slices() {
    return direct.slices();
  }

  @Override
  public int steps() {
    return direct.steps();
  }

  @Override
  public boolean symmetric() {
    return true;
  }

  @Override
  public boolean looksAlikeOn(int axes) {
    return true;
  }

  @Override
  public List<Transfer> sends(int place) {
    return direct.sends(place);
  }

  @Override
  public List<Transfer> receives(int place) {
    return direct.receives(place);
  }

  @Override
  public Exchange reversed() {
    return this;
  }
}
