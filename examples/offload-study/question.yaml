# acesim study examples/offload-study
#
# Each workload is a scenario, whose variants are the kinds of endpoint. For one case alone:
#   acesim compare examples/offload-study/experts.yaml --set machine.preset=mi300x --best-layout --interval --equal area
question: Should a current chip have a collectives engine?
description: >-
  Today, collectives run as kernels on compute units (sm), or on copy engines (dma). The engine (ace) has SRAM,
  state machines and adders of its own. Its rivals only put adders in the copy engines (reducing-dma), or beside
  memory (near-memory). With ideal, only the links cost anything.

today: [sm, dma]    # the quicker of these is the baseline
candidate: ace
bound: ideal        # the other variants are rivals
worth: 1.05         # acesim's speed-ups are about 4% off measured ones, so a smaller gain is no case

workloads:
  sharded: sharded.yaml
  tensor-parallel: tensor-parallel.yaml
  long context: long-context.yaml
  experts: experts.yaml
  decode: decode.yaml

machines:
  H100: {machine.preset: dgx-h100}
  GB200: {machine.preset: gb200-nvl72}
  MI300X: {machine.preset: mi300x}

confirm:            # with --confirm
  workload: sharded
  machine: H100
  set: {workload.layers: 2, workload.vocab: 8192}

notes:
  - >-
    Neither the engine nor its rivals have been measured. Each pays the same launch as a library's kernel,
    which is what limits it in decode.
  - >-
    On MI300X, nccl-symmetric and deepep stand for kernels of the same design, at that chip's rates.
