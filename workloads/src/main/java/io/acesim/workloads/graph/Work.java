package io.acesim.workloads.graph;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.QueueOrder;
import io.acesim.core.Skew;
import io.acesim.core.TokenRouting;
import io.acesim.core.compute.Kernel;
import java.util.List;
import java.util.Optional;

/** What an operation does. */
public sealed interface Work {
  /**
   * A kernel. A rank runs the kernels of one stream one at a time.
   *
   * @param maxUnits the most compute units it may occupy
   * @param traced present if its duration was recorded on one chip, and is scaled for another
   */
  record Compute(Kernel kernel, String stream, int maxUnits, Optional<TracedKernel> traced)
      implements Work {
    public static final String DEFAULT_STREAM = "0";
    public static final int ALL_UNITS = Integer.MAX_VALUE;

    public Compute(Kernel kernel, String stream, int maxUnits) {
      this(kernel, stream, maxUnits, Optional.empty());
    }
  }

  /**
   * A collective in each group of the operation's scope.
   *
   * @param bytes one rank's whole buffer: an all-gather's output, a reduce-scatter's input
   * @param root the root's place in its group, counted from 0; 0 for a kind without a root
   * @param order overrides the scenario's order for this collective
   * @param skew makes an all-to-all uneven, and {@code bytes} the mean rank's buffer
   * @param via the endpoint kind or library that runs it, in place of the chip's own
   * @param traced limits a library to the algorithm that a trace shows
   * @param routing given if an all-to-all takes tokens to their experts, or back
   */
  record Collective(
      CollectiveKind kind,
      long bytes,
      DataType type,
      int root,
      Optional<QueueOrder> order,
      Optional<Skew> skew,
      Optional<String> via,
      Optional<TracedAlgorithm> traced,
      Optional<TokenRouting> routing)
      implements Work {
    public Collective(
        CollectiveKind kind,
        long bytes,
        DataType type,
        int root,
        Optional<QueueOrder> order,
        Optional<Skew> skew) {
      this(
          kind,
          bytes,
          type,
          root,
          order,
          skew,
          Optional.empty(),
          Optional.empty(),
          Optional.empty());
    }

    /** One that is even. */
    public Collective(
        CollectiveKind kind, long bytes, DataType type, int root, Optional<QueueOrder> order) {
      this(kind, bytes, type, root, order, Optional.empty());
    }

    /** One of the stages that it is split into, which is queued and run as it is. */
    public Collective stage(CollectiveKind other, long otherBytes) {
      return new Collective(
          other,
          otherBytes,
          type,
          0,
          order,
          Optional.empty(),
          via,
          Optional.empty(),
          Optional.empty());
    }

    public Collective tracedAs(Optional<TracedAlgorithm> algorithm) {
      return new Collective(kind, bytes, type, root, order, skew, via, algorithm, routing);
    }

    public Collective routed(Optional<TokenRouting> tokens) {
      return new Collective(kind, bytes, type, root, order, skew, via, traced, tokens);
    }

    @Override
    public Collective via(Optional<String> endpoint) {
      return new Collective(kind, bytes, type, root, order, skew, endpoint, traced, routing);
    }
  }

  /**
   * A transfer that starts when both ranks have reached it. Its scope lists those two ranks, or is
   * {@link Scope.Pairs} of which they are the first.
   */
  record Send(long bytes, int from, int to, Optional<String> via) implements Work {
    public Send(long bytes, int from, int to) {
      this(bytes, from, to, Optional.empty());
    }

    @Override
    public Send via(Optional<String> endpoint) {
      return new Send(bytes, from, to, endpoint);
    }
  }

  /** A wait that occupies nothing, such as a gap on the host. */
  record Delay(long durationPs, Cause cause) implements Work {
    /** What the time is spent on. */
    public enum Cause {
      OTHER,
      /** The host's own work between launches. */
      HOST,
      /** Communication known only by its length, which is exposed while nothing computes. */
      COMMUNICATION
    }

    public Delay(long durationPs) {
      this(durationPs, Cause.OTHER);
    }
  }

  /** The endpoint kind or library that it names, if it is a collective or a send. */
  default Optional<String> via() {
    return Optional.empty();
  }

  /** A copy that this endpoint runs, if it is a collective or a send. */
  default Work via(Optional<String> endpoint) {
    return this;
  }

  /** Whether it is communication known only by its length. */
  default boolean isTimedCommunication() {
    return this instanceof Delay delay && delay.cause() == Delay.Cause.COMMUNICATION;
  }

  /**
   * A body run {@code count} times without being unrolled. Iterations overlap as far as their
   * dependencies allow, but each operation waits for its own previous iteration. Its scope takes in
   * every rank that runs any of its body.
   */
  record Loop(long count, List<Op> body) implements Work {
    public Loop {
      body = List.copyOf(body);
    }
  }
}
