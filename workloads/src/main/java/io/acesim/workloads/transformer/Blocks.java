package io.acesim.workloads.transformer;

import static io.acesim.workloads.transformer.Inference.Part.EXPERTS;
import static io.acesim.workloads.transformer.Inference.Part.FFN;
import static io.acesim.workloads.transformer.Inference.Part.OUTPUT;
import static io.acesim.workloads.transformer.Inference.Part.QKV;
import static io.acesim.workloads.transformer.Inference.Part.SHARED;

import io.acesim.core.DataType;
import io.acesim.core.Division;
import io.acesim.core.Names;
import io.acesim.core.compute.Kernel;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.passes.TokenSplit;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;
import java.util.stream.IntStream;

/** The forward programs of a transformer's parts. */
final class Blocks {
  private static final BlockBuilder.Experts DENSE = BlockBuilder.Experts.NONE;

  private final Shape shape;
  private final Shape.Traits traits;
  private final Run run;
  private final int tp;
  private final boolean dropout;

  private final boolean slicesSequence;

  private final Inference inference;

  /** The tokens of each sequence before those of this pass. */
  private final int earlier;

  Blocks(Shape shape, Run run, boolean slicesSequence, Inference inference) {
    this(shape, run, slicesSequence, inference, 0);
  }

  private Blocks(Shape shape, Run run, boolean slicesSequence, Inference inference, int earlier) {
    this.inference = inference;
    this.earlier = earlier;
    this.slicesSequence = slicesSequence;
    this.shape = shape;
    this.run = run;
    traits = shape.traits();
    tp = run.mesh().tp();
    dropout = traits.dropout() && run.trains();
  }

  TensorProgram embedding() {
    BlockBuilder net = builder();
    net.part("table").embed(shape.vocab(), shape.positions());
    return net.program();
  }

  /** Inference needs the logits of each sequence's last token only. */
  TensorProgram head() {
    BlockBuilder net = builder();
    Tensor x = net.part("norm").norm(net.input(), shape.normWeights(shape.hidden()), false);
    Tensor logits =
        net.part("logits").logits(x, run.trains() ? run.tokens() : run.microBatch(), shape.vocab());
    if (run.trains()) {
      net.loss(logits);
    }
    return net.program();
  }

  /** A layer as each place in an expert-parallel group runs it; one program if they are alike. */
  List<TensorProgram> layer(Shape.Layer layer) {
    if (!inference.splitsTokens() || run.tokens() == 1) {
      return whole(layer);
    }
    List<TensorProgram> first = half(0).whole(layer);
    List<TensorProgram> second = half(1).whole(layer);
    return IntStream.range(0, first.size())
        .mapToObj(place -> TokenSplit.interleave(first.get(place), second.get(place)))
        .toList();
  }

  /** Half of the sequences, or of each prompt if those do not divide. */
  private Blocks half(int index) {
    boolean bySequence = run.queries() == 1 || run.microBatch() % 2 == 0;
    Run half =
        bySequence
            ? run.as(run.mode(), run.seq(), (run.microBatch() + index) / 2, 1)
            : run.as(run.mode(), (run.seq() + index) / 2, run.microBatch(), 1);
    return new Blocks(
        shape, half, slicesSequence, inference, bySequence ? 0 : index * (run.seq() / 2));
  }

  private List<TensorProgram> whole(Shape.Layer layer) {
    return layer.experts() ? expertLayers(layer) : List.of(denseLayer(layer));
  }

  private TensorProgram denseLayer(Shape.Layer layer) {
    BlockBuilder net = builder();
    Attended attended = attention(net, layer, true);
    Tensor x = attended.stream();
    net.residual(
        postNorm(net, feedForward(net, FFN, attended.normal(), shape.ffn(), DENSE)), x, dropout);
    return net.program();
  }

  private List<TensorProgram> expertLayers(Shape.Layer layer) {
    var experts = new ExpertLayer(shape.mixture(), run);
    return IntStream.range(0, experts.places())
        .mapToObj(place -> expertLayer(layer, experts, place))
        .toList();
  }

