package io.acesim.validation;

import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The rows' errors as a function of some parameters. */
final class FitObjective {
  /**
   * Errors are weighed by this over their figure's target, so that noisy figures count for less.
   */
  private static final double FULL_WEIGHT_TARGET = 0.08;

  /** A comparison that is fitted. */
  record Term(int row, String figure, double weight) {}

  private final double[] start;
  private final Fit fit;
  private final Measurements data;
  private final Testbed testbed;
  private final List<FitParameter> fitParameters;
  private final List<Term> terms;
  private final int threads;

  FitObjective(
      Measurements data,
      Testbed testbed,
      List<FitParameter> fitParameters,
      Field root,
      List<Term> terms,
      int threads) {
    this.data = data;
    this.testbed = testbed;
    this.fitParameters = fitParameters;
    this.terms = terms;
    this.threads = threads;
    start =
        logarithms(
            parameter ->
                Math.max(
                    parameter.least(),
                    Math.min(
                        parameter.most(),
                        parameter.read(Calibration.value(root, parameter.key())))));
    fit =
        new Fit(
            this::residuals,
            start,
            logarithms(FitParameter::least),
            logarithms(FitParameter::most),
            fitParameters.stream().mapToDouble(FitParameter::pull).toArray());
  }

  static List<Term> terms(TableKind kind, Validation validation) {
    var terms = new ArrayList<Term>();
    for (int row = 0; row < validation.rows().size(); row++) {
      for (Metric figure : kind.figures()) {
        if (figure.allowedMeanError() != Metric.NO_TARGET
            && validation.rows().get(row).comparisons().containsKey(figure.name())) {
          terms.add(new Term(row, figure.name(), FULL_WEIGHT_TARGET / figure.allowedMeanError()));
        }
      }
    }
    return terms;
  }

  /** The parameters that some row depends on. */
  List<FitParameter> felt() {
    double[][] slopes = fit.slopes(fit.at(start));
    return IntStream.range(0, fitParameters.size())
        .filter(i -> Arrays.stream(slopes[i]).anyMatch(slope -> slope != 0))
        .mapToObj(fitParameters::get)
        .toList();
  }

  Fit.Point best() {
    return fit.minimise(fit.at(start), term -> true, fit::slopes);
  }

  Validation predict(double[] logarithms) {
    return Validation.run(data, testbed(logarithms), threads);
  }

  Testbed testbed(double[] logarithms) {
    var settings = new LinkedHashMap<String, Node>();
    for (int i = 0; i < logarithms.length; i++) {
      settings.put(fitParameters.get(i).key(), fitParameters.get(i).node(Math.exp(logarithms[i])));
    }
    return testbed.with(settings);
  }

  /**
   * Each fold is fitted again without its rows. The slopes at the best point serve for all of them.
   */
  List<RowResult> leftOut(Fit.Point best) {
    double[][] slopes = fit.slopes(best);
    List<Integer> measured = terms.stream().map(Term::row).distinct().toList();
    var rows = new ArrayList<>(predict(best.values).rows());
    for (int fold = 0; fold < Math.min(Calibration.FOLDS, measured.size()); fold++) {
      var out = new BitSet();
      for (int index = fold; index < measured.size(); index += Calibration.FOLDS) {
        out.set(measured.get(index));
      }
      Fit.Point without =
          fit.minimise(best, term -> !out.get(terms.get(term).row()), unused -> slopes);
      List<RowResult> predicted = predict(without.values).rows();
      out.stream().forEach(row -> rows.set(row, predicted.get(row)));
    }
    return rows;
  }

  private double[] residuals(double[] logarithms) {
    List<RowResult> rows = predict(logarithms).rows();
    return terms.stream()
        .mapToDouble(
            term ->
                term.weight()
                    * Math.log(
                        Optional.ofNullable(rows.get(term.row()).comparisons().get(term.figure()))
                            .map(pair -> Math.max(1e-9, 1 + pair.error()))
                            .orElse(1e9)))
        .toArray();
  }

  private double[] logarithms(ToDoubleFunction<FitParameter> value) {
    return fitParameters.stream()
        .mapToDouble(parameter -> Math.log(value.applyAsDouble(parameter)))
        .toArray();
  }
}
