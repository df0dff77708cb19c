package io.acesim.simulator.machine;

import io.acesim.aceengine.algorithm.Algorithm;
import io.acesim.aceengine.endpoint.ChunkPipeline;
import io.acesim.aceengine.library.TuningOverrides;
import io.acesim.core.QueueOrder;
import java.util.Optional;

/**
 * How collectives are carried out.
 *
 * @param chunkBytes the most that one chunk holds; chunks pipeline independently
 * @param messageBytes the most of a slice that the cycle fidelity moves and reduces in one go
 * @param overlap whether communication may run beside computation
 * @param overrides what is forced on the machine's library, if it has one
 * @param splitting replaces a group's one queue of chunks, where it is given
 */
public record CollectivePolicy(
    Algorithm algorithm,
    QueueOrder order,
    long chunkBytes,
    long messageBytes,
    boolean overlap,
    TuningOverrides overrides,
    Optional<Splitting> splitting,
    boolean withPlugins,
    ChunkPipeline.Cache pipelines) {}
