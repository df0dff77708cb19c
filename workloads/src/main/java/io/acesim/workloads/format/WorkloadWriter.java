package io.acesim.workloads.format;

import io.acesim.core.output.Content;
import io.acesim.workloads.graph.Graph;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes graphs in one format. Implementations hold no state. */
public interface WorkloadWriter {
  /**
   * Files that are yet to be written, so that the caller can first see what they would replace.
   *
   * @param files in order; the first is the one to name in a scenario
   * @param notes what the format cannot express
   */
  record Output(Map<Path, Content> files, List<String> notes) {}

  /** One lower-case word, as {@code convert --to} takes it. */
  String name();

  /** The endings of a file's name that choose this format, each with its dot. */
  List<String> extensions();

  /** What to write for a checked graph on so many ranks, when the user asks for {@code path}. */
  Output plan(Graph graph, int ranks, Path path);
}
