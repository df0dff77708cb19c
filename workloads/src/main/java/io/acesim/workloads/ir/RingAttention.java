package io.acesim.workloads.ir;

import io.acesim.core.DataType;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import java.util.List;

/**
 * A kernel of ring attention (Liu et al., 2023). Queries stay, while keys and values pass round the
 * ranks that share a sequence. Under a causal mask, rank i of n holds pieces i and 2n - 1 - i of
 * 2n, so that every rank computes half of the scores against another's keys.
 *
 * @param whole attention over the whole sequence
 * @param turn the keys at hand are those of the rank so many places back
 */
public record RingAttention(Part part, Kernel.Attention whole, int ranks, int turn)
    implements Operator {
  public enum Part {
    /** The keys and values of (packed), in a buffer of their own. */
    KEYS,
    /** The result of (packed, keys), with the logarithm of each row's sum of exponentials. */
    ATTEND,
    /** Two results as one, weighed by those sums. */
    MERGE,
    /** The last merge. It names (packed) as a third input, and stands for the ring going back. */
    RESULT,
    /** From (gradient, packed, keys, result), one turn's terms of the gradient of packed. */
    GRADIENT,
    /** The keys' and values' part of (terms), plus (their sum so far) if there is one. */
    KEY_GRADIENT,
    /** The queries' part of (terms), plus (their sum so far) if there is one. */
    QUERY_GRADIENT,
    /** (The queries' gradient, the keys' and values') side by side. */
    PACK
  }

  /** Where a ring's statements go. */
  public interface Steps {
    Tensor add(String action, Operator operator, Tensor like, Tensor... operands);
  }

  public RingAttention(Kernel.Attention whole, int ranks) {
    this(Part.RESULT, whole, ranks, ranks - 1);
  }

  /** Each turn's keys are sent on before they are used, so that attention hides the transfer. */
  public Tensor forward(Steps steps, Tensor packed, Tensor like) {
    Tensor keys = steps.add("keys", as(Part.KEYS, 0), keys(), packed);
    Tensor result = like;
    for (int at = 0; at < ranks; at++) {
      Tensor next = at + 1 < ranks ? steps.add("ring", toNext(), keys, keys) : keys;
      Tensor own = steps.add("forward", as(Part.ATTEND, at), like, packed, keys);
      if (at + 1 == ranks) {
        result = steps.add("result", this, like, result, own, packed);
      } else {
        result = at == 0 ? own : steps.add("merge", as(Part.MERGE, at), like, result, own);
      }
      keys = next;
    }
    return result;
  }

  /** The keys go round again. The sum of their gradient follows a turn behind, and ends at home. */
  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Steps steps =
        (action, operator, like, operands) -> backward.add(step, action, operator, like, operands);
    Tensor packed = step.input(2);
    Tensor keys = steps.add("keys", as(Part.KEYS, 0), keys(), packed);
    Tensor ofQueries = local(whole.queryBytes());
    Tensor ofKeys = keys;
    for (int at = 0; at < ranks; at++) {
      Tensor next = at + 1 < ranks ? steps.add("ring", toNext(), keys, keys) : keys;
      Tensor terms =
          steps.add(
              "gradient", as(Part.GRADIENT, at), packed, gradient, packed, keys, step.result());
      Tensor sum =
          steps.add("key-gradient", as(Part.KEY_GRADIENT, at), keys, soFar(at, terms, ofKeys));
      ofKeys = steps.add("gradient-ring", toNext(), keys, sum);
      ofQueries =
          steps.add(
              "query-gradient",
              as(Part.QUERY_GRADIENT, at),
              ofQueries,
              soFar(at, terms, ofQueries));
      keys = next;
    }
    backward.derive(step, 2, "pack-gradient", as(Part.PACK, turn), ofQueries, ofKeys);
  }

  @Override
  public Work work(Statement step, Origin origin) {
    long written = step.result().localBytes();
    return switch (part) {
      case ATTEND -> Kernels.of(kernel());
      case GRADIENT -> Kernels.of(kernel().backward());
      case KEYS, PACK -> Kernels.streaming(0, written, written);
      case MERGE, RESULT, KEY_GRADIENT, QUERY_GRADIENT ->
          Kernels.streaming(
              (double) step.result().localElements(),
              Math.min(2, step.inputs().size()) * written,
              written);
    };
  }

  private Kernel.Attention kernel() {
    long tokens = whole.queries() / ranks;
    return new Kernel.Attention(
        whole.batch(),
        whole.heads(),
        whole.kvHeads(),
        tokens,
        whole.causal() && turn > 0 ? tokens / 2 : tokens,
        whole.headWidth(),
        whole.valueWidth(),
        whole.causal() && turn == 0,
        whole.latent(),
        whole.pass(),
        whole.type(),
        whole.implementation());
  }

  private static Tensor[] soFar(int turn, Tensor terms, Tensor sum) {
    return turn == 0 ? new Tensor[] {terms} : new Tensor[] {terms, sum};
  }

  private Tensor keys() {
    return local(whole.keyValueBytes());
  }

  /** One rank's share of so many bytes. */
  private Tensor local(double wholeBytes) {
    DataType type = whole.type();
    return new Tensor(
        "", List.of((long) (wholeBytes / ranks / type.bytes())), type, new Layout.Local());
  }

  private ContextExchange toNext() {
    return new ContextExchange(ContextExchange.Form.TO_NEXT, ranks);
  }

  private RingAttention as(Part other, int at) {
    return new RingAttention(other, whole, ranks, at);
  }
}
