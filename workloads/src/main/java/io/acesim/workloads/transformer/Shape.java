package io.acesim.workloads.transformer;

import java.util.List;

/**
 * A transformer's dimensions.
 *
 * @param positions rows of a learned position table; 0 if it has none
 * @param stack the kind of each layer, from the first
 */
record Shape(
    List<Layer> stack,
    int hidden,
    int ffn,
    int vocab,
    int positions,
    Heads heads,
    Mixture mixture,
    Traits traits,
    Window window) {
  /** What sets one layer apart from another. */
  record Layer(boolean experts, boolean windowed) {}

  /**
   * The attention of the layers that have a window.
   *
   * @param size the most keys that a query sees; 0 if no layer has a window
   * @param chunked whether the sequence is cut into chunks of that size, rather than the window
   *     sliding
   */
  record Window(int size, boolean chunked, Heads heads) {
    /** The keys that the queries of a causal sequence of this length see, in all. */
    long scores(long length) {
      long rest = chunked ? length % size : Math.min(length, size);
      long others = length - rest;
      return rest * (rest + 1) / 2 + (chunked ? others * (size + 1) / 2 : others * size);
    }
  }

  /** Which products have a bias. */
  enum Bias {
    NONE,
    QKV,
    ALL
  }

  /** Layer normalisation has a shift as well as a scale. */
  enum Norm {
    LAYER,
    RMS
  }

  /**
   * With one of {@code norms} in a layer, both its halves read it; with four, each also ends in
   * one.
   */
  record Traits(
      boolean gated,
      Bias bias,
      Norm norm,
      int norms,
      boolean rotary,
      boolean qkNorm,
      boolean tied,
      boolean causal,
      boolean dropout) {}

  /**
   * Attention's dimensions.
   *
   * @param queryRank of the queries' low-rank projection; 0 if they have none
   * @param kvRank of the vector that keys and values are made from in latent attention; else 0
   * @param rotaryWidth the part of a latent key that all heads share
   */
  record Heads(
      int count,
      int kvCount,
      int width,
      int valueWidth,
      int queryRank,
      int kvRank,
      int rotaryWidth) {
    boolean latent() {
      return kvRank > 0;
    }
  }

  /**
   * The experts; a dense model has none.
   *
   * @param sharedFfn the width of the experts that every token visits, together
   * @param nodeLimit the most nodes that a token goes to; 0 for any number
   */
  record Mixture(int experts, int perToken, int ffn, int sharedFfn, int nodeLimit) {}

  int layers() {
    return stack.size();
  }

  boolean hasWindowWithin(long length) {
    return window.size() < length && stack.stream().anyMatch(Layer::windowed);
  }

  Heads heads(Layer layer) {
    return layer.windowed() ? window.heads() : heads;
  }

  /** The tokens of a sequence of this length whose keys and values a layer keeps. */
  long cachedTokens(Layer layer, long length) {
    return !traits.causal() ? 0 : layer.windowed() ? Math.min(length, window.size()) : length;
  }

  long normWeights(long width) {
    return traits.norm() == Norm.LAYER ? 2 * width : width;
  }

  long parameters() {
    return parameters(mixture.experts());
  }

  long activeParameters() {
    return parameters(mixture.perToken());
  }

  /** The weights that multiply one token in all the layers. */
  double weightsPerToken() {
    return stack.stream().mapToDouble(layer -> (double) matrices(layer, mixture.perToken())).sum();
  }

  private long parameters(long experts) {
    long tables = ((traits.tied() ? 1L : 2L) * vocab + positions) * hidden;
    return tables
        + normWeights(hidden)
        + stack.stream()
            .mapToLong(layer -> matrices(layer, experts) + vectors(layer, experts))
            .sum();
  }

  /** The weights of a layer's norms, and its biases. */
  private long vectors(Layer layer, long experts) {
    Heads own = heads(layer);
    return traits.norms() * normWeights(hidden)
        + (traits.qkNorm() ? 2 * normWeights(own.width()) : 0)
        + normWeights((long) own.queryRank() + own.kvRank())
        + attentionBiases(own)
        + (layer.experts()
            ? experts * ffnBiases(mixture.ffn()) + ffnBiases(mixture.sharedFfn())
            : ffnBiases(ffn));
  }

  private long matrices(Layer layer, long experts) {
    long perWidth = (traits.gated() ? 3L : 2L) * hidden;
    long sparse =
        perWidth * (experts * mixture.ffn() + mixture.sharedFfn())
            + (long) hidden * mixture.experts();
    return attentionMatrices(heads(layer)) + (layer.experts() ? sparse : perWidth * ffn);
  }

  private long attentionMatrices(Heads heads) {
    long queries = (long) heads.count() * heads.width();
    long output = (long) heads.count() * heads.valueWidth() * hidden;
    if (!heads.latent()) {
      return hidden * (queries + (long) heads.kvCount() * (heads.width() + heads.valueWidth()))
          + output;
    }
    long ofQueries =
        heads.queryRank() == 0 ? hidden * queries : heads.queryRank() * (hidden + queries);
    long perHead = (long) heads.width() - heads.rotaryWidth() + heads.valueWidth();
    return ofQueries
        + hidden * ((long) heads.kvRank() + heads.rotaryWidth())
        + heads.kvRank() * perHead * heads.count()
        + output;
  }

  private long attentionBiases(Heads heads) {
    long qkv =
        (long) heads.count() * heads.width()
            + (long) heads.kvCount() * (heads.width() + heads.valueWidth());
    return (traits.bias() == Bias.NONE || heads.latent() ? 0 : qkv)
        + (traits.bias() == Bias.ALL ? hidden : 0);
  }

  private long ffnBiases(long width) {
    return traits.bias() == Bias.ALL && width > 0 ? (traits.gated() ? 2 : 1) * width + hidden : 0;
  }
}
