package io.acesim.workloads.passes;

import io.acesim.core.Division;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.ir.MeshAxis;
import java.util.List;

/** The weights on each rank of one pipeline stage, before ZeRO divides any. */
public record StageWeights(List<Segment> segments, Mesh mesh) {
  /** Of the embedding's table, if the logits on this same stage use it too. */
  long sharedElements() {
    return holdsEmbedding() ? tiedElements() : 0;
  }

  boolean holdsEmbedding() {
    return segments.stream().anyMatch(segment -> segment.kind() == Segment.Kind.EMBEDDING);
  }

  long tiedElements() {
    return segments.stream().mapToLong(Segment::tiedElements).sum();
  }

  /** In experts, or outside them. */
  public long elements(boolean expert) {
    return segments.stream().mapToLong(each -> each.count() * each.block().elements(expert)).sum()
        - (expert ? 0 : sharedElements());
  }

  /** What one rank has of them all, whether or not they are divided among the replicas. */
  public long share(boolean divided) {
    return Division.ceil(elements(false), divided ? mesh.size(MeshAxis.DATA) : 1)
        + Division.ceil(elements(true), divided ? mesh.size(MeshAxis.EXPERT_DATA) : 1);
  }
}
