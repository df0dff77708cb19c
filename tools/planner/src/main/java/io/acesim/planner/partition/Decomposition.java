package io.acesim.planner.partition;

import io.acesim.core.CollectiveKind;
import java.util.ArrayList;
import java.util.List;

/**
 * The collectives that stand in for one.
 *
 * @param inner how many members form each inner group; 1 if the group is not divided
 */
public record Decomposition(Substitution substitution, int inner) {
  static final Decomposition AS_GIVEN = new Decomposition(Substitution.NONE, 1);

  /** What replaces an all-reduce. */
  public enum Substitution {
    NONE,
    SCATTER_AND_GATHER,
    REDUCE_AND_BROADCAST
  }

  /** Which ranks take part in a stage. */
  enum Reach {
    ALL,
    INNER,
    OUTER
  }

  /** One of the collectives. An outer one handles one inner member's share of the buffer. */
  record Stage(CollectiveKind kind, Reach reach) {}

  List<Stage> stages(CollectiveKind kind) {
    List<CollectiveKind> primitives =
        switch (substitution) {
          case NONE -> List.of(kind);
          case SCATTER_AND_GATHER ->
              List.of(CollectiveKind.REDUCE_SCATTER, CollectiveKind.ALL_GATHER);
          case REDUCE_AND_BROADCAST -> List.of(CollectiveKind.REDUCE, CollectiveKind.BROADCAST);
        };
    var stages = new ArrayList<Stage>();
    primitives.forEach(
        primitive -> stages.add(new Stage(primitive, inner > 1 ? Reach.OUTER : Reach.ALL)));
    if (inner > 1 && kind != CollectiveKind.ALL_GATHER) {
      stages.add(0, new Stage(CollectiveKind.REDUCE_SCATTER, Reach.INNER));
    }
    if (inner > 1 && kind != CollectiveKind.REDUCE_SCATTER) {
      stages.add(new Stage(CollectiveKind.ALL_GATHER, Reach.INNER));
    }
    return stages;
  }
}
