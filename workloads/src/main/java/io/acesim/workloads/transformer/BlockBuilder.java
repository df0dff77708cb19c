package io.acesim.workloads.transformer;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.Names;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.ir.AttentionPart;
import io.acesim.workloads.ir.Dispatch;
import io.acesim.workloads.ir.ExpertLaunches;
import io.acesim.workloads.ir.Fixed;
import io.acesim.workloads.ir.Input;
import io.acesim.workloads.ir.Layout;
import io.acesim.workloads.ir.Linear;
import io.acesim.workloads.ir.MeshAxis;
import io.acesim.workloads.ir.Rearrangement;
import io.acesim.workloads.ir.Statement;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.ir.TokenWise;
import io.acesim.workloads.passes.Precision;
import io.acesim.workloads.passes.Recomputation;
import io.acesim.workloads.spmd.TensorProgram;
import io.acesim.workloads.spmd.TensorProgramBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds a transformer's block over tensors of (tokens, features). Layouts are those within one
 * tensor-parallel group, and its collectives follow from them (Shoeybi et al., 2019).
 */
final class BlockBuilder {

  /**
   * How many experts a rank holds, and how many of them are sent any token.
   *
   * @param whole whether tensor-parallel ranks hold different experts, and so different tokens
   */
  record Experts(long held, long used, boolean whole) {
    static final Experts NONE = new Experts(0, 1, false);
  }

  private static final Layout WHOLE = new Layout.Replicated();

  private final Run run;
  private final Precision types;
  private final int ranks;
  private final boolean slicesSequence;
  private final Tensor input;
  private final TensorProgramBuilder steps;
  private final Map<String, Tensor> gathered = new HashMap<>();
  private String part = "input";

  private int parameters;
  private DataType products;

  /** {@code slicesSequence} divides the tokens between products among the ranks. */
  BlockBuilder(Run run, boolean slicesSequence, long width) {
    this.run = run;
    this.slicesSequence = slicesSequence;
    types = run.precision();
    products = types.tensors();
    ranks = run.mesh().tp();
    input = new Tensor("input", List.of(run.tokens(), width), types.tensors(), stream());
    steps = TensorProgram.on(run.mesh(), MeshAxis.TENSOR);
    steps.add(new Statement("", input.name(), new Input(false), List.of(), List.of(input)));
  }

  /** The residual stream as it enters. */
  Tensor input() {
    return input;
  }

  /** Names the steps that follow. */
  BlockBuilder part(String name) {
    part = name;
    return this;
  }

  /** Sets the type of the products that follow, and so of the tensors that are made for them. */
  BlockBuilder multiplyingIn(DataType type) {
    products = type;
    return this;
  }

  /** Each rank looks up the tokens in its part of the vocabulary, and the rows are summed. */
  Tensor embed(long vocabulary, long positions) {
    long width = input.localWidth();
    long rows = Division.ceil(vocabulary, ranks) + positions;
    Tensor table = parameter(List.of(rows * ranks, width), sliced(0));
    return reduced(apply(TokenWise.EMBED, input.as("", partial()), table));
  }

  /** Normalises by {@code weights} trained values. Only products read a {@code narrow} result. */
  Tensor norm(Tensor values, long weights, boolean narrow) {
    Tensor like = values.of(narrow ? products.activations() : types.tensors());
    return apply(TokenWise.NORM, like, values, parameter(List.of(weights), WHOLE));
  }

  /** Normalises the first {@code width} features, for a product. */
  Tensor normPart(Tensor values, long width, long weights) {
    Tensor like = shaped(values, values.shape().get(0), width).of(products.activations());
    return apply(TokenWise.NORM, like, values, parameter(List.of(weights), WHOLE));
  }

  /** A product whose columns are divided among the ranks, each of which needs all the tokens. */
  Tensor widen(Tensor values, long width, boolean bias, Experts experts) {
    if (experts.whole()) {
      return undivided(values, width, bias, experts);
    }
    Tensor all = gathered.computeIfAbsent(values.name(), unused -> moved(narrowed(values), WHOLE));
    return gradientNarrowed(product(all, width, bias, experts, sliced(2), sliced(1)));
  }

