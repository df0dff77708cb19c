package io.acesim.workloads.pipeline;

import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.passes.Segment;
import java.util.ArrayList;
import java.util.List;

/**
 * Places a model on stages, and orders their passes.
 *
 * @param overlaps whether a stage is always ready to receive. Otherwise it stops to send and
 *     receive, as Megatron-LM does: after each pass, or with several chunks after each round.
 */
public record Pipelining(PipelineSchedule schedule, boolean overlaps) {
  /** {@code model} is an embedding, layers and a head. */
  public PipelinedModel apply(List<Segment> model, Mesh mesh, int microBatches) {
    return new PipelinedModel(
        this,
        chunks(model.stream().map(schedule::prepared).toList(), mesh.pp() * schedule.chunks()),
        mesh,
        microBatches);
  }

  /**
   * The segments of each chunk. Where layers do not divide evenly, the chunks at the two ends get
   * fewer, since they also have the embedding and the logits.
   */
  public static List<List<Segment>> chunks(List<Segment> model, int count) {
    int layers = model.stream().filter(Segment::isLayer).mapToInt(Segment::count).sum();
    int larger = layers % count;
    int firstLarger = (count - larger) / 2;
    var chunks = new ArrayList<List<Segment>>();
    for (int chunk = 0, first = 0; chunk < count; chunk++) {
      int end =
          first + layers / count + (chunk >= firstLarger && chunk < firstLarger + larger ? 1 : 0);
      var own = new ArrayList<Segment>();
      int before = 0;
      for (Segment segment : model) {
        int runs =
            switch (segment.kind()) {
              case EMBEDDING -> chunk == 0 ? 1 : 0;
              case LAYER -> Math.min(end, before + segment.count()) - Math.max(first, before);
              case HEAD -> chunk == count - 1 ? 1 : 0;
            };
        before += segment.isLayer() ? segment.count() : 0;
        if (runs > 0) {
          own.add(segment.times(runs));
        }
      }
      chunks.add(own);
      first = end;
    }
    return chunks;
  }
}
