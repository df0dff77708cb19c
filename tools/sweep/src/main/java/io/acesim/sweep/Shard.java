package io.acesim.sweep;

import io.acesim.core.InputException;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One of {@code count} equal parts of a sweep's designs, each with all its variants. */
public record Shard(int index, int count) {
  public static final Shard WHOLE = new Shard(0, 1);

  private static final Pattern FORM = Pattern.compile("(\\d{1,7})/([1-9]\\d{0,6})");

  /** Reads I/N. Shard N is shard 0, so a job array may count from either 0 or 1. */
  public static Shard parse(String text) {
    Matcher match = FORM.matcher(text.strip());
    if (!match.matches() || Integer.parseInt(match.group(1)) > Integer.parseInt(match.group(2))) {
      throw new InputException("--shard " + text + ": expected I/N with I at most N, such as 3/8.");
    }
    int count = Integer.parseInt(match.group(2));
    return new Shard(Integer.parseInt(match.group(1)) % count, count);
  }

  /**
   * Designs are dealt in turn. Whenever the deal and the last axis start again together, the deal
   * skips a shard; otherwise one shard could get every design with that axis's slowest value.
   */
  int[] points(Sweep sweep) {
    long period = sweep.period();
    long together =
        period * count / BigInteger.valueOf(period).gcd(BigInteger.valueOf(count)).longValue();
    int variants = sweep.variants().count();
    return IntStream.range(0, sweep.size())
        .filter(point -> (point / variants + point / variants / together) % count == index)
        .toArray();
  }

  boolean isWhole() {
    return count == 1;
  }

  String journalName() {
    return (count == 1 ? "points" : "shard-" + index + "-of-" + count) + Journal.EXTENSION;
  }
}
