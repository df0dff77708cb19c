/** The operators: each says what it costs one rank, and how it is differentiated. */
@NullMarked
package io.acesim.workloads.operators;

import org.jspecify.annotations.NullMarked;
