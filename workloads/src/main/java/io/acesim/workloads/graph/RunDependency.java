package io.acesim.workloads.graph;

/**
 * A dependency that reaches into other loops, as a pipeline's schedule must. Runs are counted from
 * 0 through one iteration of the graph. Run i waits until the other operation has finished i +
 * {@code ahead} runs, or all of them if it has fewer.
 *
 * @param id names exactly one operation, anywhere in the graph
 * @param every with {@code first}: only the first so many of every so many runs wait
 * @param skip of those, the first so many do not
 */
public record RunDependency(String id, long ahead, long every, long first, long skip) {
  public RunDependency(String id, long ahead) {
    this(id, ahead, 1, 1, 0);
  }

  /** How many of the other operation's {@code runs} must be finished before {@code run} starts. */
  public long awaited(long run, long runs) {
    return run % every >= skip && run % every < first
        ? Math.max(0, Math.min(runs, run + ahead))
        : 0;
  }
}