  /** A product whose rows are divided among the ranks, and the sum of their results. */
  Tensor narrow(Tensor values, long width, boolean bias, Experts experts) {
    if (experts.whole()) {
      return undivided(values, width, bias, experts);
    }
    Tensor sums = product(narrowed(values), width, bias, experts, sliced(1), partial());
    return experts.held() > 0 && routesLocally() ? sums : gradientNarrowed(reduced(sums));
  }

  /** The tokens that this rank's router sees. */
  Tensor routable(Tensor values) {
    return routesLocally() ? moved(values, WHOLE) : values;
  }

  /**
   * A server that holds a slice of every expert exchanges each token, and not each of its copies.
   */
  private boolean routesLocally() {
    return !run.trains() && run.mesh().ep() == 1;
  }

  /** A product with weights that every rank copies, on the tokens that it has. */
  Tensor project(Tensor values, long width) {
    return product(values, width, false, Experts.NONE, WHOLE, values.layout());
  }

  /** The logits of the last {@code tokens} tokens, never in FP8. */
  Tensor logits(Tensor values, long tokens, long vocabulary) {
    Tensor all = moved(values, WHOLE);
    var last = new Tensor(all.name(), List.of(tokens, all.localWidth()), all.type(), WHOLE);
    return product(last, vocabulary, false, Experts.NONE, sliced(2), sliced(1));
  }

  Tensor loss(Tensor logits) {
    return apply(TokenWise.LOSS, logits.of(DataType.FP32), logits);
  }

  Tensor activate(Tensor values, boolean gated) {
    Tensor like = shaped(values, values.shape().get(0), values.shape().get(1) / (gated ? 2 : 1));
    return apply(TokenWise.ACTIVATION, like.of(products.activations()), values);
  }

  Tensor rotate(Tensor values) {
    return apply(TokenWise.ROTARY, values, values);
  }

  /** The two side by side. */
  Tensor pack(Tensor one, Tensor other) {
    Tensor like = shaped(one, one.shape().get(0), one.shape().get(1) + other.shape().get(1));
    return steps.apply(part, "pack", Rearrangement.JOIN, List.of(one, other), like);
  }

  /** Writes so many values a token to the cache of keys and values. */
  void cache(Tensor source, long width, DataType type) {
    apply(
        TokenWise.CACHE, new Tensor("", List.of(input.shape().get(0), width), type, WHOLE), source);
  }

  /** Products of each head with weights of its own, for inference. */
  Tensor perHead(Tensor values, long heads, long from, long to) {
    long tokens = values.shape().get(0);
    var product = new Fixed(new Kernel.Gemm(tokens, to, from, heads, products));
    Tensor weights = matrix(List.of(heads, from, to), WHOLE);
    return steps.apply(
        part,
        "forward",
        product,
        List.of(values, weights),
        shaped(values, tokens, heads * to * ranks));
  }

  /** Attention of one rank's heads, which {@code shape} describes. */
  Tensor attend(Tensor packed, Kernel.Attention shape, boolean fused, boolean dropout) {
    part(Recomputation.ATTENTION_CORE);
    long tokens = packed.shape().get(0);
    long heads = (long) shape.heads() * ranks;
    Tensor result = shaped(packed, tokens, heads * shape.valueWidth());
    if (fused) {
      return steps.apply(
          part,
          "forward",
          new AttentionPart(AttentionPart.Part.FUSED, shape),
          List.of(packed),
          result);
    }
    Tensor square = shaped(packed, tokens, heads * shape.keys());
    Tensor scores =
        steps.apply(
            part,
            "scores",
            new AttentionPart(AttentionPart.Part.SCORES, shape),
            List.of(packed),
            square);
    Tensor weights = apply(TokenWise.SOFTMAX, square, scores);
    if (dropout) {
      weights = masked(TokenWise.DROPOUT, weights);
    }
    Tensor context =
        steps.apply(
            part,
            "context",
            new AttentionPart(AttentionPart.Part.CONTEXT, shape),
            List.of(weights, packed),
            result);
    return apply(TokenWise.PERMUTE, result, context);
  }

  /** Copies each token once for each of its experts, in their order. */
  Tensor permute(Tensor values, long tokens, DataType type, Experts experts) {
    Layout layout = experts.whole() ? sliced(0) : values.layout();
    return apply(
        TokenWise.PERMUTE,
        new Tensor("", List.of(tokens, values.localWidth()), type, layout),
        values);
  }

