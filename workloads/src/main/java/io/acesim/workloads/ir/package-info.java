/** What a program is made of: tensors, the mesh of ranks, and statements that apply operators. */
@NullMarked
package io.acesim.workloads.ir;

import org.jspecify.annotations.NullMarked;
