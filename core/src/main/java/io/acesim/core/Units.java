package io.acesim.core;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and prints sizes, rates, times and frequencies. */
public final class Units {
  private static final int NUMBER_LIMIT = 400;
  private static final Pattern QUANTITY =
      Pattern.compile(
          "([-+]?(?:\\d[\\d_]*\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,3})?)\\h*([\\p{L}/]*)");
  private static final Map<String, Double> SIZES = new LinkedHashMap<>();
  private static final Map<String, Double> RATES = new LinkedHashMap<>();
  private static final Map<String, Double> TIMES = new LinkedHashMap<>();
  private static final Map<String, Double> FREQUENCIES = new LinkedHashMap<>();
  private static final Map<String, Double> POWERS = Map.of("mW", 1e-3, "W", 1.0, "kW", 1e3);

  static {
    String[] decimal = {"", "k", "M", "G", "T", "P"};
    for (int power = 0; power < decimal.length; power++) {
      double scale = Math.pow(1000, power);
      SIZES.put(decimal[power] + "B", scale);
      if (power > 0) {
        SIZES.put(decimal[power].toUpperCase(Locale.ROOT) + "iB", Math.pow(1024, power));
      }
      RATES.put(decimal[power] + "b/s", scale / 8);
      RATES.put(decimal[power] + "bps", scale / 8);
      FREQUENCIES.put(decimal[power] + "Hz", scale);
    }
    SIZES.forEach((unit, scale) -> RATES.put(unit + "/s", scale));
    String[] times = {"ps", "ns", "us", "ms", "s"};
    for (int power = 0; power < times.length; power++) {
      TIMES.put(times[power], Math.pow(1000, power));
    }
    TIMES.put("min", 6e13);
    TIMES.put("µs", 1e6);
    TIMES.put("μs", 1e6);
  }

  private Units() {}

  /** Refuses what is too long to be a number, since parsing costs the square of the length. */
  public static String requireShort(String number) {
    if (number.length() > NUMBER_LIMIT) {
      throw new InputException("a number is over the limit of " + NUMBER_LIMIT + " characters.");
    }
    return number;
  }

  /** A size in whole bytes; a bare number is bytes. */
  public static long parseBytes(String text) {
    BigDecimal bytes = parse(text, SIZES, "MiB", "MB");
    if (bytes.signum() > 0 && bytes.compareTo(BigDecimal.ONE) < 0) {
      throw new InputException("\"" + text + "\" is less than one byte.");
    }
    return whole(text, bytes, 1L << 60, "1024 PiB");
  }

  public static double parseBytesPerSecond(String text) {
    return positive(text, parse(text, RATES, "Gb/s", "GB/s"));
  }

  public static long parsePs(String text) {
    return whole(text, parse(text, TIMES, "ns", "us"), Time.LIMIT_PS, "26 days");
  }

  public static double parseHertz(String text) {
    return positive(text, parse(text, FREQUENCIES, "MHz", "GHz"));
  }

  public static double parseWatts(String text) {
    double watts = parse(text, POWERS, "W", "kW").doubleValue();
    if (watts > 1e9) {
      throw new InputException("\"" + text + "\" is over the limit of 1e9 W.");
    }
    return watts;
  }

  /** Four significant digits in the largest unit that keeps the number at 1 or more. */
  public static String formatSeconds(double seconds) {
    return seconds == 0
        ? "0 s"
        : scaled(seconds * Time.PS_PER_SECOND, 1000, "ps", "ns", "us", "ms", "s");
  }

  public static String formatJoules(double joules) {
    return joules == 0 ? "0 J" : scaled(joules * 1e9, 1000, "nJ", "uJ", "mJ", "J", "kJ", "MJ");
  }

  public static String formatWatts(double watts) {
    return scaled(watts, 1000, "W", "kW");
  }

  public static String formatHertz(double hertz) {
    return scaled(hertz, 1000, "Hz", "kHz", "MHz");
  }

  public static String formatBytes(double bytes) {
    return scaled(bytes, 1000, "B", "kB", "MB", "GB", "TB", "PB");
  }

  public static String formatBinaryBytes(double bytes) {
    return scaled(bytes, 1024, "B", "KiB", "MiB", "GiB", "TiB", "PiB");
  }

  public static String formatBytesPerSecond(double rate) {
    return formatBytes(rate) + "/s";
  }

  private static String scaled(double value, int base, String... units) {
    int unit = 0;
    while (Math.abs(value) >= base && unit < units.length - 1) {
      value /= base;
      unit++;
    }
    return new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString()
        + " "
        + units[unit];
  }

  private static BigDecimal parse(
      String text, Map<String, Double> units, String one, String other) {
    Matcher match = QUANTITY.matcher(requireShort(text).strip());
    if (!match.matches()) {
      throw new InputException(
          "\"%s\" is not a number and a unit, such as \"1.5 %s\".".formatted(text, other));
    }
    String number = match.group(1);
    String unit = match.group(2);
    Double scale = units.get(unit.isEmpty() ? "B" : unit);
    if (scale == null) {
      String cause = unit.isEmpty() ? "has no unit" : "has the unknown unit \"" + unit + "\"";
      throw new InputException(
          "\"%s\" %s. Write, for example, \"%s %s\" or \"%s %s\"."
              .formatted(text, cause, number, one, number, other));
    }
    BigDecimal value = new BigDecimal(number.replace("_", "")).multiply(new BigDecimal(scale));
    if (value.signum() < 0) {
      throw new InputException("\"" + text + "\" cannot be negative.");
    }
    return value;
  }

  private static long whole(String text, BigDecimal value, long limit, String limitText) {
    if (value.compareTo(BigDecimal.valueOf(limit)) > 0) {
      throw new InputException("\"" + text + "\" is over the limit of " + limitText + ".");
    }
    return value.setScale(0, RoundingMode.HALF_UP).longValueExact();
  }

  private static double positive(String text, BigDecimal value) {
    double rate = value.doubleValue();
    if (rate < 1 || rate > 1e21) {
      throw new InputException("\"" + text + "\" must be positive, from 1 to 1e21 a second.");
    }
    return rate;
  }
}
