package io.acesim.workloads.transformer;

import io.acesim.workloads.passes.Backward;
import io.acesim.workloads.passes.Chunking;
import io.acesim.workloads.passes.ContextParallel;
import io.acesim.workloads.passes.DataParallel;
import io.acesim.workloads.passes.HostTime;
import io.acesim.workloads.passes.Recomputation;
import io.acesim.workloads.passes.Unfusing;
import io.acesim.workloads.pipeline.Pipelining;

/**
 * The passes that make one step out of a transformer's forward programs, in the order in which they
 * run. They change where and when things happen, but not what is computed, so planners search here.
 *
 * @param slicesSequence whether tensor-parallel ranks divide the tokens between products
 */
public record Passes(
    boolean slicesSequence,
    ContextParallel context,
    Backward backward,
    Recomputation recompute,
    Unfusing unfusing,
    Chunking chunking,
    Pipelining pipeline,
    DataParallel dataParallel,
    HostTime host) {
  public Passes slicingSequence() {
    return new Passes(
        true, context, backward, recompute, unfusing, chunking, pipeline, dataParallel, host);
  }

  public Passes with(Backward other) {
    return new Passes(
        slicesSequence,
        context,
        other,
        recompute,
        unfusing,
        chunking,
        pipeline,
        dataParallel,
        host);
  }

  public Passes with(Recomputation other) {
    return new Passes(
        slicesSequence, context, backward, other, unfusing, chunking, pipeline, dataParallel, host);
  }

  public Passes with(Pipelining other) {
    return new Passes(
        slicesSequence,
        context,
        backward,
        recompute,
        unfusing,
        chunking,
        other,
        dataParallel,
        host);
  }

  public Passes with(DataParallel other) {
    return new Passes(
        slicesSequence, context, backward, recompute, unfusing, chunking, pipeline, other, host);
  }

  Passes with(HostTime other) {
    return new Passes(
        slicesSequence,
        context,
        backward,
        recompute,
        unfusing,
        chunking,
        pipeline,
        dataParallel,
        other);
  }

  /** The same with so many micro-batches going through one chunk of the model before the next. */
  public Passes inGroupsOf(int microBatches) {
    return with(new Pipelining(pipeline.schedule().inGroupsOf(microBatches), pipeline.overlaps()));
  }
}
