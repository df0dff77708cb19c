/** Finds the fastest parallel layout of a transformer that fits its machine. */
@NullMarked
package io.acesim.planner.parallelism;

import org.jspecify.annotations.NullMarked;
