package io.acesim.workloads.format.hlo;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.format.ReaderNotes;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

/** What instructions cost, after the rules of XLA's own cost analysis. */
final class CostAnalysis {
  private static final Set<String> FREE =
      words(
          """
          parameter constant tuple get-tuple-element bitcast after-all opt-barrier partition-id \
          replica-id add-dependency domain get-dimension-size set-dimension-size""");
  private static final Set<String> FREE_CALLS =
      words(
          """
          Sharding AssumeGatherIndicesInBound SPMDFullToShardShape SPMDShardToFullShape \
          AllocateBuffer CreateBuffer Pin Unpin ConcatBitcast LayoutConstraint NopReturnToken \
          annotate_device_placement AsyncCollectiveStart AsyncCollectiveDone""");
  private static final Set<String> MOVES =
      words(
          """
          copy transpose reshape dynamic-reshape broadcast pad concatenate reverse iota infeed \
          outfeed send recv bitcast-convert""");
  private static final Set<String> POINTWISE =
      words(
          """
          abs acos acosh add and asin asinh atan2 atanh cbrt ceil clamp compare complex convert \
          cosh cosine count-leading-zeros divide erf exponential exponential-minus-one floor imag \
          is-finite log log-plus-one logistic maximum minimum multiply negate not or popcnt power \
          real reduce-precision remainder rng rng-bit-generator rng-get-and-update-state \
          round-nearest-afz round-nearest-even rsqrt select shift-left shift-right-arithmetic \
          shift-right-logical sign sine sinh sqrt stochastic-convert subtract tan tanh xor""");
  private static final Set<String> SLICES = words("slice dynamic-slice gather");

  /** Leaves room for a bias, scales and indices. */
  private static final double SAME_TRAFFIC = 0.05;

  private final HloModule module;
  private final ReaderNotes readerNotes;
  private final Map<String, HloCost> totals = new HashMap<>();
  private final Map<String, HloCost> fusions = new HashMap<>();
  private int depth;

  CostAnalysis(HloModule module, ReaderNotes readerNotes) {
    this.module = module;
    this.readerNotes = readerNotes;
  }

  /** Empty if it costs nothing. */
  Optional<Kernel> kernel(HloInstruction op) {
    HloCost cost = of(op);
    if (cost.bytes() == 0 && cost.flops() == 0) {
      return Optional.empty();
    }
    return Optional.of(product(op).<Kernel>map(gemm -> gemm).orElseGet(cost::kernel));
  }

  /** A fusion is a product if it holds one, and moves about what that alone would. */
  private Optional<Kernel.Gemm> product(HloInstruction op) {
    if (!op.opcode().equals("fusion")) {
      return Products.gemm(op);
    }
    HloCost whole = of(op);
    return module.callee(op).instructions().stream()
        .filter(inner -> whole.matrixFlops() > 0 && of(inner).matrixFlops() == whole.matrixFlops())
        .filter(inner -> Math.abs(of(inner).bytes() / whole.bytes() - 1) < SAME_TRAFFIC)
        .findFirst()
        .flatMap(this::product);
  }

