package io.acesim.workloads.ir;

import io.acesim.core.CollectiveKind;
import io.acesim.core.QueueOrder;
import io.acesim.core.Skew;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Work;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A transfer among the {@code ranks} that share a sequence. */
public record ContextExchange(Form form, int ranks) implements Operator {
  public enum Form {
    /** Each rank's whole tensor goes to the next rank of a ring. */
    TO_NEXT,
    /** From every head of a rank's own tokens to every token of its own heads. */
    TO_HEADS,
    TO_TOKENS
  }

  @Override
  public Work work(Statement step, Origin origin) {
    Tensor sent = step.input(0);
    boolean ring = form == Form.TO_NEXT;
    // Of an even all-to-all between two, half of each buffer stays.
    return new Work.Collective(
        CollectiveKind.ALL_TO_ALL,
        sent.localBytes() * (ring && ranks == 2 ? 2 : 1),
        sent.type(),
        0,
        Optional.of(QueueOrder.FIFO),
        ring && ranks > 2 ? Optional.of(toNext()) : Optional.empty());
  }

  @Override
  public void differentiate(Statement step, Tensor gradient, Gradients backward) {
    Form inverse =
        switch (form) {
          case TO_HEADS -> Form.TO_TOKENS;
          case TO_TOKENS -> Form.TO_HEADS;
          case TO_NEXT -> throw new IllegalArgumentException("a ring is differentiated as a whole");
        };
    backward.derive(step, 0, "gradient-all-to-all", new ContextExchange(inverse, ranks), gradient);
  }

  @Override
  public boolean communicates() {
    return true;
  }

  @Override
  public MeshAxis axis() {
    return MeshAxis.CONTEXT;
  }

  private Skew toNext() {
    List<Double> pairs =
        IntStream.range(0, ranks * ranks)
            .mapToObj(pair -> (pair / ranks + 1) % ranks == pair % ranks ? 1.0 : 0.0)
            .toList();
    return new Skew(Skew.Form.MATRIX, pairs);
  }
}
