package io.acesim.core.compute;

/**
 * Reads that hit in the cache because their lines were used a while before.
 *
 * @param fill the part of the cache that the kernel's own lines take in that while
 */
public record Reuse(double bytes, double fill) {}
