package io.acesim.workloads.graph;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a graph's builder knows of its tensors, which planners need and a run does not. Operations
 * are named by ids that are unique in the whole graph.
 */
public record Dataflow(List<Axis> axes, List<Update> updates, Map<String, Transfer> transfers) {
  static final Dataflow UNKNOWN = new Dataflow(List.of(), List.of(), Map.of());

  /** Which dimension of a matrix product is cut. Other operations are cut by rows. */
  public enum Form {
    ROWS,
    COLUMNS,
    /** The contracted one: each piece adds to the whole result. */
    DEPTH
  }

  /** How an operation can be done in pieces, of which each needs only that piece of its inputs. */
  public record Cut(Form form, long mostPieces) {}

  /** An operation, and one that waits for it. */
  public record Edge(String maker, String reader) {}

  /**
   * A dimension that runs through many tensors, such as the tokens.
   *
   * @param cuts for each operation that can be divided along it
   * @param wholeEdges where a piece of the reader needs all of the maker after all
   */
  public record Axis(String name, Map<String, Cut> cuts, Set<Edge> wholeEdges) {
    /** Whether the reader can start on a piece as soon as the maker has finished that piece. */
    public boolean passesPieces(String maker, String reader) {
      Cut cut = cuts.get(maker);
      return cut != null
          && cut.form() != Form.DEPTH
          && cuts.containsKey(reader)
          && !wholeEdges.contains(new Edge(maker, reader));
    }
  }

  /**
   * A pointwise update of replicated weights, in the next iteration, by all-reduced gradients.
   *
   * @param lastReader the last kernel that needs the old weights
   */
  public record Update(String allReduce, String update, String lastReader) {}

  /**
   * Where a collective or a send of a pipelined step comes from.
   *
   * @param name its id without the stage and the chunk
   */
  public record Transfer(StepPhase phase, String name) {}
}
