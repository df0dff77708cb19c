description: Llama 3 8B fully sharded over 64 GPUs, with one sequence of 8,192 tokens on each
machine: {preset: dgx-h100, ranks: 64}
workload: {model: llama3-8b, global_batch: 64, seq: 8192, zero: 3}
plan:   # chooses between sharding in a node and over all
  hold: [tp, pp, cp, zero, recompute]
  among: {shards: [8, auto]}
