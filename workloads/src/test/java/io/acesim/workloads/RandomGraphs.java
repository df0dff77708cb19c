package io.acesim.workloads;

import io.acesim.core.CollectiveKind;
import io.acesim.core.DataType;
import io.acesim.core.QueueOrder;
import io.acesim.core.compute.Kernel;
import io.acesim.core.input.Origin;
import io.acesim.workloads.graph.Dependency;
import io.acesim.workloads.graph.Graph;
import io.acesim.workloads.graph.Op;
import io.acesim.workloads.graph.Scope;
import io.acesim.workloads.graph.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Valid graphs that use every component of every record, with names that YAML might misread. */
final class RandomGraphs {
  static final int RANKS = 12;
  private static final List<String> NAMES =
      List.of("a", "", "0x", "1.", "- ", "a: b", "#", "é\"'", "*", "[", "two\nlines", " ");

  private final SplittableRandom random;

  RandomGraphs(long seed) {
    random = new SplittableRandom(seed);
  }

  Graph graph() {
    boolean steady = random.nextBoolean();
    return new Graph(ops(steady, 2), steady, steady ? List.of(name(0), "true") : List.of());
  }

  Graph withoutLoops() {
    boolean steady = random.nextBoolean();
    return new Graph(ops(steady, 0), steady, List.of());
  }

  private List<Op> ops(boolean iterates, int depth) {
    var ops = new ArrayList<Op>();
    for (int left = upTo(6); left > 0; left--) {
      var after = new ArrayList<Dependency>();
      for (Op earlier : ops) {
        Dependency.Kind kind = oneOf(Dependency.Kind.values());
        if (random.nextBoolean() && (iterates || kind != Dependency.Kind.PREVIOUS_ITERATION)) {
          after.add(new Dependency(earlier.id(), kind));
        }
      }
      Work work = work(depth).via(Optional.of("ace").filter(unused -> random.nextBoolean()));
      int chunks = work instanceof Work.Loop || work instanceof Work.Delay ? 1 : upTo(3);
      Origin origin = Origin.named("random");
      ops.add(new Op(name(left), work, scope(work), after, upTo(3) - 2, chunks, amount(), origin));
    }
    return ops;
  }

  private Work work(int depth) {
    CollectiveKind kind = oneOf(CollectiveKind.values());
    return switch (random.nextInt(depth > 0 ? 0 : 1, 7)) {
      case 0 -> new Work.Loop(upTo(1000), ops(true, depth - 1));
      case 1 -> new Work.Delay(amount());
      case 2 -> new Work.Send(amount(), 5 + upTo(6), upTo(6) - 1);
      case 3 ->
          new Work.Collective(
              kind,
              amount(),
              oneOf(DataType.values()),
              kind.rooted() ? random.nextInt(2) : 0,
              Optional.of(oneOf(QueueOrder.values())).filter(order -> random.nextBoolean()));
      default ->
          new Work.Compute(
              kernel(),
              random.nextBoolean() ? Work.Compute.DEFAULT_STREAM : name(1),
              random.nextBoolean() ? Work.Compute.ALL_UNITS : upTo(100));
    };
  }

  private Kernel kernel() {
    DataType type = oneOf(DataType.values());
    return switch (random.nextInt(4)) {
      case 0 -> new Kernel.Gemm(upTo(9999), upTo(9999), upTo(9999), upTo(2), type);
      case 1 -> new Kernel.Timed(amount(), random.nextDouble(), random.nextDouble() / 1e6);
      case 2 ->
          new Kernel.Streaming(
              random.nextDouble(1e20),
              oneOf(Kernel.Pipe.values()),
              amount(),
              amount(),
              random.nextInt(2) * random.nextDouble());
      default ->
          new Kernel.Conv(
              upTo(64),
              7 + upTo(99),
              7 + upTo(99),
              upTo(99),
              upTo(99),
              upTo(7),
              upTo(7),
              upTo(2),
              random.nextInt(2),
              oneOf(Kernel.ConvPass.values()),
              type);
    };
  }

  private Scope scope(Work work) {
    if (work instanceof Work.Send send) {
      return new Scope.Listed(List.of(send.from(), send.to()));
    }
    return switch (work instanceof Work.Loop ? 0 : random.nextInt(3)) {
      case 0 -> new Scope.All();
      case 1 -> new Scope.Listed(List.of(0, upTo(RANKS - 1)));
      default -> new Scope.Strided(1 + upTo(2), upTo(2));
    };
  }

  private String name(int distinction) {
    return NAMES.get(random.nextInt(NAMES.size())) + distinction;
  }

  private long amount() {
    return random.nextLong(1L << random.nextInt(59));
  }

  private int upTo(int most) {
    return random.nextInt(1, most + 1);
  }

  private <T> T oneOf(T[] values) {
    return values[random.nextInt(values.length)];
  }
}
