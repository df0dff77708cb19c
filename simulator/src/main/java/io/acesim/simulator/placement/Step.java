package io.acesim.simulator.placement;

import io.acesim.core.Division;
import io.acesim.workloads.graph.Launch;
import io.acesim.workloads.graph.RunDependency;
import io.acesim.workloads.graph.Work;
import java.util.List;

/**
 * An operation as the runner sees it: something a rank does again and again, one instance at a
 * time. Loop iterations and chunks are both instances, so nothing is unrolled.
 *
 * @param work a kernel, a collective or a delay; a send is a broadcast in a group of two
 * @param kind what results call it, if it communicates
 * @param scope its place in {@link Steps#scopes}
 * @param instances in one iteration of the whole graph
 */
public record Step(
    int index,
    String name,
    Work work,
    String kind,
    int scope,
    int priority,
    int chunks,
    Launch launch,
    long lagPs,
    long instances,
    List<Need> needs) {
  /** How far another step must have come. */
  public sealed interface Need {
    int step();

    /** The instances of the other step that must be finished before {@code instance} starts. */
    long before(long instance);

    /** No less than that for any instance from {@code first} to {@code last} of one iteration. */
    long mostBefore(long first, long last);

    /**
     * The last instance, from {@code first} on, up to which {@code stride} more instances always
     * need {@code theirStride} more of the other step's. It is negative if they do not.
     */
    long repeatsUntil(long first, long stride, long theirStride);

    /** The runs after which it takes the same form again. */
    default long period() {
      return 1;
    }
  }

  /** A need that reaches into other loops. */
  public record RunNeed(int step, Counts mine, Counts theirs, RunDependency on) implements Need {
    record Counts(long instances, int chunks) {}

    @Override
    public long before(long instance) {
      if (instance < mine.instances() && mine.chunks() == 1 && theirs.chunks() == 1) {
        return on.awaited(instance, theirs.instances());
      }
      long run = instance % mine.instances() / mine.chunks();
      long awaited = on.awaited(run, theirs.instances() / theirs.chunks());
      return instance / mine.instances() * theirs.instances() + awaited * theirs.chunks();
    }

    @Override
    public long mostBefore(long first, long last) {
      long from = first / mine.chunks();
      long to = last / mine.chunks();
      return !waits(from) && to < nextChange(from)
          ? 0
          : Math.min(theirs.instances() / theirs.chunks(), to + on.ahead()) * theirs.chunks();
    }

    @Override
    public long repeatsUntil(long first, long stride, long theirStride) {
      long runs = stride / mine.chunks();
      if (stride % mine.chunks() != 0 || theirStride != runs * theirs.chunks()) {
        return -1;
      }
      long end = theirs.instances() / theirs.chunks() - on.ahead() + 1;
      return (runs % on.every() == 0 ? end : Math.min(end, nextChange(first / mine.chunks())))
              * mine.chunks()
          - 1;
    }

    @Override
    public long period() {
      return on.every() < mine.instances() / mine.chunks() ? on.every() : 1;
    }

    private boolean waits(long run) {
      return run % on.every() >= on.skip() && run % on.every() < on.first();
    }

    /** Up to this later run, all wait or none does. */
    private long nextChange(long run) {
      long place = run % on.every();
      if (on.skip() == 0 && on.first() >= on.every()) {
        return Long.MAX_VALUE;
      }
      return run
          - place
          + (place < on.skip()
              ? on.skip()
              : place < on.first() ? Math.min(on.first(), on.every()) : on.every() + on.skip());
    }
  }

  /**
   * A need within one loop. Instances are counted in rounds of their common loop.
   *
   * @param mine this step's instances in a round
   * @param theirs the other step's instances in a round
   * @param lead the rounds it must have completed, beyond this step's own
   * @param eachChunk whether it must also be as far through the current round
   */
  record RoundNeed(int step, long mine, long theirs, int lead, boolean eachChunk) implements Need {
    @Override
    public long before(long instance) {
      long rounds = ((mine == 1 ? instance : instance / mine) + lead) * theirs;
      return eachChunk ? rounds + Division.ceil((instance % mine + 1) * theirs, mine) : rounds;
    }

    @Override
    public long mostBefore(long first, long last) {
      return before(last);
    }

    @Override
    public long repeatsUntil(long first, long stride, long theirStride) {
      return stride % mine == 0 && stride / mine * theirs == theirStride ? Long.MAX_VALUE : -1;
    }
  }

  /** The part of a launch's cost that each instance bears. */
  public double launchShare() {
    return switch (launch) {
      case EACH -> 1;
      case ONCE, RING -> 1.0 / chunks;
      case NONE -> 0;
    };
  }

  /** How many instances together go once round a ring. */
  public int ringParts() {
    return launch == Launch.RING ? chunks : 1;
  }

  /** One instance's part of {@code bytes}; the parts differ by a byte at most, and sum to it. */
  public long pieceOf(long bytes, long instance) {
    return bytes / chunks + (instance % chunks < bytes % chunks ? 1 : 0);
  }
}
