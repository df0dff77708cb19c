package io.acesim.cli;

import io.acesim.core.InputException;
import io.acesim.simulator.uncertainty.Draws;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that ask for intervals. */
final class IntervalOptions {
  @Option(
      names = "--interval",
      description =
          "Draw the fitted and assumed parameters together, and give each speed-up's 80%% interval.")
  private boolean wanted;

  @Option(
      names = "--draws",
      paramLabel = "N",
      description = "With --interval: how many (default: " + Draws.DEFAULT_COUNT + ").")
  private @Nullable Integer count;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "With --interval: picks the draws (default: " + Draws.DEFAULT_SEED + ").")
  private @Nullable Long seed;

  /** Empty unless they are wanted. */
  Optional<Draws> draws() {
    int draws = Objects.requireNonNullElse(count, Draws.DEFAULT_COUNT);
    if (!wanted && (count != null || seed != null)) {
      throw new InputException("--draws and --seed need --interval.");
    } else if (draws < Draws.LEAST_COUNT || draws > Draws.MOST_COUNT) {
      throw new InputException(
          "--draws: must be from %s to %s, found %s."
              .formatted(Draws.LEAST_COUNT, Draws.MOST_COUNT, draws));
    }
    return wanted
        ? Optional.of(new Draws(draws, Objects.requireNonNullElse(seed, Draws.DEFAULT_SEED)))
        : Optional.empty();
  }
}