  /** A loop's body counts once here, and a collective as the memory it touches. */
  HloCost of(HloInstruction op) {
    String opcode = op.opcode();
    if (FREE.contains(opcode) || opcode.endsWith("-done") || opcode.endsWith("-update")) {
      return HloCost.FREE;
    } else if (opcode.endsWith("-start")) {
      return of(op.started());
    } else if (POINTWISE.contains(opcode)) {
      return whole(op, op.shape().elements());
    } else if (MOVES.contains(opcode) || ReplicaGroups.COMMUNICATES.contains(opcode)) {
      return whole(op, 0);
    } else if (SLICES.contains(opcode)) {
      double bytes = op.shape().bytes();
      double indices = op.operandBytes() - op.operand(0).shape().bytes();
      return new HloCost(0, bytes + indices, bytes, opcode.equals("gather") ? bytes : 0);
    } else if (Products.DOTS.contains(opcode)) {
      return multiplying(op, Products.gemm(op).map(Kernel::flops).orElse(0.0));
    }
    double results = op.shape().firstArray().elements();
    return switch (opcode) {
      case "convolution" ->
          multiplying(
              op,
              Products.convolution(op, op.operand(0).shape(), op.operand(1).shape(), op.shape()));
      case "reduce" -> applying(op, Math.max(0, op.operand(0).shape().elements() - results));
      case "reduce-window" -> applying(op, results * Math.max(0, Products.windowSize(op) - 1));
      case "map" -> applying(op, results);
      case "select-and-scatter" ->
          whole(op, op.operand(1).shape().elements() * Products.windowSize(op));
      case "sort" ->
          whole(op, results * Math.ceil(Math.log(Math.max(1, results)) / Math.log(2) - 1e-12));
      case "dynamic-update-slice" ->
          new HloCost(
              0,
              op.operandBytes() - op.operand(0).shape().bytes(),
              op.operand(1).shape().bytes(),
              0);
      case "scatter" -> scatter(op);
      case "fusion" -> fusion(op);
      case "call" -> total(op, module.callee(op));
      case "while" -> total(op, module.called(op, "body"));
      case "conditional" -> total(op, module.branches(op).get(dearestBranch(op)));
      case "custom-call" -> customCall(op);
      default -> unknown(op, opcode);
    };
  }

  /** By arithmetic, then by bytes. */
  int dearestBranch(HloInstruction conditional) {
    List<HloCost> costs =
        module.branches(conditional).stream().map(branch -> total(conditional, branch)).toList();
    return costs.indexOf(
        Collections.max(
            costs, Comparator.comparingDouble(HloCost::flops).thenComparingDouble(HloCost::bytes)));
  }

  private static HloCost whole(HloInstruction op, double vectorOps) {
    return new HloCost(vectorOps, op.operandBytes(), op.shape().bytes(), 0);
  }

  private static HloCost multiplying(HloInstruction op, double flops) {
    return new HloCost(
        flops, OperandPrecision.of(op).type(), 0, op.operandBytes(), op.shape().bytes(), 0);
  }

  private HloCost applying(HloInstruction op, double times) {
    return whole(op, times * total(op, module.called(op, "to_apply")).flops());
  }

  /** Its operands are arrays, one of indices, and as many of updates. */
  private HloCost scatter(HloInstruction op) {
    int arrays = op.operands().size() / 2;
    double updates =
        op.operands().stream().skip(arrays + 1L).mapToDouble(each -> each.shape().bytes()).sum();
    return new HloCost(
        applying(op, op.operand(arrays + 1).shape().elements()).vectorOps(),
        2 * updates + op.operand(arrays).shape().bytes(),
        updates,
        2 * updates);
  }

  private HloCost customCall(HloInstruction call) {
    String target = call.required("custom_call_target").replace("\"", "");
    if (FREE_CALLS.contains(target) || target.startsWith("xla.sdy.")) {
      return HloCost.FREE;
    }
    Optional<HloCost> stated = stated(call);
    if (stated.isPresent()) {
      return stated.get();
    }
    OptionalDouble flops =
        Products.gemm(call)
            .map(gemm -> OptionalDouble.of(gemm.flops()))
            .orElseGet(() -> Products.libraryFlops(call));
    HloCost cost =
        flops.isPresent() ? multiplying(call, flops.getAsDouble()) : unknown(call, target);
    List<HloShape> results = call.shape().parts();
    HloShape last = results.size() < 2 ? call.shape() : results.get(results.size() - 1);
    boolean scratch = results.size() > 1 && last.type().matches("[us]8");
    return scratch ? cost.plus(new HloCost(0, 0, -last.bytes(), 0)) : cost;
  }