  /** Sends tokens to their experts' ranks or back, which leaves this group with {@code tokens}. */
  Tensor exchange(Tensor values, long tokens, Dispatch dispatch) {
    return steps.apply(
        part, "all-to-all", dispatch, List.of(values), shaped(values, tokens, values.localWidth()));
  }

  /** Holds the tokens while the host issues the two products of each expert. */
  Tensor awaitLaunches(Tensor values, Experts experts) {
    long ps = 2 * experts.held() * run.dispatcher().launchPs();
    return ps == 0
        ? values
        : steps.apply(part, "launches", new ExpertLaunches(ps), List.of(values), values);
  }

  /** Weighs {@code values} by the router's {@code scores}, and sums each token's copies. */
  Tensor combine(Tensor values, Tensor scores) {
    Tensor like = shaped(values, scores.shape().get(0), values.localWidth());
    return moved(apply(TokenWise.COMBINE, like, values, scores), stream());
  }

  Tensor residual(Tensor branch, Tensor stream, boolean dropout) {
    return dropout
        ? masked(TokenWise.RESIDUAL, branch, stream)
        : apply(TokenWise.RESIDUAL, stream, branch, stream);
  }

  /** The forward pass, whose result is that of its last step. */
  TensorProgram program() {
    return steps.program();
  }

  private Tensor product(
      Tensor values, long width, boolean bias, Experts experts, Layout ofWeights, Layout ofResult) {
    long copies = Math.max(1, experts.held());
    var operands =
        new ArrayList<>(
            List.of(values, matrix(List.of(copies, values.shape().get(1), width), ofWeights)));
    if (bias) {
      operands.add(
          parameter(List.of(copies, width), ofResult.equals(sliced(1)) ? ofResult : WHOLE));
    }
    var linear = new Linear(experts.used(), experts.held() > 0);
    return steps.apply(
        part,
        "forward",
        linear,
        operands,
        new Tensor("", List.of(values.shape().get(0), width), types.tensors(), ofResult));
  }

  private Tensor undivided(Tensor values, long width, boolean bias, Experts experts) {
    return gradientNarrowed(
        product(narrowed(values), width, bias, experts, WHOLE, values.layout()));
  }

  private Tensor narrowed(Tensor values) {
    return values.type() == products.activations()
        ? values
        : apply(TokenWise.CAST, values.of(products.activations()), values);
  }

  private Tensor gradientNarrowed(Tensor result) {
    return run.trains() && products.activations() != types.tensors()
        ? apply(TokenWise.CAST_GRADIENT, result, result)
        : result;
  }

  private Tensor reduced(Tensor sums) {
    return moved(sums, stream());
  }

  private Tensor moved(Tensor values, Layout layout) {
    return steps.moved(part, "", values, layout);
  }

  private Tensor apply(TokenWise operator, Tensor like, Tensor... operands) {
    return steps.apply(part, Names.of(operator), operator, List.of(operands), like);
  }

  /** With a second result: a mask of one byte for each element. */
  private Tensor masked(TokenWise operator, Tensor... operands) {
    Tensor result = operands[0].as(steps.nameFor(part, Names.of(operator)), operands[0].layout());
    Tensor mask = result.as(result.name() + ".mask", result.layout()).of(DataType.FP8);
    steps.add(
        new Statement(
            part, Names.of(operator), operator, List.of(operands), List.of(result, mask)));
    return result;
  }

  /** Training updates wide weights, and inference holds only the copy that products read. */
  private Tensor matrix(List<Long> shape, Layout layout) {
    return parameter(shape, run.trains() ? types.tensors() : products, layout);
  }

  private Tensor parameter(List<Long> shape, Layout layout) {
    return parameter(shape, types.tensors(), layout);
  }

  private Tensor parameter(List<Long> shape, DataType type, Layout layout) {
    return steps.parameter(part, new Tensor(part + ":" + parameters++, shape, type, layout));
  }

  private static Tensor shaped(Tensor like, long tokens, long width) {
    return new Tensor("", List.of(tokens, width), like.type(), like.layout());
  }

  private Layout stream() {
    return slicesSequence ? sliced(0) : WHOLE;
  }

  private Layout sliced(int dimension) {
    return ranks == 1 ? WHOLE : new Layout.Sliced(dimension, ranks);
  }

  private Layout partial() {
    return ranks == 1 ? WHOLE : new Layout.Local();
  }
}
