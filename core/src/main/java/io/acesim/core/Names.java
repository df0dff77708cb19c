package io.acesim.core;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The names users type and read: {@code ALL_REDUCE} is {@code all-reduce}. */
public final class Names {
  private static final int LONGEST_SUGGESTED = 100;

  /** Readers ask for the same few names millions of times. */
  private static final ClassValue<List<String>> SPELT =
      new ClassValue<>() {
        @Override
        protected List<String> computeValue(Class<?> type) {
          return Arrays.stream(type.getEnumConstants())
              .map(each -> ((Enum<?>) each).name().toLowerCase(Locale.ROOT).replace('_', '-'))
              .toList();
        }
      };

  private Names() {}

  public static String of(Enum<?> constant) {
    return SPELT.get(constant.getDeclaringClass()).get(constant.ordinal());
  }

  public static List<String> all(Class<? extends Enum<?>> type) {
    return SPELT.get(type);
  }

  /** Finds a constant in any letter case, with {@code _} or {@code -} between its words. */
  public static <E extends Enum<E>> Optional<E> find(Class<E> type, String name) {
    String wanted = name.strip().replace('-', '_');
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> constant.name().equalsIgnoreCase(wanted))
        .findFirst();
  }

  /** A sentence that offers the nearest known name, or lists them when none is near. */
  public static String suggest(String typed, Collection<String> known) {
    String lower = typed.toLowerCase(Locale.ROOT);
    return known.stream()
        // Comparing two names costs the product of their lengths, and there may be a million.
        .filter(
            name ->
                name.length() <= LONGEST_SUGGESTED
                    && Math.abs(name.length() - lower.length()) <= tolerance(name))
        .map(name -> Map.entry(name, editDistance(lower, name)))
        .filter(near -> near.getValue() <= tolerance(near.getKey()))
        .min(
            Comparator.comparingInt(
                near -> sameLetters(lower, near.getKey()) ? 0 : near.getValue()))
        .map(Map.Entry::getKey)
        .map(name -> "Did you mean \"" + name + "\"?")
        .orElse(
            known.isEmpty() || known.size() > 24 ? "" : "Known: " + String.join(", ", known) + ".");
  }

  private static int tolerance(String name) {
    return Math.max(2, name.length() / 3);
  }

  private static boolean sameLetters(String one, String other) {
    return Arrays.equals(one.chars().sorted().toArray(), other.chars().sorted().toArray());
  }

  private static int editDistance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
