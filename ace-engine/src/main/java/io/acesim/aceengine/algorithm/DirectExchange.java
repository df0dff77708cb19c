package io.acesim.aceengine.algorithm;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Each place sends to every other at once, in one step for each of {@code rounds}. */
record DirectExchange(int places, List<Round> rounds) implements Exchange {
  enum Round {
    /** Each slice goes to its owner and is added there. */
    SCATTER,
    /** Each owner's slice goes to everyone. */
    GATHER,
    /** Each slice goes to its owner, who files it under its sender. */
    TRANSPOSE,
    /** The whole buffer goes to everyone, and is added there. */
    EXCHANGE
  }

  static DirectExchange of(int places, boolean scatters, boolean gathers) {
    return new DirectExchange(
        places,
        Stream.of(Round.SCATTER, Round.GATHER)
            .filter(round -> round == Round.SCATTER ? scatters : gathers)
            .toList());
  }

  static DirectExchange transpose(int places) {
    return new DirectExchange(places, List.of(Round.TRANSPOSE));
  }

  @Override
  public boolean looksAlikeOn(int axes) {
    return true;
  }

  @Override
  public int slices() {
    return rounds.contains(Round.EXCHANGE) ? 1 : places;
  }

  @Override
  public int steps() {
    return rounds.size();
  }

  @Override
  public boolean symmetric() {
    return true;
  }

  @Override
  public List<Transfer> sends(int place) {
    return transfers(place, true);
  }

  @Override
  public List<Transfer> receives(int place) {
    return transfers(place, false);
  }

  @Override
  public boolean allPairs() {
    return true;
  }

  @Override
  public List<Bundle> bundles(int place) {
    var bundles = new ArrayList<Bundle>();
    for (int step = 0; step < rounds.size(); step++) {
      for (int distance = 1; distance < places; distance++) {
        bundles.add(new Bundle(step, (place + distance) % places, 1));
      }
    }
    return bundles;
  }

  @Override
  public Exchange reversed() {
    return this;
  }

  private List<Transfer> transfers(int place, boolean sent) {
    var transfers = new ArrayList<Transfer>();
    for (int step = 0; step < rounds.size(); step++) {
      for (int distance = 1; distance < places; distance++) {
        int from = sent ? place : Math.floorMod(place - distance, places);
        int to = (from + distance) % places;
        transfers.add(
            switch (rounds.get(step)) {
              case SCATTER -> new Transfer(step, from, to, to, to, true);
              case GATHER -> new Transfer(step, from, to, from, from, false);
              case TRANSPOSE -> new Transfer(step, from, to, to, places + from, false);
              case EXCHANGE -> new Transfer(step, from, to, 0, 0, true);
            });
      }
    }
    return transfers;
  }
}
