package io.acesim.workloads.spmd;

import io.acesim.core.DataType;
import io.acesim.core.InputException;
import io.acesim.core.Names;
import io.acesim.workloads.ir.Expression;
import io.acesim.workloads.ir.Formula;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one step's text: a primitive of named tensors, or a formula. */
final class CallParser {
  static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");

  private static final int LENGTH_LIMIT = 1000;
  private static final int NESTING_LIMIT = 50;
  private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?");
  private static final Pattern TOKEN = Pattern.compile(NAME + "|" + NUMBER + "|\\S");
  private static final String END = "";

  private final Deque<String> tokens;
  private final List<String> read = new ArrayList<>();
  private long seed;
  private int depth;

  private CallParser(String text, long seed) {
    tokens =
        new ArrayDeque<>(
            TOKEN.matcher(text).results().map(java.util.regex.MatchResult::group).toList());
    this.seed = seed * LENGTH_LIMIT;
  }

  /** Steps with different seeds get different dropout masks. */
  static Call parse(String text, long seed) {
    if (text.length() > LENGTH_LIMIT) {
      throw new InputException("a step is over the limit of " + LENGTH_LIMIT + " characters.");
    }
    var parser = new CallParser(text, seed);
    Call call = parser.step();
    if (!parser.tokens.isEmpty()) {
      throw new InputException(
          "expected the end of the step, found \""
              + parser.peek()
              + "\". Only a formula can go on; give anything else a step of its own.");
    }
    return call;
  }

  private Call step() {
    String word = peek();
    boolean called = tokens.stream().skip(1).findFirst().filter("("::equals).isPresent();
    if (!called || !wholeSteps().contains(word)) {
      return formula(sum(), false, Optional.empty());
    }
    tokens.remove();
    expect("(");
    Call call =
        Names.find(Primitive.class, word.replace('_', '-'))
            .map(this::call)
            .orElseGet(() -> formula(sum(), word.equals("sum"), Names.find(DataType.class, word)));
    expect(")");
    return call;
  }

  private Call formula(Expression expression, boolean summed, Optional<DataType> type) {
    return new Call(new Formula(expression, summed, type), List.copyOf(read), 0);
  }

  private Expression read(String tensor) {
    if (!read.contains(tensor)) {
      read.add(tensor);
    }
    return new Expression.Read(read.indexOf(tensor));
  }

  private Call call(Primitive primitive) {
    var operands = new ArrayList<>(List.of(next(NAME, "a tensor's name")));
    int dimension = 0;
    if (primitive == Primitive.MATMUL) {
      expect(",");
      operands.add(next(NAME, "a tensor's name"));
    } else if (primitive == Primitive.SLICE || primitive == Primitive.REDUCE_SCATTER) {
      expect(",");
      dimension =
          Integer.parseInt(next(Pattern.compile("\\d{1,3}"), "a dimension, counted from 0"));
    }
    return new Call(primitive.operator(), List.copyOf(operands), dimension);
  }

  private Expression sum() {
    Expression sum = term();
    while (peek().equals("+") || peek().equals("-")) {
      sum =
          apply(
              tokens.remove().equals("+") ? Expression.Function.ADD : Expression.Function.SUBTRACT,
              sum,
              term());
    }
    return sum;
  }

  private Expression term() {
    Expression term = factor();
    while (peek().equals("*") || peek().equals("/")) {
      term =
          apply(
              tokens.remove().equals("*")
                  ? Expression.Function.MULTIPLY
                  : Expression.Function.DIVIDE,
              term,
              factor());
    }
    return term;
  }

  private Expression factor() {
    if (++depth > NESTING_LIMIT) {
      throw new InputException("the formula nests deeper than the limit of " + NESTING_LIMIT + ".");
    }
    Expression factor;
    if (accept("-")) {
      factor = apply(Expression.Function.SUBTRACT, new Expression.Constant(0), factor());
    } else if (accept("(")) {
      factor = sum();
      expect(")");
    } else if (NUMBER.matcher(peek()).matches()) {
      factor = new Expression.Constant(Double.parseDouble(tokens.remove()));
    } else {
      String name = next(NAME, "a tensor, a number or \"(\"");
      factor = accept("(") ? function(name) : read(name);
    }
    depth--;
    return factor;
  }

  private Expression function(String name) {
    if (wholeSteps().contains(name)) {
      throw new InputException(name + " cannot be part of a formula. Give it a step of its own.");
    }
    Expression result;
    if (name.equals("dropout")) {
      Expression of = sum();
      expect(",");
      double share = Double.parseDouble(next(NUMBER, "the share that is dropped"));
      if (share >= 1) {
        throw new InputException("the share that is dropped must be below 1.");
      }
      result = new Expression.Dropout(of, share, seed++);
    } else {
      Expression.Function function =
          Names.find(Expression.Function.class, name).orElseThrow(() -> unknown(name));
      var arguments = new ArrayList<>(List.of(sum()));
      while (arguments.size() < function.arity()) {
        expect(",");
        arguments.add(sum());
      }
      result = new Expression.Apply(function, List.copyOf(arguments));
    }
    expect(")");
    return result;
  }

  private static InputException unknown(String name) {
    List<String> known =
        Stream.of(wholeSteps(), Names.all(Expression.Function.class), List.of("dropout"))
            .flatMap(List::stream)
            .toList();
    return new InputException("\"" + name + "\" is not a function. " + Names.suggest(name, known));
  }

  /** The words that can only stand around a whole step. */
  private static List<String> wholeSteps() {
    return Stream.of(
            Arrays.stream(Primitive.values()).map(Primitive::word),
            Names.all(DataType.class).stream(),
            Stream.of("sum"))
        .flatMap(words -> words)
        .toList();
  }

  private static Expression apply(Expression.Function function, Expression left, Expression right) {
    return new Expression.Apply(function, List.of(left, right));
  }

  private String peek() {
    return tokens.isEmpty() ? END : tokens.element();
  }

  private boolean accept(String token) {
    return peek().equals(token) && tokens.remove(token);
  }

  private void expect(String token) {
    next(Pattern.compile(Pattern.quote(token)), "\"" + token + "\"");
  }

  private String next(Pattern pattern, String expected) {
    if (!pattern.matcher(peek()).matches()) {
      throw new InputException(
          "expected "
              + expected
              + ", found "
              + (tokens.isEmpty()
                  ? "the end. Inside { } or [ ], put a step that has a comma in quotes."
                  : "\"" + peek() + "\"."));
    }
    return tokens.remove();
  }
}
