package io.acesim.workloads.format.hlo;

import java.util.List;

/** A named list of instructions, each after its operands. */
record HloComputation(String name, List<HloInstruction> instructions, HloInstruction root) {}
