# A stage has four layers of 61, and a sixteenth of the vocabulary keeps the ends in proportion.
description: One of DeepSeek-V3's sixteen pipeline stages, with its experts divided among 64 GPUs
machine: {preset: dgx-h100, ranks: 64}
workload: {model: deepseek-v3, layers: 4, dense_layers: 0, vocab: 8192, dtype: fp8, global_batch: 1024, micro_batch: 1, ep: 64, zero: 1}
plan:   # chooses whether one micro-batch's exchange overlaps another's computation
  hold: [tp, pp, cp, ep, micro_batch, zero, recompute]
