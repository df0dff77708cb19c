package io.acesim.sweep.space;

import io.acesim.core.input.Documents;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.output.RelativePaths;
import io.acesim.sweep.space.Quantity.Written;
import java.io.File;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The values that one key can take: a list, or a range that is never written out.
 *
 * @param continuous whether they stand for an interval, being too fine to visit one by one
 */
public record Values(int size, IntFunction<Node> at, boolean continuous) {
  private static final int STEPS_OF_AN_INTERVAL = 10_000;
  private static final MathContext DIGITS = new MathContext(6);
  private static final List<String> SPACINGS = List.of("step", "times", "count");

  private enum Scale {
    LINEAR,
    LOG
  }

  /** Reads a list, or {@code from} and {@code to} with at most one of the spacings. */
  public static Values read(Field field) {
    if (field.node() instanceof Node.Mapping) {
      return range(field.allowOnly("from", "to", "step", "times", "count", "scale"));
    }
    List<Field> items = field.items();
    if (items.isEmpty()) {
      throw field.error("the list is empty.");
    }
    return new Values(items.size(), index -> items.get(index).node(), false);
  }

  /** A value as a person would type it. A file's absolute path is made relative, for sharing. */
  public static String text(Node value) {
    if (!(value instanceof Node.Scalar scalar)) {
      return Documents.yamlLine(value.plain());
    }
    var file = new File(scalar.text());
    return file.isAbsolute() && file.isFile()
        ? RelativePaths.of(file.toPath(), value.origin().folder())
        : scalar.text();
  }

  public Node get(int index) {
    return at.apply(index);
  }

  private static Values range(Field range) {
    Field start = range.get("from");
    double lowest = Quantity.read(start).value();
    Written from = Written.of(start.text()).orElseThrow();
    BigDecimal to = inUnitOf(start, range.get("to"));
    if (to.compareTo(from.number()) < 0) {
      throw range.get("to").error("is less than \"from\".");
    }
    List<String> spacings = SPACINGS.stream().filter(key -> range.find(key).isPresent()).toList();
    boolean log = range.find("scale").map(f -> f.choice(Scale.class) == Scale.LOG).orElse(false);
    String spacing = spacings.isEmpty() ? "" : spacings.get(0);
    if (spacings.size() > 1) {
      throw range.error("give only one of step, times and count.");
    } else if (range.find("scale").isPresent() && List.of("step", "times").contains(spacing)) {
      throw range.get("scale").error("cannot stand beside \"" + spacing + "\".");
    } else if ((log || spacing.equals("times")) && lowest <= 0) {
      throw start.error("must be above 0 for values that grow by a factor.");
    }
    var span = new Span(range, from, to);
    boolean whole = from.isWhole() && Written.of(range.get("to").text()).orElseThrow().isWhole();
    return switch (spacing) {
      case "step" -> span.stepped(inUnitOf(start, range.get("step")));
      case "times" -> span.multiplied(range.get("times").number(1.0001, 1e9));
      case "count" -> span.divided(range.get("count").integer(2, Space.LIMIT) - 1, log);
      default -> whole && !log ? span.stepped(BigDecimal.ONE) : span.interval(log, whole);
    };
  }

  private static BigDecimal inUnitOf(Field model, Field field) {
    Quantity quantity = Quantity.read(field);
    if (!quantity.unit().equals(Quantity.read(model).unit())) {
      throw field.error(
          "\"%s\" and \"%s\" need units of one kind.".formatted(model.text(), field.text()));
    }
    String suffix = Written.of(model.text()).orElseThrow().suffix();
    double one = Quantity.of("1000 " + suffix).orElseThrow().value() / 1000;
    return new BigDecimal(quantity.value() / one, new MathContext(15));
  }

  /** The two ends of a range, both in the unit of the first. */
  private record Span(Field field, Written from, BigDecimal to) {
    Values stepped(BigDecimal step) {
      if (step.signum() <= 0) {
        throw field.get("step").error("must be above 0.");
      }
      double steps = to.subtract(from.number()).divideToIntegralValue(step).doubleValue();
      return values(
          steps, index -> from.number().add(step.multiply(BigDecimal.valueOf(index))), false);
    }

    Values multiplied(double factor) {
      // The allowance keeps an end that is an exact power, whichever way the logarithms round.
      double steps = Math.floor(StrictMath.log(ratio()) / StrictMath.log(factor) + 1e-9);
      return values(
          steps,
          index -> new BigDecimal(low() * StrictMath.pow(factor, index), new MathContext(12)),
          false);
    }

    Values divided(int steps, boolean log) {
      return values(steps, index -> between((double) index / steps, log).round(DIGITS), false);
    }

    Values interval(boolean log, boolean whole) {
      return values(
          STEPS_OF_AN_INTERVAL,
          index -> {
            BigDecimal value = between((double) index / STEPS_OF_AN_INTERVAL, log);
            return whole ? value.setScale(0, RoundingMode.HALF_EVEN) : value.round(DIGITS);
          },
          true);
    }

    private BigDecimal between(double share, boolean log) {
      return BigDecimal.valueOf(
          log
              ? low() * StrictMath.pow(ratio(), share)
              : low() + share * (to.doubleValue() - low()));
    }

    private double low() {
      return from.number().doubleValue();
    }

    private double ratio() {
      return to.doubleValue() / low();
    }

    private Values values(double steps, IntFunction<BigDecimal> number, boolean continuous) {
      if (steps >= Space.LIMIT) {
        throw field.error("is over the limit of " + Space.LIMIT + " values.");
      }
      return new Values(
          (int) steps + 1,
          index -> new Node.Scalar(from.with(number.apply(index)), false, field.node().origin()),
          continuous);
    }
  }
}
