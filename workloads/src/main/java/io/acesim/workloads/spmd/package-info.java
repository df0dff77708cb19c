/** The one program that every workload with shapes is, its builder, and its written form. */
@NullMarked
package io.acesim.workloads.spmd;

import org.jspecify.annotations.NullMarked;
