package io.acesim.workloads.format;

import io.acesim.core.input.Field;
import io.acesim.core.key.Key;
import io.acesim.workloads.graph.Graph;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A kind of workload file. Implementations hold no state; see {@link WorkloadFile#once}. */
public interface WorkloadFormat {
  /**
   * What a file holds.
   *
   * @param counts figures in the format's own terms, such as its nodes, under snake_case names
   */
  record Survey(Graph graph, Map<String, Object> counts) {}

  /** One lower-case word, as {@code inspect} reports it. */
  String name();

  /** What such a file is, as a phrase that starts with an article. */
  String description();

  /** Whether the content is meant to be of this kind, even if it is damaged. Reads the head. */
  boolean recognises(WorkloadFile file);

  /** The keys that may stand beside {@code file}. */
  List<Key<?>> keys();

  /** The ranks that the file is for, if it says. */
  default OptionalInt ranks(WorkloadFile file, Field workload) {
    return OptionalInt.empty();
  }

  /** Reads the file for a fabric with these dimensions, innermost first. */
  Graph read(WorkloadFile file, Field workload, List<Integer> dimensionSizes);

  /** Reads it to describe it: what only a run needs may be missing, and is then noted. */
  default Survey survey(WorkloadFile file, Field workload, List<Integer> dimensionSizes) {
    return new Survey(read(file, workload, dimensionSizes), Map.of());
  }
}
