package io.acesim.workloads.model;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;

/**
 * The base Transformer of Vaswani et al. (NeurIPS 2017): an encoder and a decoder. Attention keeps
 * its scores in memory, and the two embeddings and the classifier have weights of their own.
 */
public final class TransformerBase extends DataParallelModel {
  private static final String PAPER = "Vaswani et al., arXiv 1706.03762, unconfirmed";
  private static final int HEAD_WIDTH = 64;
  private static final int WIDENING = 4;

  private static final Key<Integer> BATCH =
      Key.count("batch", 32, 1 << 20, "sentence pairs on each rank in one iteration", "assumed");
  private static final Key<Integer> LAYERS =
      Key.count("layers", 6, 256, "layers in the encoder, and in the decoder", PAPER);
  private static final Key<Integer> HEADS =
      Key.count("heads", 8, 256, "attention heads, each 64 wide; 16 gives the big model", PAPER);
  private static final Key<Integer> VOCABULARY =
      Key.count("vocabulary", 37_000, 1 << 22, "word pieces in each language", PAPER);
  private static final Key<Integer> SEQ =
      Key.count(
          "seq",
          32,
          1 << 12,
          "tokens that each source and target sentence is padded to",
          "assumed: about the mean sentence of WMT 2014");

  public TransformerBase() {
    super(
        "transformer-base",
        "the original Transformer, with 6 + 6 layers",
        BATCH,
        Optimiser.ADAM,
        List.of(LAYERS, HEADS, VOCABULARY, SEQ));
  }

  @Override
  TensorProgram forward(LayerBuilder net, Field workload) {
    long width = (long) HEADS.in(workload) * HEAD_WIDTH;
    Tensor encoded =
        net.layer("encoder.embedding")
            .embedTokens(SEQ.in(workload), VOCABULARY.in(workload), width);
    for (int layer = 1; layer <= LAYERS.in(workload); layer++) {
      String name = "encoder" + layer;
      encoded = feedForward(net, attention(net.layer(name + ".attention"), encoded, encoded), name);
    }
    Tensor decoded =
        net.layer("decoder.embedding")
            .embedTokens(SEQ.in(workload), VOCABULARY.in(workload), width);
    for (int layer = 1; layer <= LAYERS.in(workload); layer++) {
      String name = "decoder" + layer;
      decoded = attention(net.layer(name + ".attention"), decoded, decoded);
      decoded =
          feedForward(net, attention(net.layer(name + ".cross-attention"), decoded, encoded), name);
    }
    return net.loss(net.layer("classifier").project(decoded, VOCABULARY.in(workload)));
  }

  private static Tensor attention(LayerBuilder net, Tensor input, Tensor memory) {
    long width = input.localWidth();
    Tensor context =
        net.attendByHeads(
            net.dense(input, width),
            net.dense(memory, width),
            net.dense(memory, width),
            width / HEAD_WIDTH);
    return net.layerNorm(net.add(net.dense(context, width), input));
  }

  private static Tensor feedForward(LayerBuilder net, Tensor input, String layer) {
    Tensor wide =
        net.relu(net.layer(layer + ".feed-forward").dense(input, WIDENING * input.localWidth()));
    return net.layerNorm(net.add(net.dense(wide, input.localWidth()), input));
  }
}