  /** The values that one rank caches for each sequence in such a layer. */
  long cachedPerSequence(Shape.Layer layer) {
    return Division.ceil(shape.cachedTokens(layer, run.seq()), run.mesh().cp())
        * cachedPerToken(layer);
  }

  private long cachedPerToken(Shape.Layer layer) {
    Shape.Heads heads = shape.heads(layer);
    return heads.latent()
        ? heads.kvRank() + heads.rotaryWidth()
        : (long) kvHeads(heads) * (heads.width() + heads.valueWidth());
  }

  /** Attention with every head's own keys, on one of {@code ranks} ranks. */
  Kernel.Attention attentionShape(Shape.Layer layer, int ranks) {
    Shape.Heads heads = shape.heads(layer);
    long keys = (long) earlier + run.seq();
    boolean causal = traits.causal();
    Shape.Window window = shape.window();
    if (layer.windowed() && window.size() < keys) {
      if (run.queries() == 1) {
        keys = window.chunked() ? (keys - 1) % window.size() + 1 : window.size();
      } else {
        // The mean number of keys that a query sees.
        keys =
            causal
                ? Division.ceil(window.scores(keys) - window.scores(earlier), run.seq())
                : window.size();
      }
      causal = false;
    }
    return new Kernel.Attention(
        run.microBatch(),
        heads.count() / ranks,
        run.mode() == Run.Mode.DECODE && !inference.groupsQueries()
            ? heads.count() / ranks
            : Math.max(1, heads.kvCount() / ranks),
        run.queries(),
        keys,
        heads.width(),
        heads.valueWidth(),
        causal,
        false,
        Kernel.Pass.FORWARD,
        run.mode() == Run.Mode.DECODE ? run.precision().cache() : run.precision().tensors());
  }

  private TensorProgram expertLayer(Shape.Layer layer, ExpertLayer experts, int place) {
    Shape.Mixture mixture = shape.mixture();
    BlockBuilder net = builder();
    Attended attended = attention(net, layer, false);
    Tensor x = attended.stream();
    Tensor normal = attended.normal();
    Tensor routed =
        experts.apply(
            net,
            normal,
            place,
            type(EXPERTS),
            (tokens, held) -> feedForward(net, EXPERTS, tokens, mixture.ffn(), held));
    x = net.residual(postNorm(net, routed), x, dropout);
    if (mixture.sharedFfn() > 0) {
      net.residual(feedForward(net, SHARED, normal, mixture.sharedFfn(), DENSE), x, false);
    }
    return net.program();
  }

  private Tensor feedForward(
      BlockBuilder net, Inference.Part part, Tensor x, long width, BlockBuilder.Experts experts) {
    String name = Names.of(part);
    net.multiplyingIn(type(part));
    boolean bias = traits.bias() == Shape.Bias.ALL;
    long padded = Division.ceil(width, tp) * tp;
    Tensor wide =
        net.part(name + "-up").widen(x, traits.gated() ? 2 * padded : padded, bias, experts);
    Tensor active = net.activate(wide, traits.gated());
    return net.part(name + "-down").narrow(active, shape.hidden(), bias, experts);
  }

  /** The residual stream after attention, and what the feed-forward half reads. */
  private record Attended(Tensor stream, Tensor normal) {}

  /** Only products read a {@code narrow} result. */
  private Attended attention(BlockBuilder net, Shape.Layer layer, boolean narrow) {
    long weights = shape.normWeights(shape.hidden());
    Tensor x = net.multiplyingIn(type(QKV)).part("attention-norm").norm(net.input(), weights, true);
    Tensor context =
        shape.heads().latent() ? latentAttention(net, layer, x) : plainAttention(net, layer, x);
    Tensor result =
        net.multiplyingIn(type(OUTPUT))
            .part("output")
            .narrow(context, shape.hidden(), traits.bias() == Shape.Bias.ALL, DENSE);
    Tensor stream = net.residual(postNorm(net, result), net.input(), dropout);
    return new Attended(
        stream,
        traits.norms() == 1
            ? x
            : net.multiplyingIn(type(FFN)).part("ffn-norm").norm(stream, weights, narrow));
  }

