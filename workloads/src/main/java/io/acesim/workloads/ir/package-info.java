/**
 * What a program is made of: tensors, the mesh of ranks, and statements, and the operators that
 * they apply.
 */
@NullMarked
package io.acesim.workloads.ir;

import org.jspecify.annotations.NullMarked;
