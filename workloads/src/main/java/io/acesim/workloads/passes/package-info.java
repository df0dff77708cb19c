/** Transformations of a program: the backward pass, recomputation, fusion, chunking and ZeRO. */
@NullMarked
package io.acesim.workloads.passes;

import org.jspecify.annotations.NullMarked;
