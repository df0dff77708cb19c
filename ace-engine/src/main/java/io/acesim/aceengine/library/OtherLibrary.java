package io.acesim.aceengine.library;

import io.acesim.core.input.Field;
import java.util.Optional;

/**
 * A library described beside the machine's own.
 *
 * @param rateShare of the machine's rate for a channel
 * @param startPs what it adds to the launch
 * @param experts given if it has only all-to-alls, and leaves the rest to the machine's own library
 */
record OtherLibrary(double rateShare, long startPs, Optional<Experts> experts) {
  static final OtherLibrary OWN = new OtherLibrary(1, 0, Optional.empty());

  /** As in {@link ExpertKernels}, but without the launch. */
  record Experts(double sumShare, double storeEfficiency, Optional<Long> lowLatencyStartPs) {
    static Experts read(Field keys) {
      keys.allowOnly("store_efficiency", "sum_rate", "low_latency_start");
      return new Experts(
          keys.find("sum_rate").map(share -> share.number(0.001, 1)).orElse(1.0),
          keys.get("store_efficiency").number(0.001, 1),
          keys.find("low_latency_start").map(Field::latencyPs));
    }
  }

  static OtherLibrary read(Field keys) {
    keys.allowOnly("rate", "start", "experts");
    return new OtherLibrary(
        keys.get("rate").number(0.001, 1000),
        keys.find("start").map(Field::latencyPs).orElse(0L),
        keys.find("experts").map(Experts::read));
  }

  /** This one on a machine whose own library is {@code own}. */
  Library beside(Library own) {
    Channels channels = own.channels();
    long launchPs = channels.delays().startPs();
    if (experts.isEmpty()) {
      return new Library(
          new Channels(
              channels.counts(),
              channels.rates().times(rateShare),
              channels.storeEfficiency(),
              channels.driftBytes(),
              channels.delays().startingAfter(launchPs + startPs)),
          own.kernels(),
          own.symmetricStartPs(),
          Optional.empty());
    }
    var kernels =
        new ExpertKernels(
            rateShare * channels.rates().bytesPerSecond(),
            experts.get().sumShare(),
            experts.get().storeEfficiency(),
            launchPs + startPs,
            launchPs + experts.get().lowLatencyStartPs().orElse(startPs));
    return new Library(channels, own.kernels(), own.symmetricStartPs(), Optional.of(kernels));
  }
}
