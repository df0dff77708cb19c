package io.acesim.sweep;

import io.acesim.core.InputException;
import io.acesim.simulator.Subject;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Names a sweep's models and machines, from one point for each value that may change them. */
final class SweepSubject {
  private static final int MOST_SEEN = 2000;
  private static final int MOST_RESOLVED = 64;
  private static final Pattern TELLING =
      Pattern.compile(
          "variant|fidelity|workload(\\.model|\\.file)?|machine(\\.(preset|ranks|endpoint(\\.kind)?|fabric(\\.dimensions|.*\\.size)?))?");

  private SweepSubject() {}

  static String of(Sweep sweep) {
    IntStream points =
        sweep.size() <= MOST_SEEN
            ? IntStream.range(0, sweep.size())
            : new Random(0).ints(MOST_SEEN, 0, sweep.size()).sorted();
    var seen = new HashSet<Map<String, String>>();
    String text =
        Subject.text(
            points
                .filter(
                    point -> {
                      Map<String, String> settings = sweep.settings(point);
                      settings.keySet().removeIf(TELLING.asMatchPredicate().negate());
                      return seen.add(settings);
                    })
                .limit(MOST_RESOLVED)
                .boxed()
                .flatMap(point -> at(sweep, point))
                .toList());
    return text
        + sweep.file().find("seek").map(seek -> "; sought: " + seek.get("least").text()).orElse("");
  }

  private static Stream<Subject> at(Sweep sweep, int point) {
    try {
      return Stream.of(Subject.of(sweep.scenario(point)));
    } catch (InputException reportedWhenChecked) {
      return Stream.empty();
    }
  }
}
