package io.acesim.workloads.transformer;

import io.acesim.workloads.graph.ModelFacts;
import io.acesim.workloads.ir.Mesh;
import io.acesim.workloads.passes.DataParallel;
import io.acesim.workloads.passes.Precision;
import io.acesim.workloads.passes.Segment;
import io.acesim.workloads.passes.StageWeights;
import io.acesim.workloads.pipeline.Pipelining;
import java.util.List;

/**
 * A transformer's step before it is lowered: enough to know its memory and to estimate its time.
 *
 * @param repeats how often it runs in the job, as a generation's decode step does
 * @param chunks the segments of each chunk of the model
 * @param sendBytes what a rank sends to the next stage for one micro-batch
 * @param hostPs what the host takes between steps
 * @param weights of each stage
 * @param memory of each stage
 */
public record StepOutline(
    int repeats,
    Mesh mesh,
    int microBatches,
    Precision precision,
    Pipelining pipeline,
    DataParallel replicas,
    List<List<Segment>> chunks,
    long sendBytes,
    long hostPs,
    List<StageWeights> weights,
    List<ModelFacts.Memory> memory) {}
