package io.acesim.planner.tag.network;

import org.ejml.data.DMatrixRMaj;

/**
 * A graph, and some choices to be scored at one of its nodes. Matrices have a row for each node,
 * edge or choice.
 *
 * @param focus the node that the choice is about
 * @param pools for each choice, the weight of every node in it
 */
@SuppressWarnings("ArrayRecordComponent") // Its arrays are only read, and never compared.
public record Query(
    DMatrixRMaj nodes,
    int[] sources,
    int[] targets,
    DMatrixRMaj edges,
    int focus,
    DMatrixRMaj choices,
    DMatrixRMaj pools) {}
