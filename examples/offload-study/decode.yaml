description: Llama 3 70B in FP8 on eight GPUs, decoding one token for each of 32 sequences
machine: {preset: dgx-h100, ranks: 8}
workload: {model: llama3-70b, mode: decode, software: trtllm, dtype: fp8, tp: 8, global_batch: 32, micro_batch: 32, seq: 4096}
plan:   # chooses whether half of the batch is exchanged while the other is computed
  hold: [tp, pp, micro_batch, tp_chunks]
