# acesim study examples/offload-study
#
# Each workload is a scenario, whose variants are the kinds of endpoint. For one case alone:
#   acesim compare examples/offload-study/experts.yaml --set machine.preset=mi300x --best-layout --interval --equal area
question: Should a current chip have a collectives engine?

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
    Today's chips run collectives as a library's kernels on compute units (sm), or on copy engines (dma).
    The engine (ace) has SRAM, state machines and adders of its own. Its rivals add less:
    adders in the copy engines (reducing-dma), or beside memory (near-memory). With ideal, only the links cost anything.
  - >-
    Neither the engine nor its rivals have been measured. Each is launched by the host as a library's kernel is,
    which limits it in decode.
