package io.acesim.workloads.passes;

import io.acesim.core.DataType;

/**
 * The element types of a model's tensors, its products' operands, its gradients and its KV cache.
 */
public record Precision(DataType tensors, DataType products, DataType gradients, DataType cache) {}
