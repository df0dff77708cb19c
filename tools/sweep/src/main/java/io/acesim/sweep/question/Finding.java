package io.acesim.sweep.question;

import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.core.input.Documents;
import io.acesim.simulator.tuning.EqualCost;
import io.acesim.simulator.uncertainty.DrawnTimes;
import io.acesim.simulator.uncertainty.Draws;
import io.acesim.simulator.uncertainty.Interval;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * What one case says. Every speed-up is at the area of {@code baseline}.
 *
 * @param baseline the quickest of today's variants
 * @param gain the candidate's, over the baseline
 * @param lead the candidate's, over the quickest of its rivals
 * @param bound the speed-up of the question's bound
 */
record Finding(
    Question.Case of,
    List<Contender> contenders,
    Contender baseline,
    Contender candidate,
    SpeedUp gain,
    Optional<SpeedUp> lead,
    Optional<Double> bound,
    Verdict verdict) {
  record SpeedUp(String over, double value, Interval interval) {
    Map<String, Object> toData() {
      Map<String, Object> data = Documents.map("over", over, "speedup", value);
      data.putAll(interval.toData());
      return data;
    }
  }

  /** Whether the gain's interval lies above the speed-up that is worth having, across or below. */
  enum Verdict {
    PAYS,
    MAY_PAY,
    DOES_NOT_PAY;

    static Verdict of(Interval interval, double worth) {
      return interval.low() >= worth ? PAYS : interval.high() >= worth ? MAY_PAY : DOES_NOT_PAY;
    }

    String words() {
      return Names.of(this).replace('-', ' ');
    }
  }

  static Finding of(Question question, Question.Case of, List<Contender> all, Draws draws) {
    Contender baseline = quickest(all, question.today()::contains).orElseThrow();
    Contender candidate = quickest(all, question.candidate()::equals).orElseThrow();
    if (all.stream().anyMatch(each -> each.seconds() == 0)) {
      throw new InputException("%s takes no time, so it has no speed-up.".formatted(of.name()));
    }
    double seconds = atEqualArea(baseline, candidate);
    DrawnTimes times = times(candidate, draws);
    DrawnTimes today =
        all.stream()
            .filter(each -> question.today().contains(each.name()))
            .map(each -> times(each, draws))
            .reduce(DrawnTimes::orQuicker)
            .orElseThrow();
    BiFunction<Contender, DrawnTimes, SpeedUp> over =
        (other, others) -> {
          double value = atEqualArea(baseline, other) / seconds;
          return new SpeedUp(other.name(), value, draws.interval(value, others, times));
        };
    SpeedUp gain = over.apply(baseline, today);
    return new Finding(
        of,
        all,
        baseline,
        candidate,
        gain,
        quickest(all, question::isRival).map(rival -> over.apply(rival, times(rival, draws))),
        question
            .bound()
            .flatMap(name -> quickest(all, name::equals))
            .map(each -> baseline.seconds() / each.seconds()),
        Verdict.of(gain.interval(), question.worth()));
  }

  /** A layout may hide communication at the price of more computation, so this is the yardstick. */
  double leastComputeSeconds() {
    return contenders.stream()
        .mapToDouble(each -> each.result().breakdown().compute())
        .min()
        .orElseThrow();
  }

  Map<String, Object> toData() {
    var variants = new LinkedHashMap<String, Object>();
    contenders.forEach(each -> variants.put(each.name(), each.toData()));
    Map<String, Object> data =
        Documents.map(
            "workload",
            of.workload(),
            "machine",
            of.machine(),
            "verdict",
            Names.of(verdict),
            "gain",
            gain.toData());
    lead.ifPresent(each -> data.put("lead", each.toData()));
    bound.ifPresent(each -> data.put("bound", each));
    data.put("variants", variants);
    return data;
  }

  private static Optional<Contender> quickest(List<Contender> all, Predicate<String> among) {
    return all.stream()
        .filter(each -> among.test(each.name()))
        .min(Comparator.comparingDouble(Contender::seconds));
  }

  private static double atEqualArea(Contender baseline, Contender other) {
    return EqualCost.of(EqualCost.Budget.AREA, baseline.tuned(), other.tuned()).seconds();
  }

  private static DrawnTimes times(Contender contender, Draws draws) {
    return draws.run(contender.tuned().scenario(), contender.result(), 1, () -> {});
  }
}
