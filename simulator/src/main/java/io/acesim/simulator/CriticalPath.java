package io.acesim.simulator;

import io.acesim.core.Bound;
import io.acesim.core.input.Documents;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the step's time is spent on, along the ranks that the others wait for. The parts and {@code
 * waiting} sum to the step's time, in seconds.
 *
 * @param rank the one that waits least for the others
 * @param parts what most deserves to be doubled comes first
 * @param waiting what is left of its waits for other ranks, such as a pipeline's bubbles
 */
public record CriticalPath(SimulatedRank rank, List<Cause> parts, double waiting) {
  /** Time that one kind of resource bounds. {@code words} name the very part or link. */
  public record Cause(Bound bound, String words, double seconds) {}

  /** What limits the step; empty if it takes no time. */
  public Optional<Bound> limit() {
    return parts.stream().findFirst().map(Cause::bound);
  }

  Map<String, Object> toData() {
    var seconds = new LinkedHashMap<Bound, Double>();
    parts.forEach(part -> seconds.put(part.bound(), part.seconds()));
    Map<String, Object> data = Documents.map("rank", rank.rank());
    limit().ifPresent(bound -> data.put("limit", bound.key()));
    data.put("bounds_s", ResultData.byBound(seconds));
    data.put("waiting_s", waiting);
    return data;
  }
}
