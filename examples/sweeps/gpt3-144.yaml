description: 144 layouts of GPT-3 on 1,024 A100s, with HBM so large that all of them fit
scenario:
  machine: {preset: dgx-a100, ranks: 1024, hbm: {capacity: 10 TiB}}
  workload: {model: gpt3-175b, zero: 1}
vary:
  workload.tp: [2, 4, 8]
  workload.pp: [4, 8, 16]
  workload.recompute: [none, full]
  workload.virtual_stages: [1, 2]
  workload.micro_batch: [1, 2]
  workload.global_batch: [1024, 4096]
