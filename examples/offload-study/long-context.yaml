description: Llama 3 8B on 64 GPUs, with each sequence of 131,072 tokens shared by sixteen
machine: {preset: dgx-h100, ranks: 64}
workload: {model: llama3-8b, global_batch: 4, seq: 131072, tp: 4, cp: 4, zero: 2}
plan:   # chooses between tp and cp, and how each communicates
  hold: [pp, dp, micro_batch, zero, shards, recompute]
  among: {tp: [1, 2, 4, 8], tp_chunks: [1, 4]}
