package io.acesim.workloads.model;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.core.key.Types;
import io.acesim.workloads.ir.Optimiser;
import io.acesim.workloads.ir.Tensor;
import io.acesim.workloads.spmd.TensorProgram;
import java.util.List;

/**
 * GNMT (Wu et al., 2016). As in MLPerf's version, the first decoder layer does not read the
 * attention's context, so attention runs once over all positions and not inside the recurrence.
 */
public final class Gnmt extends DataParallelModel {
  private static final String PAPER = "Wu et al., arXiv 1609.08144, unconfirmed";
  private static final Key<Integer> BATCH = CommonKeys.batch(128);
  private static final Key<Integer> LAYERS =
      new Key<>(
          "layers",
          "8",
          "LSTM layers in the encoder, and in the decoder",
          PAPER,
          Types.integer(2, 256));
  private static final Key<Integer> HIDDEN =
      Key.count("hidden", 1024, 1 << 16, "width of each LSTM layer and embedding", PAPER);
  private static final Key<Integer> VOCABULARY =
      Key.count("vocabulary", 32_000, 1 << 22, "word pieces in each language", PAPER);
  private static final Key<Integer> SEQ =
      Key.count(
          "seq",
          50,
          1 << 12,
          "tokens that each source and target sentence is padded to",
          "the longest training sentence in NVIDIA's GNMT v2, unconfirmed");

  /** Residual connections start at the third layer of each stack. */
  private static final int FIRST_RESIDUAL_LAYER = 3;

  public Gnmt() {
    super(
        "gnmt",
        "GNMT translation with 8 + 8 LSTM layers",
        BATCH,
        Optimiser.ADAM,
        List.of(LAYERS, HIDDEN, VOCABULARY, SEQ));
  }

  @Override
  TensorProgram forward(LayerBuilder net, Field workload) {
    int layers = LAYERS.in(workload);
    int hidden = HIDDEN.in(workload);
    int vocabulary = VOCABULARY.in(workload);
    int seq = SEQ.in(workload);

    Tensor source = net.layer("encoder.embedding").embedTokens(seq, vocabulary, hidden);
    Tensor rightwards = net.layer("encoder.lstm1").lstm(source, hidden);
    Tensor leftwards = net.layer("encoder.lstm1-reversed").lstm(source, hidden);
    Tensor encoded = net.concatenate(rightwards, leftwards);
    for (int layer = 2; layer <= layers; layer++) {
      Tensor output = net.layer("encoder.lstm" + layer).lstm(encoded, hidden);
      encoded = layer < FIRST_RESIDUAL_LAYER ? output : net.add(output, encoded);
    }

    Tensor target = net.layer("decoder.embedding").embedTokens(seq, vocabulary, hidden);
    Tensor decoded = net.layer("decoder.lstm1").lstm(target, hidden);
    Tensor queries = net.layer("attention").project(decoded, hidden);
    Tensor context = net.attend(queries, net.project(encoded, hidden), encoded);
    for (int layer = 2; layer <= layers; layer++) {
      Tensor input = net.layer("decoder.lstm" + layer).concatenate(decoded, context);
      Tensor output = net.lstm(input, hidden);
      decoded = layer < FIRST_RESIDUAL_LAYER ? output : net.add(output, decoded);
    }

    return net.loss(net.layer("classifier").dense(decoded, vocabulary));
  }
}
