package io.acesim.validation;

import io.acesim.core.Time;
import io.acesim.core.Units;
import io.acesim.core.input.Field;
import io.acesim.core.input.Node;
import io.acesim.core.input.Origin;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.regex.Pattern;

/**
 * A machine key that can be fitted, between bounds that it could physically have.
 *
 * @param least in seconds, bytes a second, bytes or as a bare number, as are the others
 * @param typical what one would guess without measurements, from NCCL's tuning tables if they say
 */
record FitParameter(String key, Unit unit, double least, double typical, double most) {
  enum Unit {
    TIME,
    RATE,
    SIZE,
    NUMBER
  }

  private static final Pattern SHARE =
      Pattern.compile(
          "efficiency|floor_clock|floor_voltage|switch_reduction|softmax_overlap|ll(128)?_rate");

  static final FitParameter EFFICIENCY =
      new FitParameter("machine.compute.efficiency", Unit.NUMBER, 0.1, 0.92, 1);
  static final FitParameter MATRIX_ENERGY =
      new FitParameter("machine.cost.matrix_pj_per_flop", Unit.NUMBER, 0.02, 1, 20);
  static final FitParameter VECTOR_ENERGY =
      new FitParameter("machine.cost.vector_pj_per_flop", Unit.NUMBER, 0.1, 5, 100);
  static final FitParameter HBM_ENERGY =
      new FitParameter("machine.cost.hbm_pj_per_byte", Unit.NUMBER, 10, 100, 500);
  static final FitParameter EPILOGUE =
      new FitParameter("machine.compute.epilogue", Unit.NUMBER, 1, 128, 4096);
  static final FitParameter SOFTMAX_OVERLAP =
      new FitParameter("machine.compute.softmax_overlap", Unit.NUMBER, 0.01, 0.5, 1);
  static final FitParameter KERNEL_LAUNCH =
      new FitParameter("machine.compute.launch", Unit.TIME, 1e-8, 4e-6, 1e-3);
  static final FitParameter FP8_RATE =
      new FitParameter("machine.compute.fp8_rate", Unit.NUMBER, 0.5, 2, 2);
  static final FitParameter LAUNCH =
      new FitParameter("machine.endpoint.launch", Unit.TIME, 1e-7, 6.6e-6, 1e-2);
  static final FitParameter CHANNEL_RATE =
      new FitParameter("machine.endpoint.channels.rate", Unit.RATE, 1e8, 2e10, 6e10);
  static final FitParameter STEP =
      new FitParameter("machine.endpoint.channels.step", Unit.TIME, 1e-9, 1e-7, 1e-4);
  static final FitParameter BARRIER =
      new FitParameter("machine.endpoint.channels.barrier", Unit.TIME, 1e-8, 1.5e-6, 1e-4);
  static final FitParameter PROXY =
      new FitParameter("machine.endpoint.channels.proxy", Unit.TIME, 1e-8, 5e-7, 1e-3);
  static final FitParameter STORES =
      new FitParameter("machine.endpoint.channels.store_efficiency", Unit.NUMBER, 0.005, 0.9, 1);
  static final FitParameter NETWORK =
      new FitParameter("machine.fabric.network_efficiency", Unit.NUMBER, 0.005, 0.94, 1);
  static final FitParameter SWITCH =
      new FitParameter("machine.fabric.switch_reduction", Unit.NUMBER, 0.1, 0.85, 1);

  /** Any other key that holds a positive time, rate, size or number; it may move a hundredfold. */
  static FitParameter of(String key, Field value) {
    String text = value.text().strip();
    Unit unit =
        Character.isDigit(text.charAt(text.length() - 1))
            ? Unit.NUMBER
            : text.endsWith("/s") || text.endsWith("bps")
                ? Unit.RATE
                : text.endsWith("B") ? Unit.SIZE : Unit.TIME;
    double now = new FitParameter(key, unit, 0, 0, 0).read(value);
    if (now == 0) {
      throw value.error("a fit scales a value, so it cannot start from 0. Give it one with --set.");
    }
    boolean share = unit == Unit.NUMBER && SHARE.matcher(key).find();
    return new FitParameter(key, unit, now / 100, now, share ? 1 : now * 100);
  }

  double read(Field value) {
    return switch (unit) {
      case TIME -> Time.seconds((double) value.picoseconds());
      case RATE -> value.bytesPerSecond();
      case SIZE -> (double) value.bytes();
      case NUMBER -> value.number(0, 1e12);
    };
  }

  /**
   * How firmly a fit holds it to its start. A channel's rate belongs to the chip rather than the
   * cluster, and a sweep of sizes says little about it, yet what-ifs on few units rest on it.
   */
  double pull() {
    return equals(CHANNEL_RATE) ? 1 : 0.02;
  }

  Node node(double value) {
    return new Node.Scalar(text(value), false, Origin.named("--fit"));
  }

  /** To four digits, as a machine file has it. */
  String text(double value) {
    return switch (unit) {
      case TIME -> Units.formatSeconds(value);
      case RATE -> Units.formatBytesPerSecond(value);
      case SIZE -> value < 1 << 14 ? Math.round(value) + " B" : Math.round(value / 1024) + " KiB";
      case NUMBER -> new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    };
  }
}
