/** The only way from a program to a graph, with its dataflow and the memory that it needs. */
@NullMarked
package io.acesim.workloads.lower;

import org.jspecify.annotations.NullMarked;