  private Tensor postNorm(BlockBuilder net, Tensor branch) {
    return traits.norms() == 4
        ? net.norm(branch, shape.normWeights(shape.hidden()), false)
        : branch;
  }

  private Tensor plainAttention(BlockBuilder net, Shape.Layer layer, Tensor x) {
    Shape.Heads heads = shape.heads(layer);
    long width = (long) heads.count() * heads.width() + tp * cachedPerToken(layer);
    Tensor packed = net.part("qkv").widen(x, width, traits.bias() != Shape.Bias.NONE, DENSE);
    return net.attend(
        positioned(net, layer, packed), attentionShape(layer, tp), run.fusedAttention(), dropout);
  }

  /**
   * DeepSeek-V2's attention. Decode folds the keys' and values' weights into queries and results.
   */
  private Tensor latentAttention(BlockBuilder net, Shape.Layer layer, Tensor x) {
    Shape.Heads heads = shape.heads();
    Tensor low = x;
    if (heads.queryRank() > 0) {
      low =
          net.part("query-down")
              .norm(net.project(x, heads.queryRank()), shape.normWeights(heads.queryRank()), true);
    }
    Tensor queries =
        net.part("query-up").widen(low, (long) heads.count() * heads.width(), false, DENSE);
    Tensor down = net.part("kv-down").project(x, cachedPerToken(layer));
    Tensor latent = net.normPart(down, heads.kvRank(), shape.normWeights(heads.kvRank()));
    int ownWidth = heads.width() - heads.rotaryWidth();
    Kernel.Attention plain = attentionShape(layer, tp);
    if (run.mode() != Run.Mode.DECODE) {
      Tensor keysAndValues =
          net.part("kv-up")
              .widen(latent, (long) heads.count() * (ownWidth + heads.valueWidth()), false, DENSE);
      return net.attend(
          positioned(net, layer, net.pack(queries, keysAndValues)),
          plain,
          run.fusedAttention(),
          dropout);
    }
    Tensor folded =
        net.part("key-fold")
            .perHead(positioned(net, layer, queries), plain.heads(), ownWidth, heads.kvRank());
    var overCache =
        new Kernel.Attention(
            plain.batch(),
            plain.heads(),
            1,
            1,
            plain.keys(),
            (int) cachedPerToken(layer),
            heads.kvRank(),
            plain.causal(),
            true,
            plain.pass(),
            plain.type());
    Tensor context = net.attend(folded, overCache, run.fusedAttention(), false);
    return net.part("value-fold")
        .perHead(context, plain.heads(), heads.kvRank(), heads.valueWidth());
  }

  /** What happens to queries and keys between their product and attention. */
  private Tensor positioned(BlockBuilder net, Shape.Layer layer, Tensor packed) {
    Tensor result =
        traits.qkNorm()
            ? net.norm(packed, 2 * shape.normWeights(shape.heads(layer).width()), false)
            : packed;
    if (traits.rotary()) {
      result = net.rotate(result);
    }
    if (!run.trains() && traits.causal()) {
      net.cache(result, cachedPerToken(layer), run.precision().cache());
    }
    return result;
  }

  /** With fewer heads of keys than ranks, several ranks hold copies of one. */
  private int kvHeads(Shape.Heads heads) {
    return Math.max(1, heads.kvCount() / tp);
  }

  private DataType type(Inference.Part part) {
    return inference.unquantised().contains(part)
        ? run.precision().tensors()
        : run.precision().products();
  }

  private BlockBuilder builder() {
    return new BlockBuilder(run, slicesSequence, shape.hidden());
  }
}