  /** The {@code cost_estimate} that a Pallas kernel's author gave the compiler. */
  private static Optional<HloCost> stated(HloInstruction call) {
    double flops = estimate(call, "flops");
    double bytes = estimate(call, "bytes_accessed");
    if (flops + bytes == 0) {
      return Optional.empty();
    }
    // Scalars and indices come first, so the largest array says what is multiplied.
    DataType type =
        call.operands().stream()
            .map(HloInstruction::shape)
            .max(Comparator.comparingDouble(HloShape::elements))
            .orElse(call.shape())
            .dataType();
    double written = bytes > 0 ? Math.min(bytes, call.shape().bytes()) : call.shape().bytes();
    return Optional.of(
        new HloCost(
            flops,
            type == DataType.FP32 ? DataType.TF32 : type,
            estimate(call, "transcendentals"),
            bytes > 0 ? bytes - written : call.operandBytes(),
            written,
            0));
  }

  private static double estimate(HloInstruction call, String field) {
    return call.attribute("backend_config").contains("cost_estimate")
        ? Products.number(call, field)
        : 0;
  }

  private HloCost unknown(HloInstruction op, String what) {
    readerNotes.count(
        "Operations with no rule of their own are charged only the bytes they read and write",
        what);
    return whole(op, 0);
  }

  /** The arithmetic of its contents, and only the bytes that cross its boundary. */
  private HloCost fusion(HloInstruction op) {
    HloComputation fused = module.callee(op);
    HloCost known = fusions.get(fused.name());
    if (known == null) {
      HloCost inside = total(op, fused);
      HloInstruction root = fused.root();
      double written =
          (root.opcode().equals("tuple") ? root.operands() : List.of(root))
              .stream().mapToDouble(this::writtenBytes).sum();
      known = inside.moving(readBytes(fused), written);
      fusions.put(fused.name(), known);
    }
    return known;
  }

  private double writtenBytes(HloInstruction result) {
    HloInstruction source = behindViews(result);
    return switch (source.opcode()) {
      case "dynamic-update-slice" -> source.operand(1).shape().bytes();
      case "scatter" -> scatter(source).writeBytes();
      default -> result.shape().bytes();
    };
  }

  /**
   * A parameter that is only sliced counts at the slices' size; one updated in place is not read.
   */
  private double readBytes(HloComputation fused) {
    double[] read = new double[fused.instructions().size()];
    for (HloInstruction user : fused.instructions()) {
      for (int i = 0; i < user.operands().size(); i++) {
        HloInstruction source = behindViews(user.operand(i));
        if (source.opcode().equals("parameter") && !isView(user)) {
          read[source.place()] += i == 0 ? firstOperandBytes(user) : source.shape().bytes();
        }
      }
    }
    read[behindViews(fused.root()).place()] = Double.POSITIVE_INFINITY;
    return fused.instructions().stream()
        .filter(each -> each.opcode().equals("parameter"))
        .mapToDouble(each -> Math.min(read[each.place()], each.shape().bytes()))
        .sum();
  }

  private double firstOperandBytes(HloInstruction user) {
    return switch (user.opcode()) {
      case "slice", "dynamic-slice", "gather" -> user.shape().bytes();
      case "dynamic-update-slice" -> 0;
      case "scatter" -> scatter(user).writeBytes();
      default -> user.operand(0).shape().bytes();
    };
  }

  static boolean isView(HloInstruction op) {
    return op.opcode().equals("bitcast") || op.opcode().equals("reshape");
  }

  static HloInstruction behindViews(HloInstruction op) {
    HloInstruction source = op;
    while (isView(source)) {
      source = source.operand(0);
    }
    return source;
  }

  private HloCost total(HloInstruction caller, HloComputation computation) {
    HloCost sum = totals.get(computation.name());
    if (sum == null) {
      HloModule.requireDepth(caller, ++depth);
      sum = HloCost.FREE;
      for (HloInstruction op : computation.instructions()) {
        sum = sum.plus(of(op));
      }
      depth--;
      totals.put(computation.name(), sum);
    }
    return sum;
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }
}
