description: Llama 3 70B on 64 GPUs, with each product shared by eight
machine: {preset: dgx-h100, ranks: 64}
workload: {model: llama3-70b, global_batch: 64, micro_batch: 1, seq: 8192, tp: 8, zero: 1, gradient_dtype: bf16}
plan:   # chooses the pieces in which collectives overlap products
  hold: [tp, pp, cp, micro_batch, zero, recompute]
