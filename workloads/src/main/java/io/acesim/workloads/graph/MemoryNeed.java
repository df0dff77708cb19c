package io.acesim.workloads.graph;

/**
 * What each rank of one pipeline stage holds at its peak.
 *
 * @param advice a sentence on which of the workload's keys would lower it
 */
public record MemoryNeed(double bytes, String advice) {}
