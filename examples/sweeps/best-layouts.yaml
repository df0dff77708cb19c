description: |
  Each machine under its own best layout
  One job on four machines. Under a layout that suits one of them, the others would look slower than
  they are, or not fit.
scenario:
  machine: {preset: dgx-h100, ranks: 16}
  workload: {model: llama3-8b, global_batch: 16, seq: 8192}
vary:
  machine.preset: [dgx-a100, dgx-h100]
  machine.hbm.capacity: [24 GiB, 80 GiB]
best_layout: true
