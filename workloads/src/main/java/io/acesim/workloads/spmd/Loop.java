package io.acesim.workloads.spmd;

import io.acesim.workloads.ir.Operator;

/** A program that is run {@code count} times. Its statements are named within the loop's layer. */
public record Loop(long count, TensorProgram body) implements Operator.Structural {}
